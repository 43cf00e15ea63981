// What a plan settles, once the person has approved it.
import { hasAny } from './cues.ts';
import type { Draft } from './draft.ts';
import { firstWithin, joinSentences, type Sentence } from './sentences.ts';
import { isTelling, summarize } from './summary.ts';

const PLAN_ROOM = 540;
/** A plan gives its aim and its reasons first, and then its steps. */
const OPENING = 14;

/** Two items at most: its title and aim, and the decisions that it lists as such. */
export function planDrafts(sentences: readonly Sentence[], step: number): Draft[] {
  const title = sentences.find(({ passage }) => passage.isTitle)?.text.replace(/^plan\b:? *|:$/gi, '') ?? '';
  const body = sentences.filter(
    (sentence) => isTelling(sentence) && (!sentence.passage.isTitle || sentence.passage.marker),
  );
  const isDecision = ({ cues, headingCues }: Sentence): boolean =>
    hasAny(headingCues, 'decision') || cues.has('decision');
  const aim = summarize(
    body.filter((sentence) => !isDecision(sentence)).slice(0, OPENING),
    PLAN_ROOM - title.length - 20,
  );
  const texts = [
    aim.length > 0 && `Approved plan${title && `, ${title}`}: ${joinSentences(aim)}`,
    joinSentences(firstWithin(body.filter(isDecision), PLAN_ROOM)),
  ];
  return texts.flatMap((text) => (text ? { section: 'decided', text, by: 'user', weight: 6, step } : []));
}
