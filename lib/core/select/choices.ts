// What the person decided, found or put off, in their own words.
import { asSentence, cut, oneLine } from '../text/cut.ts';
import { contentWords } from '../text/words.ts';
import { answerDrafts } from './answers.ts';
import { hasAny, isOnly, openingCues } from './cues.ts';
import type { Dialogue } from './dialogue.ts';
import type { Draft } from './draft.ts';
import { endsInColon } from './paragraphs.ts';
import { planDrafts } from './plans.ts';
import { firstWithin, joinSentences, LABEL_LIMIT, readMessage, type Sentence } from './sentences.ts';
import { isTelling, summarize } from './summary.ts';
import type { Turn } from './turn.ts';
import { cuesInPlace, type Setting } from './verdicts.ts';

const WORDS_LIMIT = 400;
const ECHOED_LIMIT = 540;
const RULES_KEPT = 10;
/** A longer request with headings is a plan or a pasted document, not a person talking. */
const DOCUMENT = 1500;
/** In a long request, the person's own words come first and last, around what they pasted. */
const LONG_REQUEST = 24;
const OWN_WORDS = 4;

const DESCRIBES = /^(?:the|an?|it|this|that|there|i|we|you|my|when|if|also|now|but|and)\b|^\W|\d/i;
const SETS = /^(?:\w+, )?(?:please )?(?:make|set|change) /i;

