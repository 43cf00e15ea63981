import type { Turn } from '../../core/hosts/turn.ts';
// The certain layer: a terse answer such as "2", "yes" or "1. no", put together with what the agent had asked.
import { asSentence, cut, oneLine } from '../../core/text/cut.ts';
import { contentWords } from '../../core/text/words.ts';
import type { Draft } from '../draft.ts';
import { cuesIn, hasAny, isOnly, opensWith } from './cues.ts';
import type { Passage } from './paragraphs.ts';
import { firstWithin, joinSentences, type Sentence, take } from './sentences.ts';
import { PASSING_WEIGHT, standsAlone } from './statements.ts';

const TERSE = 200;
const ORDINALS = ['first', 'second', 'third', 'fourth'];
/** All that may stand around a pick. With any other word, the answer is free text. */
const AROUND_PICK =
  /\b(?:let['’]?s|do|go|with|for|use|take|i|think|like|prefer|is|fine|sounds|good|the|one|option|approach|please|ok(?:ay)?|yes|yeah|opción|variante)\b|варіант|方案|[选案番で]|お願いします|[#().,!。]/gi;

const titleOf = ({ text }: Passage): string => cut(text.split(/ [-–—] |[:;：](?: |$)|\. /)[0] ?? text, 70);

/** An answer about what to do next, or about a version number, settles nothing for later. */
function decided(text: string, step = -1, isLasting = true): Draft {
  const isPassing =
    !isLasting || hasAny(cuesIn(text), 'passing', 'agenda', 'chore', 'carryOn') || /\d\.\d+\.\d/.test(text);
  return { section: 'decided', text, by: 'user', weight: isPassing ? PASSING_WEIGHT : 6, step };
}

const rejecting = (options: readonly string[]): string =>
  options.length > 0 ? ` Rejected: ${asSentence(options.join('; '))}` : '';

/** Runs of entries that count up from 1 or from A. */
function listsIn(sentences: readonly Sentence[]): Passage[][] {
  const lists: Passage[][] = [];
  for (const { passage, opensPassage } of sentences) {
    if (!opensPassage || passage.marker === '' || passage.marker === '-') continue;
    const before = String.fromCharCode(passage.marker.charCodeAt(0) - 1);
    const list = lists.slice(-4).findLast((entries) => entries.at(-1)?.marker === before);
    if (list) list.push(passage);
    else lists.push([passage]);
  }
  return lists.filter((list) => list.length > 1);
}

/** The question with which a reply ends, and the list of what it offers. */
export function closingQuestion(sentences: readonly Sentence[]): Sentence[] {
  const end = sentences.slice(-8);
  const at = end.findLastIndex(({ passage }) => !passage.marker);
  const [question] = end.slice(at);
  return question?.isQuestion || question?.cues.has('offer') ? firstWithin(end.slice(at), 300) : [];
}

function pickDraft(request: string, previous: readonly Sentence[]): Draft | undefined {
  const pick = oneLine(request.replace(AROUND_PICK, ' ')).toLowerCase();
  const marker = ORDINALS.includes(pick) ? `${ORDINALS.indexOf(pick) + 1}` : pick.toUpperCase();
  const isPicked = (entry: Passage): boolean => entry.marker === marker || titleOf(entry).toLowerCase() === pick;
  const lists = listsIn(previous).filter((list) => list.some(isPicked));
  const list = lists.at(-1);
  const chosen = list?.find(isPicked);
  if (!list || !chosen || !previous.some(({ isQuestion, cues }) => isQuestion || cues.has('option'))) return undefined;
  // To pick one of several findings or steps turns none of the others down.
  const isEitherOr = lists.length === 1 && previous.some(({ cues }) => cues.has('option'));
  const others = isEitherOr ? list.filter((entry) => entry !== chosen).map(titleOf) : [];
  const isPassing = hasAny(cuesIn(joinSentences(closingQuestion(previous))), 'passing', 'agenda', 'chore');
  return decided(`Chose: ${asSentence(cut(chosen.text, 300))}${rejecting(others)}`, -1, isEitherOr && !isPassing);
}

/** "1. no  2. keep both": each answer with the question that has its number. */
function numberedDrafts(request: readonly Sentence[], previous: readonly Sentence[]): Draft[] {
  const questions = listsIn(previous).findLast((list) => list.some(({ text }) => /[?？]/.test(text))) ?? [];
  return (listsIn(request)[0] ?? []).flatMap((answer) => {
    const question = questions.find(({ marker }) => marker === answer.marker);
    const said = request.filter(({ passage }) => passage === answer);
    return question ? decided(`${asSentence(cut(question.text, 240))} The user: ${take(said)}`, -1, false) : [];
  });
}

/** Yes to a recommendation, and no or "later" to an offer. */
function replyDraft(request: string, previous: readonly Sentence[]): Draft | undefined {
  const question = closingQuestion(previous);
  if (!question[0] || hasAny(question[0].cues, 'chore', 'carryOn')) return undefined;
  const asked = joinSentences(question);
  if (cuesIn(request).has('postponing') && contentWords(request).length < 5)
    return { section: 'pending', text: `Put off: ${asked}`, by: 'user', weight: 5, step: -1 };
  if (opensWith(request, 'no') && isOnly(request, 'no', 'filler')) return decided(`Declined: ${asked}`, -1, false);
  const advice = previous.slice(-4).findLast(({ cues, isQuestion }) => cues.has('advice') && !isQuestion);
  const isYes = opensWith(request, 'yes') && isOnly(request, 'yes', 'filler');
  return advice && isYes ? decided(`Agreed: ${joinSentences([advice])}`, -1, standsAlone(advice.text)) : undefined;
}

export function answerDrafts(turn: Turn, request: readonly Sentence[], previous: () => Sentence[]): Draft[] {
  const toHost = turn.steps.flatMap((step, index) => {
    if (step.kind !== 'answer') return [];
    const text = oneLine(`${step.question} ${asSentence(step.answer)}${rejecting(step.passedOver)}`);
    return decided(text, index, step.passedOver.length > 0);
  });
  const borrowing = (draft: Draft): Draft => ({ ...draft, borrows: true });
  if (listsIn(request).length > 0) return [...numberedDrafts(request, previous()).map(borrowing), ...toHost];
  const draft =
    turn.request.length < TERSE && (pickDraft(turn.request, previous()) ?? replyDraft(turn.request, previous()));
  if (draft) take(request);
  return draft ? [borrowing(draft), ...toHost] : toHost;
}
