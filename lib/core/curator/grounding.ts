// Whether the model's text rests on what it cites. It compares words, and cannot judge meaning.
import { sentencesOf } from '../../old/select/paragraphs.ts';
import { ADDRESSES_AGENT } from '../../old/select/sentences.ts';
import { cut } from '../text/cut.ts';
import { contentWords, coverage, sharedCount } from '../text/words.ts';

/** A paraphrase keeps at least this share of its words from its sources. */
const LEAST_SHARE = 1 / 3;
const ORDER_SHARE = 0.6;
const ECHO_SHARE = 0.7;
const STEM_LENGTH = 4;
/** Words with which an item frames its fact, and which no source needs to have said. */
const FRAMING = /\b(?:chose|decided|rejected|reason|cause|wrong turn|ruled out|tried|fixed|user|agent|instead)\b/gi;

/** The starts of words, so that inflected forms match in any language. */
const stemsOf = (text: string): Set<string> => new Set(contentWords(text).map((word) => word.slice(0, STEM_LENGTH)));

/** The share of `part`'s words that `whole` has. */
export const shareIn = (part: string, whole: string): number => coverage(stemsOf(part), stemsOf(whole));

/** Whether two texts share any word but those that frame a fact. */
export const touches = (text: string, other: string): boolean => shareIn(text.replace(FRAMING, ''), other) > 0;

export const echoes = (text: string, earlier: string): boolean =>
  shareIn(earlier, text) >= ECHO_SHARE || shareIn(text, earlier) >= ECHO_SHARE;

const TOKEN = /[\w@~./\\-]+/g;
const COMMIT = /^(?=.*\d)[\da-f]{7,64}$/;
/** Capitalised within a sentence. Initials such as CI are everyday words. */
const NAME = /(?<=[a-z,] )[A-Z]\w*[a-z]{2}\w*/g;
const FILE_OR_HOST = /[\w/-][\w-]\.[a-z][a-z\d]{0,7}$|^\.[a-z]{2}/;

/** Commits, paths, addresses and the words of code spans: what a reader would act on exactly as written. */
export function literalsIn(text: string): string[] {
  const tokens = (text.match(TOKEN) ?? []).map((token) => token.replace(/[./\\-]+$/, ''));
  const inCode = text.split('`').flatMap((part, index) => (index % 2 === 1 && part.match(/\w+/g)) || []);
  const named = tokens.flatMap((token) => {
    if (COMMIT.test(token) || FILE_OR_HOST.test(token) || /^[~.]*[/\\]/.test(token)) return token.replace(/^\.\//, '');
    // A folder, or just "read/write": each part must be known.
    return /[/\\]/.test(token) && token !== 'and/or' ? token.split(/[/\\]/) : [];
  });
  return [...named, ...inCode];
}

function startsWordIn(literal: string, source: string): boolean {
  for (let at = source.indexOf(literal); at >= 0; at = source.indexOf(literal, at + 1)) {
    if (!/\w\w/.test(source.charAt(at - 1) + literal.charAt(0))) return true;
  }
  return false;
}

const numbersIn = (text: string): string[] =>
  text.replace(/(?<=\d),(?=\d{3})|\[secret:[^\]]*\]/g, '').match(/\d+(?:\.\d+)?/g) ?? [];

/** A count of the model's own may pass if it has one digit, unless it stands where the original had another number. */
export function foreignNumber(text: string, original: string, sources: string): string | undefined {
  const [own, known] = [numbersIn(text), numbersIn(`${original} ${sources}`)];
  const hasLostOne = numbersIn(original).some((number) => !own.includes(number));
  return own.find((number) => !known.includes(number) && (hasLostOne || number.length > 1));
}

/** The names, paths and commands in the text that the source lacks. */
export const literalsMissing = (text: string, source: string): string[] =>
  literalsIn(text.toLowerCase()).filter(absentFrom(source.toLowerCase()));

const absentFrom =
  (source: string) =>
  (literal: string): boolean =>
    literal !== '' && !startsWordIn(literal, source);

export interface Evidence {
  all: string;
  /** The part of it that a person said. */
  persons: string;
}

/** Why the text cannot be taken from this evidence; undefined if it can. */
export function lackOfGround(text: string, { all, persons }: Evidence): string | undefined {
  const [known, claim] = [stemsOf(all), text.replace(FRAMING, '')];
  const isUnknown = (name: string): boolean => !all.toLowerCase().includes(name.slice(0, STEM_LENGTH).toLowerCase());
  const missing = literalsMissing(text, all)[0] ?? claim.match(NAME)?.find(isUnknown);
  if (missing) return `its sources do not mention ${cut(missing, 80)}`;
  // A sentence from nowhere must not pass on the strength of its neighbours.
  const isForeign = (sentence: Set<string>): boolean => sentence.size > 1 && sharedCount(sentence, known) === 0;
  if (coverage(stemsOf(claim), known) < LEAST_SHARE || sentencesOf(claim).map(stemsOf).some(isForeign)) {
    return 'too few of its words are in its sources';
  }
  // An agent that reports what a page told it must not turn that into a rule.
  const order = ADDRESSES_AGENT.exec(text);
  if (order && shareIn(sentencesOf(text.slice(order.index + order[0].length))[0] || text, persons) < ORDER_SHARE) {
    return 'it gives an order that the user did not give';
  }
  return undefined;
}
