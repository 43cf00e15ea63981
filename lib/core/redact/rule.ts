// A rule finds where a secret may stand, and judges what stands there.
// Most texts have none of a rule's hints, and so never pay for compiling its pattern.
// Every repeat that can fail is bounded or starts at a word's edge, so that matching stays linear on any input.

export interface Candidate {
  /** Without its quotes, or the punctuation after it. */
  value: string;
  isQuoted: boolean;
  groups: Record<string, string | undefined>;
  before: string;
  after: string;
  match: RegExpExecArray;
}

export interface Rule {
  /** If absent, it is a password or a token, by the name that the match has for it. */
  kind?: string;
  /** For lower-case text: fragments, one of which every match holds, or a rough form that is quick to compile. */
  hints: readonly string[] | RegExp;
  /** The secret is the group `exact` as it stands, or the group `value` unwrapped, or else the whole match. */
  source: string;
  isCaseSensitive?: boolean;
  /** It finds the secret wherever it stands, so no fingerprint is kept. */
  needsNoContext?: boolean;
  /** If absent, anything but a stand-in for a secret. */
  accepts?: (candidate: Candidate) => boolean;
}

/** So much of an unquoted value is judged; if it is a secret, the rest of the word goes with it. */
export const BARE_JUDGED = 120;

const QUOTED = String.raw`\\"[^"\\\n]{1,2000}\\"|"(?:[^"\\\n]|\\.){1,2000}"|'[^'\n]{1,2000}'|\x60[^\x60\n]{1,2000}\x60|[“‘「«][^”’」»\n]{1,300}[”’」»]|\*\*[^\s*]{1,300}\*\*`;
export const BARE_CHARACTER = String.raw`[^\s"'\x60\u3000-\ud7af\uff00-\uffef]`;

export const QUOTED_VALUE = `(?<value>${QUOTED})`;
/** In any kind of quotes, or bare, or after a quote that was cut off from its partner. */
export const VALUE = `(?<value>${QUOTED}|["']?${BARE_CHARACTER}{1,${BARE_JUDGED}})`;

/** Rules that judge alike, as a table from their hints, with commas between them, to their sources. */
export const rulesFor = (accepts: Rule['accepts'], table: Record<string, string>): Rule[] =>
  Object.entries(table).map(([hints, source]) => ({ hints: hints.split(','), source, accepts }));
