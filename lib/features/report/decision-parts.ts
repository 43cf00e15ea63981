// Tells a decision's reason, rejected alternative and constraint apart: by their labels, or else by plain wording.

export interface DecisionParts {
  /** The text up to its first label. Parts that are told by wording stay in it, so a wrong guess loses nothing. */
  decision: string;
  reason?: string;
  rejected?: string;
  constraint?: string;
}

type Part = Exclude<keyof DecisionParts, 'decision'>;

const PARTS: readonly Part[] = ['reason', 'rejected', 'constraint'];

const LABEL = new RegExp(
  String.raw`(?<=[\s(。])\**(?:(?<reason>why|reasons?|rationale|理由)` +
    '|(?<rejected>rejected(?: alternatives?)?|alternatives?(?: considered| rejected)?)' +
    String.raw`|(?<constraint>constraints?))\**[:：]\**`,
  'gi',
);

const words = (phrases: string): string => String.raw`(?<=^|[\s(])(?:${phrases})(?:\s|(?<=['’]))`;
const BECAUSE = words(
  String.raw`because(?: of)?|since(?! (?:\d|v\d|then|last|yesterday))|due to|so that|parce qu(?:e|['’])|` +
    'porque|ya que|weil|тому що|оскільки|бо',
);
const INSTEAD = words(
  "instead of|rather than|(?<=, )not|au lieu d(?:e|u|['’])|plutôt qu(?:e|['’])|en lugar de|en vez de|" +
    'anstatt|statt|замість',
);
const REJECTING = words('(?<!(?:is|are|was|were|be|been) )(?:rejected|ruled out)|decided against|(?:we|i) considered');
const AS = String.raw`(?<= )as (?=(?:it|they|we)\b)`;
const PROVIDED = words('as long as|provided that|only if|only when|unless');
const PURPOSE = words('to avoid|to prevent');
const OBLIGATION = words("must|cannot|can’t|can't|has to|have to|never");
const PAUSE = String.raw`[,:]\s|，| [(—–-]`;
const SENTENCE_END = String.raw`[.!?;](?:\s|$)|[。；]|$`;

const upTo = (lead: string, ...ends: string[]): RegExp =>
  new RegExp(`(?:${lead})(.+?)(?=${[...ends, SENTENCE_END].join('|')})`, 'di');

/** For each part, the patterns to try in turn. The first group is the part. */
const WORDINGS: Record<Part, RegExp[]> = {
  reason: [
    upTo(`${BECAUSE}|因为|由于|理由は`, `, ${INSTEAD}`, PROVIDED, '，所以'),
    upTo(`(?=${PURPOSE})`, PROVIDED),
    upTo(`(?<=, )${AS}`, PROVIDED),
  ],
  rejected: [
    upTo(`${INSTEAD}|而不是`, BECAUSE, PROVIDED, PURPOSE, PAUSE),
    upTo(REJECTING, BECAUSE, AS, ' but ', PAUSE),
    upTo(String.raw`\b(?:chose|choose|picked|prefer)\b[^.;]{1,80}? over `, BECAUSE, PAUSE),
    /\b(?:switch|mov|migrat)(?:e|ed|ing)? from ([^,;]{1,60}?) to /di,
    /(?:^|[.;,] )((?:[^\s,;]*[^\s.,;] ){1,4})(?:was|were) (?:rejected|ruled out)/di,
    /([^、。は\s]{1,60}) ?(?:ではなく|の代わりに)/d,
  ],
  constraint: [upTo(`(?=${PROVIDED})`, BECAUSE), upTo(`[.;] (?=[^.;]{0,80}${OBLIGATION})`, BECAUSE)],
};

/** Of the same length, with nothing in a code span or an abbreviation that could be taken for a cue or a full stop. */
const masked = (text: string): string =>
  text.replace(/`[^`]*`|\b(?:e\.g|i\.e|vs)\./g, (span) => 'x'.repeat(span.length));

const trimmed = (text: string): string => text.replace(/^[\s,;]+|[\s,;(，—–-]+$/g, '');

/** The index of a closing bracket whose opening one lies before the text, or else the text's length. */
function asideEnd(text: string): number {
  let depth = 0;
  for (const bracket of masked(text).matchAll(/[()]/g)) {
    depth += bracket[0] === '(' ? 1 : -1;
    if (depth < 0) return bracket.index;
  }
  return text.length;
}

export function splitDecision(text: string): DecisionParts {
  const labels = [...masked(text).matchAll(LABEL)];
  const parts: DecisionParts = { decision: labels[0] ? trimmed(text.slice(0, labels[0].index)) : text };
  if (!parts.decision) return { decision: text };
  labels.forEach((label, index) => {
    const rest = text.slice(label.index + label[0].length, labels[index + 1]?.index);
    const end = asideEnd(rest);
    const said = trimmed(rest.slice(0, end) + rest.slice(end + 1));
    const part = PARTS.find((name) => label.groups?.[name]);
    if (part && said) parts[part] = parts[part] ? `${parts[part]} ${said}` : said;
  });
  const prose = masked(parts.decision);
  for (const part of PARTS) {
    for (const pattern of WORDINGS[part]) {
      const span = parts[part] ? undefined : pattern.exec(prose)?.indices?.[1];
      const said = span && parts.decision.slice(...span);
      if (said) parts[part] = trimmed(said.slice(0, asideEnd(said))) || undefined;
    }
  }
  return parts;
}
