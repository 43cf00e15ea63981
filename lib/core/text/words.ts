// Ranges instead of \p{L}: Unicode classes take a millisecond each to compile, on every hook run.
/** Any run of other characters but a single space, which needs no replacing. */
const NOT_A_LETTER =
  /[^a-z0-9\u00c0-\u1fff\u3040-\ud7ff\uf900-\ufaff ][^a-z0-9\u00c0-\u1fff\u3040-\ud7ff\uf900-\ufaff]*| [^a-z0-9\u00c0-\u1fff\u3040-\ud7ff\uf900-\ufaff]+/g;
const WORD_OR_CJK_RUN = /[a-z0-9\u00c0-\u1fff]+|[\u3040-\ud7ff\uf900-\ufaff]+/g;

const STOP_WORDS = new Set(
  (
    'a about after again all also am an and any are as at be because been before being both but by can could d did do ' +
    'does doing for from had has have here how i if in into is it its just let lets ll m me more my now of on one or ' +
    'our out please re s should so some still t than that the their them then there these they this those to too up ' +
    'us ve very was we were what when where which while who why will with would yet you your ' +
    'le la les un une des du de et est en pour que qui dans el los las y es por para con der die das und ist ein ' +
    'eine zu mit für і й у в на з що це для'
  ).split(' '),
);

export const isCjk = (text: string): boolean => /^[\u3040-\ud7ff\uf900-\ufaff]/.test(text);

/** Lower-case letters and digits with single spaces: what is left when a formatter or a quotation has had its way. */
export const normalizeWords = (text: string): string => text.toLowerCase().replace(NOT_A_LETTER, ' ').trim();

/** Signs that change a statement: C++ is not C#, and "> 5" is not "< -5". */
const TELLING_SIGNS = /[<>=+#%$€£≤≥≠]|!(?==)|(?<![\w-])-(?=\d)/g;

/** Equal for two texts that say the same in the same words. */
export const dedupeKey = (text: string): string =>
  (normalizeWords(text) || text) + (text.match(TELLING_SIGNS)?.join('') ?? '');

/** The words that carry meaning, in order. Scripts without spaces give overlapping pairs of characters. */
export function contentWords(text: string): string[] {
  const words: string[] = [];
  for (const run of text.toLowerCase().match(WORD_OR_CJK_RUN) ?? []) {
    if (run.length > 2 && isCjk(run)) for (let at = 0; at < run.length - 1; at++) words.push(run.slice(at, at + 2));
    else if (!STOP_WORDS.has(run)) words.push(run);
  }
  return words;
}

const stem = (word: string): string => (word.length <= 3 ? word : word.replace(/(?:es|ed|ing|e|s)$/, ''));

/** Content words without their commonest English endings, for comparing two short texts. */
export const wordSet = (text: string): Set<string> => new Set(contentWords(text).map(stem));

export const sharedCount = (some: ReadonlySet<string>, others: ReadonlySet<string>): number =>
  [...some].filter((word) => others.has(word)).length;