/** Pasted logs and data are not the person's words. */
const isProse = ({ text }: Sentence): boolean => text.length < WORDS_LIMIT && !/^["{[<]|^\S+:\d|^\d\d:\d\d/.test(text);
const pointsAtSomething = (words: string): boolean => /\b(?:this|that|it|them|those|these)\b/i.test(words);

function isRule(sentence: Sentence): boolean {
  const { text, isQuestion } = sentence;
  const cues = cuesInPlace(sentence);
  if (isQuestion || cues.size === 0) return false;
  if (hasAny(cues, 'decision', 'demand')) return true;
  if (hasAny(cues, 'contrast', 'instead') && hasAny(cues, 'use', 'wish', 'rule', 'reason', 'stance')) return true;
  // "Store cents rather than floats" is an order; "it shows 10 instead of 30" is a complaint.
  if (cues.has('contrast') && !hasAny(cues, 'trouble', 'obstacle') && !DESCRIBES.test(text)) return true;
  if (cues.has('contrast') && SETS.test(text)) return true;
  // In Japanese the verb comes last.
  return (
    hasAny(cues, 'rule', 'use') &&
    (/[\u3040-\u30ff]/.test(text) ||
      text.split(/[,:] /, 3).some((clause) => hasAny(openingCues(clause), 'rule', 'use')))
  );
}

function isOpenWork(sentence: Sentence): boolean {
  const cues = cuesInPlace(sentence);
  const isPutOff =
    cues.has('deferral') && /\b(?:we['’]ll|we will|we can|i['’]ll)\b.*\b(?:later|tomorrow)\b/i.test(sentence.text);
  return !sentence.isQuestion && !cues.has('decision') && (isPutOff || cues.has('postponing') || cues.has('openWork'));
}

/** The sentence with those after it that give its reason or its limits, or list its parts. */
function withRest(sentences: readonly Sentence[], at: number): Sentence[] {
  const [first, ...rest] = sentences.slice(at, at + 6);
  if (!first) return [];
  const end = rest.findIndex((next) => {
    const isPart = hasAny(next.cues, 'rejection', 'constraint', 'demand') || openingCues(next.text).has('reason');
    const isNear = next.passage === first.passage || (!first.passage.marker && (isPart || next.passage.marker));
    return !isNear || next.isQuestion || isOpenWork(next) || (!isPart && isRule(next));
  });
  return firstWithin([first, ...rest.slice(0, end < 0 ? undefined : end)], WORDS_LIMIT);
}

/** How the agent put the person's point: it names what they only pointed at. */
function echoOf(words: string, { replies }: Dialogue, from: number): string {
  const said = replies
    .filter(({ step }) => step > from)
    .filter(({ isClosing }, index) => index < 3 || isClosing)
    .flatMap(({ sentences }) => sentences.filter((sentence) => isTelling(sentence) && !sentence.cues.has('openWork')));
  const room = ECHOED_LIMIT - words.length;
  const echo = joinSentences(summarize(said, room, { topic: words }));
  return echo && ` → ${cut(echo, room)}`;
}

const isGranted = ({ replies }: Dialogue, from: number): boolean =>
  (replies.find(({ step }) => step > from)?.sentences.slice(0, 2) ?? []).some(
    ({ cues, text }) => cues.has('agreement') || openingCues(text).has('yes'),
  );

/** A wish or a suggestion counts as a decision when the agent took it up. */
function wishIn(sentences: readonly Sentence[], step: number, dialogue: Dialogue, setting: Setting): Draft[] {
  const at = sentences.findIndex(
    ({ cues, text, isQuestion }) =>
      (cues.has('proposal') || (!isQuestion && hasAny(cues, 'wish', 'instead'))) && contentWords(text).length >= 3,
  );
  const said = at < 0 ? [] : withRest(sentences, at);
  if (!said[0]) return [];
  const cues = new Set(said.flatMap((sentence) => [...sentence.cues]));
  const source = joinSentences(said);
  const echo = echoOf(source, dialogue, step);
  const evidence =
    (said[0].isQuestion ? 3 : 5) +
    (isGranted(dialogue, step) ? 2 : 0) +
    (setting.lastEdit > step ? 1 : 0) +
    (hasAny(cues, 'reason', 'stance', 'rule') ? 1 : 0) -
    (cues.has('chore') ? 2 : 0) -
    (setting.hasComplaint && cues.has('hedge') ? 2 : 0) -
    (echo ? 0 : 1.5);
  return [{ section: 'decided', text: source + echo, source, by: 'user', weight: 5, step, evidence }];
}

/** The symptom as the person saw it, to stand before the agent's explanation. */
function symptomIn(sentences: readonly Sentence[], step: number): Draft[] {
  const symptom = sentences.find(
    ({ cues, text, isQuestion }) =>
      !isQuestion && hasAny(cues, 'trouble', 'obstacle') && text.length > 30 && text.length < 200,
  );
  return symptom
    ? [{ section: 'encountered', text: joinSentences([symptom]), by: 'user', weight: 4, step, evidence: 0 }]
    : [];
}

function fromWords(all: readonly Sentence[], step: number, dialogue: Dialogue, setting: Setting): Draft[] {
  const isOwn = (sentence: Sentence, at: number): boolean =>
    all.length <= LONG_REQUEST || at < OWN_WORDS || at >= all.length - OWN_WORDS / 2 || sentence.cues.has('decision');
  const sentences = all.filter(
    (sentence, at) =>
      isOwn(sentence, at) &&
      isProse(sentence) &&
      !(sentence.cues.has('asking') && !/^\S+:/.test(sentence.text) && openingCues(sentence.text).has('asking')),
  );
  const drafts: Draft[] = [];
  for (let at = 0; at < sentences.length && drafts.length < RULES_KEPT; at++) {
    const sentence = sentences[at] as Sentence;
    const add = (draft: Omit<Draft, 'by' | 'step'>): void => void drafts.push({ ...draft, by: 'user', step });
    if (endsInColon(sentence.text) && sentence.text.length <= LABEL_LIMIT) continue;
    if (isOpenWork(sentence)) add({ section: 'pending', text: joinSentences([sentence]), weight: 6 });
    else if (isRule(sentence)) {
      const said = withRest(sentences, at);
      const source = joinSentences(said);
      if (isOnly(source, 'decision', 'filler')) continue;
      const isClear =
        !pointsAtSomething(source) ||
        (contentWords(source).length > 2 && said.some(({ cues }) => hasAny(cues, 'reason', 'use', 'decision')));
      const echo = isClear ? '' : echoOf(source, dialogue, step);
      if (isClear || echo || contentWords(source).length > 3)
        add({ section: 'decided', text: source + echo, source, weight: isClear ? 7 : 5 });
      at += said.length - 1;
    } else if (statesCause(sentence))
      add({ section: 'encountered', kind: 'cause', text: joinSentences(withRest(sentences, at)), weight: 6 });
  }
  return [...(drafts.length > 0 ? drafts : wishIn(sentences, step, dialogue, setting)), ...symptomIn(sentences, step)];
}

/** "Root cause: …", but not "find the root cause". */
const statesCause = ({ cues, text, isQuestion }: Sentence): boolean =>
  cues.has('cause') && !isQuestion && /cause(?::| is| was)|caused by|because/i.test(text);

export function choiceDrafts(turn: Turn, dialogue: Dialogue, setting: Setting): Draft[] {
  const { request } = dialogue;
  const isPlan =
    turn.request.length > DOCUMENT &&
    /\bplan\b/i.test(turn.request.slice(0, 100)) &&
    request.some(({ passage }) => passage.isTitle);
  const answers = isPlan ? planDrafts(request, -1) : answerDrafts(dialogue, setting.lastEdit >= 0);
  const later = turn.steps.flatMap((step, index): Draft[] => {
    if (step.kind === 'remark') return fromWords(readMessage(step.text), index, dialogue, setting);
    if (step.kind === 'plan') return planDrafts(readMessage(step.text), index);
    if (step.kind !== 'answer') return [];
    const rejected = step.passedOver.length > 0 ? ` Rejected: ${asSentence(step.passedOver.join('; '))}` : '';
    const text = oneLine(`${step.question} ${asSentence(step.answer)}${rejected}`);
    return [{ section: 'decided', text, by: 'user', weight: 7, step: index }];
  });
  return [...(answers.length > 0 ? answers : fromWords(request, -1, dialogue, setting)), ...later];
}
