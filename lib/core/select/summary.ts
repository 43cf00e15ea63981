// Picks the sentences that say the most in the room there is.
import { wordSet } from '../text/words.ts';
import type { Cue } from './cue.ts';
import { hasAny } from './cues.ts';
import { endsInColon } from './paragraphs.ts';
import { isOption, isPadding, type Sentence } from './sentences.ts';

const SENTENCES_WEIGHED = 80;
const SHORT = 50;
const EXPLAINING: Cue[] = [
  'reason',
  'contrast',
  'stance',
  'remedy',
  'diagnosis',
  'trouble',
  'obstacle',
  'advice',
  'deferral',
];
const HANGS_ON = /^(?:this|that|it|they|these|but|so|or|and|however|which)\b/i;

/** A statement that can be quoted by itself. */
export const isTelling = (sentence: Sentence): boolean =>
  !isPadding(sentence) &&
  !sentence.isQuestion &&
  !isOption(sentence) &&
  !sentence.cues.has('offer') &&
  !(endsInColon(sentence.text) && sentence.text.length < 40);

export const refersBack = ({ text }: Sentence): boolean => HANGS_ON.test(text);

/** A report puts its main points in paragraphs and at the head of its lists, and the details under them. */
function standingOf({ cues, passage, text, opensPassage }: Sentence, at: number): number {
  let standing = 1 / (1 + at / 20);
  if (at === 0) standing *= text.length > SHORT ? 2 : 1.3;
  if (opensPassage) standing *= 1.2;
  if (passage.marker === '-') standing *= 0.8;
  if (/[`\d]/.test(text)) standing *= 1.2;
  if (cues.has('change')) standing *= passage.marker ? 1.4 : 2;
  else if (endsInColon(text)) standing *= 0.5;
  if (cues.has('chore') && text.length < SHORT) standing *= 0.4;
  if (hasAny(cues, ...EXPLAINING)) standing *= 1.4;
  return standing;
}

export interface Focus {
  /** What the reader has been told already. */
  known?: string;
  /** Sentences that share words with it count for more, and those that share none for nothing. */
  topic?: string;
}

/** In their own order. Openings and reasons count most, repeats least. The best one is taken even if it is too long. */
export function summarize(sentences: readonly Sentence[], room: number, { known = '', topic }: Focus = {}): Sentence[] {
  const seen = wordSet(known);
  const wanted = topic === undefined ? undefined : wordSet(topic);
  const candidates = sentences.slice(0, SENTENCES_WEIGHED).map((sentence, at) => {
    const words = [...wordSet(sentence.text)];
    const relevance = wanted ? Math.min(4, words.filter((word) => wanted.has(word)).length) : 1;
    return { sentence, words, standing: standingOf(sentence, at) * relevance };
  });
  const chosen = new Set<Sentence>();
  for (let left = room; ; ) {
    let best: (typeof candidates)[number] | undefined;
    let bestScore = 0;
    for (const candidate of candidates) {
      const { sentence, words, standing } = candidate;
      if (chosen.has(sentence) || (chosen.size > 0 && sentence.text.length + 2 > left)) continue;
      const fresh = words.filter((word) => !seen.has(word)).length;
      const score = fresh < words.length / 3 ? 0 : (standing * fresh) / (sentence.text.length + 40) ** 0.7;
      if (score > bestScore) [best, bestScore] = [candidate, score];
    }
    if (!best) return sentences.filter((sentence) => chosen.has(sentence));
    chosen.add(best.sentence);
    left -= best.sentence.text.length + 2;
    for (const word of best.words) seen.add(word);
  }
}
