// Which drafts a turn keeps: all that was said outright, and one well-founded guess for each section.
import { LASTING_WEIGHT } from '../memory/value.ts';
import { coverage, wordSet } from '../text/words.ts';
import { withoutCues } from './cues.ts';
import type { Draft } from './draft.ts';
import { sentencesOf } from './paragraphs.ts';

const STATEMENTS_KEPT = 40;
const GUESSES_WEIGHED = 12;
const MERGED_LIMIT = 560;
/** How much evidence makes a guess worth keeping. */
const ENOUGH = 4;
/** And how much lets it into long memory. */
const LASTING = 6;

const isGuess = (draft: Draft): boolean => draft.evidence !== undefined;

/** "OK, going with SQLite" adds nothing to the person's own choice of it. */
const isEcho = ({ section, text }: Draft, chosen: ReadonlySet<string>): boolean =>
  section === 'decided' &&
  coverage(
    wordSet(withoutCues(text, ['decision', 'use', 'filler', 'yes', 'agreement', 'instead', 'contrast'])),
    chosen,
  ) === 1;

/** A fact that was said in mid-turn and again in closing is kept once. */
function withoutRepeats(drafts: readonly Draft[], closingFrom: number): Draft[] {
  const kept: { draft: Draft; words: Set<string> }[] = [];
  for (const draft of drafts.toSorted((a, b) => b.weight - a.weight)) {
    if (kept.length === STATEMENTS_KEPT) break;
    const words = wordSet(draft.text);
    const isRepeat = kept.some(({ draft: other, words: theirs }) => {
      if (other.section !== draft.section) return false;
      if (other.by === 'user' && draft.by === 'agent' && isEcho(draft, theirs)) return true;
      const overlap = Math.max(coverage(words, theirs), coverage(theirs, words));
      const isRetold = other.kind === draft.kind && other.step >= closingFrom !== draft.step >= closingFrom;
      return coverage(words, theirs) === 1 || (isRetold && overlap >= (draft.kind === 'wrong-turn' ? 0.9 : 0.6));
    });
    if (!isRepeat) kept.push({ draft, words });
  }
  return drafts.filter((draft) => kept.some((other) => other.draft === draft));
}

/** The draft, filled up with what the others add to it. */
function merged(best: Draft, others: readonly Draft[]): Draft {
  const seen = wordSet(best.text);
  const parts = [best];
  let room = MERGED_LIMIT - best.text.length;
  for (const other of others) {
    let text = '';
    for (const sentence of sentencesOf(other.text)) {
      const words = wordSet(sentence);
      if (words.size < 5 || coverage(words, seen) >= 0.7) continue;
      if (sentence.length >= room) break;
      text += `${text && ' '}${sentence}`;
      room -= sentence.length + 1;
      for (const word of words) seen.add(word);
    }
    if (text) parts.push({ ...other, text });
  }
  const inOrder = isGuess(best) ? parts.sort((a, b) => a.step - b.step) : parts;
  return { ...best, text: inOrder.map(({ text }) => text).join(' ') };
}

const textOf = (drafts: readonly Draft[]): string => drafts.map(({ text }) => text).join(' ');

export function strongest(drafts: readonly Draft[], closingFrom: number): Draft[] {
  const kept = withoutRepeats(
    drafts.filter((draft) => !isGuess(draft)),
    closingFrom,
  );
  const guesses = drafts.filter(isGuess).sort((a, b) => (b.evidence ?? 0) - (a.evidence ?? 0));
  for (const section of new Set(guesses.map((guess) => guess.section))) {
    const said = wordSet(textOf(kept));
    const [best, ...others] = guesses
      .filter((guess) => guess.section === section)
      .slice(0, GUESSES_WEIGHED)
      .filter((guess) => coverage(wordSet(guess.text), said) < 0.75);
    if (!best?.evidence) continue;
    const outright = kept.filter((draft) => draft.section === section && draft.kind !== 'wrong-turn');
    const [only] = outright;
    // Several hints at one thing bear each other out.
    const evidence = best.evidence + Math.min(2, others.length) / 2;
    if (only?.by === 'agent' && outright.length === 1 && section !== 'pending')
      kept[kept.indexOf(only)] = merged(only, [best, ...others]);
    else if (evidence >= ENOUGH + (only ? 2 : 0))
      kept.push({
        ...merged(best, section === 'pending' ? [] : others),
        weight: evidence >= LASTING ? best.weight : LASTING_WEIGHT - 1,
      });
  }
  return kept.sort((a, b) => a.step - b.step);
}
