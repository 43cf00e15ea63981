// Finds the cue table's phrases in a text. Plain lookups, since compiling the table into patterns is too slow for a hook.
import { isCjk } from '../text/words.ts';
import { CUE_TABLE, type Cue } from './cue-table.ts';

const WORD = /[a-z0-9\u00c0-\u1fff]+/g;

interface Phrase {
  cue: Cue;
  /** With a space before it, and one after unless it is a stem or CJK. */
  needle: string;
}

interface Lookup {
  /** By the first three characters of the first word. */
  byStart: Map<string, Phrase[]>;
  anywhere: Phrase[];
}

const lookups = new Map<string, Lookup>();
const spaced = (text: string): string => text.replace(/['-]/g, ' ');

function lookupFor(language: string): Lookup {
  let lookup = lookups.get(language);
  if (lookup) return lookup;
  lookup = { byStart: new Map(), anywhere: [] };
  for (const [cue, phrases] of Object.entries(CUE_TABLE[language] ?? {}) as [Cue, string][]) {
    for (const phrase of spaced(phrases).split('|')) {
      if (isCjk(phrase)) lookup.anywhere.push({ cue, needle: phrase });
      else {
        const needle = phrase.endsWith('*') ? ` ${phrase.slice(0, -1)}` : ` ${phrase} `;
        const start = needle.slice(1, Math.min(4, `${needle} `.indexOf(' ', 1)));
        lookup.byStart.set(start, [...(lookup.byStart.get(start) ?? []), { cue, needle }]);
      }
    }
  }
  lookups.set(language, lookup);
  return lookup;
}

/** Words that give a language away, so that Spanish "usa" or French "car" is not heard in English. */
const SIGNS: Record<string, RegExp> = {
  fr: /[àâçéèêôû]|\b(?:le|les|une|est|pour|que|au|oui|non|merci|il|de)\b/,
  es: /[áéíñóú¿¡]|\b(?:el|los|una|para|que|por|porque|en|gracias|vale|de|la)\b/,
  de: /[äöüß]|\b(?:der|die|das|und|ist|nicht|wir|ich|ja|nein|danke|weil|statt|noch|weiter)\b/,
  uk: /[\u0400-\u04ff]/,
  ja: /[\u3040-\u30ff\u4e00-\u9fff]/,
  zh: /^[^\u3040-\u30ff\u4e00-\u9fff]*[\u4e00-\u9fff][^\u3040-\u30ff]*$/,
};

function phrasesIn(text: string): { found: Phrase[]; haystack: string } {
  const lowerCase = text.toLowerCase();
  const words = lowerCase.match(WORD) ?? [];
  const haystack = ` ${words.join(' ')} `;
  const found: Phrase[] = [];
  for (const language in CUE_TABLE) {
    if (SIGNS[language]?.test(lowerCase) === false) continue;
    const { byStart, anywhere } = lookupFor(language);
    for (const phrase of anywhere) if (lowerCase.includes(phrase.needle)) found.push(phrase);
    let at = 0;
    for (const word of words) {
      for (const phrase of byStart.get(word.slice(0, 3)) ?? [])
        if (haystack.startsWith(phrase.needle, at)) found.push(phrase);
      at += word.length + 1;
    }
  }
  return { found, haystack };
}

/** Code spans are names, not prose, and give no cues. */
export const cuesIn = (text: string): Set<Cue> =>
  new Set(phrasesIn(text.replace(/`[^`]*`/g, ' ')).found.map(({ cue }) => cue));

/** The first phrase of that kind in the text, as the table spells it. */
export const firstPhrase = (text: string, cue: Cue): string | undefined =>
  phrasesIn(text)
    .found.filter((phrase) => phrase.cue === cue)[0]
    ?.needle.trim();

export function startsWithCue(text: string, cue: Cue): boolean {
  const { found, haystack } = phrasesIn(text.slice(0, 60));
  return found.some(
    (phrase) => phrase.cue === cue && (haystack.startsWith(phrase.needle) || text.startsWith(phrase.needle)),
  );
}

/** Whether the text says nothing but phrases of these kinds, as "ok, thanks!" does. */
export function isOnly(text: string, ...cues: Cue[]): boolean {
  if (text.length > 60) return false;
  const { found, haystack } = phrasesIn(text);
  let rest = haystack + (text.match(/[\u3040-\ud7ff]+/g)?.join('') ?? '');
  for (const { cue, needle } of found.sort((a, b) => b.needle.length - a.needle.length)) {
    if (cues.includes(cue)) rest = rest.replace(needle, ' ');
  }
  return rest.trim() === '';
}
