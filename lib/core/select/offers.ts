// The question with which the agent hands the turn back.
import { hasAny } from './cues.ts';
import { firstWithin, joinSentences, lengthOf, type Sentence } from './sentences.ts';
import { isTelling, summarize } from './summary.ts';

const CONTEXT_LIMIT = 260;

/** The closing question in which the agent offers more work, with the list of what it would do. */
export function offerIn(sentences: readonly Sentence[]): Sentence[] {
  const end = sentences.slice(-8);
  const at = end.findIndex(
    ({ cues, isQuestion, text }) =>
      cues.has('offer') && (isQuestion || text.endsWith(':') || /\bready to\b/i.test(text)),
  );
  if (at < 0) return end.filter(({ isQuestion, text }) => isQuestion && text.length > 30).slice(-1);
  const listed = end.slice(at + 1).filter(({ passage }) => passage.marker);
  return firstWithin([...end.slice(at, at + 1), ...listed], 300);
}

/** "Want me to make that change?" needs what led up to it. */
export function describeOffer(sentences: readonly Sentence[], offer: readonly Sentence[]): string {
  const [question] = offer;
  if (!question) return '';
  const isPlain = lengthOf(offer) >= 100 && !/\b(?:that|this|it|these|those|them)\b/i.test(question.text);
  const before = isPlain
    ? []
    : sentences
        .slice(0, sentences.indexOf(question))
        .filter((sentence) => isTelling(sentence) && !hasAny(sentence.cues, 'openWork', 'decision', 'cause'))
        .slice(-8);
  const context = summarize(before.toReversed(), CONTEXT_LIMIT).reverse();
  return joinSentences([...(lengthOf(context) > CONTEXT_LIMIT ? [] : context), ...offer]);
}
