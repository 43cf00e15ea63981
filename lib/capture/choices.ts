// What the person decided or put off, in their own words.
import { asSentence, cut, oneLine } from '../text/cut.ts';
import { contentWords } from '../text/words.ts';
import { answerDrafts, putsOff } from './answers.ts';
import { hasAny, openingCues } from './cues.ts';
import type { Dialogue } from './dialogue.ts';
import type { Draft } from './draft.ts';
import { firstWithin, joinSentences, readMessage, type Sentence } from './sentences.ts';
import { cuesInPlace, type Setting, statementDrafts } from './statements.ts';
import { isTelling, summarize } from './summary.ts';
import type { Turn } from './turn.ts';

const WORDS_LIMIT = 340;
const ECHOED_LIMIT = 520;
const RULES_KEPT = 8;
/** A longer request with headings is a plan or a pasted document, not a person talking. */
const DOCUMENT = 1500;
const PLAN_ITEMS = 4;

/** Pasted logs and data are not the person's words. */
const isProse = ({ text }: Sentence): boolean => text.length < 400 && !/^["{[<]|^\S+:\d|^\d\d:\d\d/.test(text);

function isRule(sentence: Sentence): boolean {
  const { text, isQuestion } = sentence;
  const cues = cuesInPlace(sentence);
  if (isQuestion || !isProse(sentence)) return false;
  if (
    cues.has('decision') ||
    (hasAny(cues, 'contrast', 'instead') && hasAny(cues, 'use', 'wish', 'rule', 'reason', 'stance'))
  )
    return true;
  // In Japanese the verb comes last.
  const opening = /[\u3040-\u30ff]/.test(text)
    ? cues
    : openingCues(text.replace(/^(?:and|but|also|actually|remember|important|note)\b[,:]? /i, ''));
  return hasAny(opening, 'rule', 'use') || (cues.has('constraint') && /\b(?:must|constraint)\b/i.test(text));
}

const isOpenWork = (sentence: Sentence): boolean =>
  !sentence.isQuestion && isProse(sentence) && (cuesInPlace(sentence).has('openWork') || putsOff(sentence.text));

/** The sentence with those after it that give its reason or its limits, or list its parts. */
function withRest(sentences: readonly Sentence[], at: number): Sentence[] {
  const [first, ...rest] = sentences.slice(at, at + 6);
  if (!first) return [];
  const end = rest.findIndex((sentence) => {
    const isNear = sentence.passage === first.passage || (sentence.passage.marker && !first.passage.marker);
    const isOwnRule = isRule(sentence) && !/\brejected\b/i.test(sentence.text) && !sentence.cues.has('constraint');
    return !isNear || sentence.isQuestion || isOwnRule || isOpenWork(sentence);
  });
  return firstWithin([first, ...rest.slice(0, end < 0 ? undefined : end)], WORDS_LIMIT);
}

/** How the agent put the person's point: it names what they only pointed at. */
function withEcho(words: string, { replies }: Dialogue, from: number): string {
  const later = replies.filter(({ step }) => step > from);
  const said = later
    .filter(({ isClosing }, index) => index < 3 || isClosing)
    .flatMap(({ sentences }) => sentences.filter((sentence) => isTelling(sentence) && !sentence.cues.has('openWork')));
  const room = ECHOED_LIMIT - words.length;
  const echo = joinSentences(summarize(said, room, { topic: words }));
  return echo ? `${words} → ${cut(echo, room)}` : words;
}

/** A wish or a suggestion counts as a decision when the agent took it up. */
function guessFrom(sentences: readonly Sentence[], step: number, dialogue: Dialogue, setting: Setting): Draft[] {
  const at = sentences.findIndex(
    (sentence) =>
      isProse(sentence) &&
      contentWords(sentence.text).length >= 3 &&
      (sentence.cues.has('proposal') || (!sentence.isQuestion && hasAny(sentence.cues, 'wish', 'instead'))),
  );
  const first = sentences[at];
  if (!first) return [];
  const said = withRest(sentences, at);
  const cues = new Set(said.flatMap((sentence) => [...sentence.cues]));
  const answer = dialogue.replies.find((reply) => reply.step > step)?.sentences.slice(0, 2) ?? [];
  const isGranted = answer.some((sentence) => sentence.cues.has('agreement') || openingCues(sentence.text).has('yes'));
  const evidence =
    (first.isQuestion ? 3 : 5) +
    (isGranted ? 2 : 0) +
    (setting.lastEdit > step ? 1 : 0) +
    (hasAny(cues, 'reason', 'stance', 'rule') ? 1 : 0) -
    (cues.has('chore') ? 2 : 0);
  const words = joinSentences(said);
  return [
    { section: 'decided', text: withEcho(words, dialogue, step), source: words, by: 'user', weight: 5, step, evidence },
  ];
}

function fromWords(sentences: readonly Sentence[], step: number, dialogue: Dialogue, setting: Setting): Draft[] {
  const drafts: Draft[] = [];
  for (let at = 0; at < sentences.length && drafts.length < RULES_KEPT; at++) {
    const sentence = sentences[at];
    if (!sentence) break;
    const origin = { by: 'user', step } as const;
    if (isOpenWork(sentence) && !sentence.cues.has('decision'))
      drafts.push({ ...origin, section: 'pending', text: joinSentences([sentence]), weight: 6 });
    else if (isRule(sentence)) {
      const said = withRest(sentences, at);
      const words = joinSentences(said);
      const isClear =
        said.some(({ cues }) => hasAny(cues, 'reason', 'use', 'decision')) ||
        !/\b(?:this|that|it|them|those)\b/i.test(words);
      drafts.push({
        ...origin,
        section: 'decided',
        text: isClear ? words : withEcho(words, dialogue, step),
        source: words,
        weight: isClear ? 7 : 5,
      });
      at += said.length - 1;
    } else if (
      sentence.cues.has('cause') &&
      !sentence.isQuestion &&
      /(?:cause(?::| is| was)|caused by|because)/i.test(sentence.text)
    )
      drafts.push({
        ...origin,
        section: 'encountered',
        kind: 'cause',
        text: joinSentences(withRest(sentences, at)),
        weight: 6,
      });
  }
  return drafts.length > 0 ? drafts : guessFrom(sentences, step, dialogue, setting);
}

/** What a plan settles, since the person approved it. */
function fromPlan(sentences: Sentence[], step: number, setting: Setting): Draft[] {
  return statementDrafts({ step, sentences, isClosing: false }, { ...setting, lastEdit: Infinity })
    .filter(({ section, evidence }) => evidence === undefined || (section === 'decided' && evidence >= 5))
    .sort((a, b) => (b.evidence ?? Infinity) - (a.evidence ?? Infinity) || 0)
    .slice(0, PLAN_ITEMS)
    .map((draft) => ({ ...draft, evidence: undefined }));
}

export function choiceDrafts(turn: Turn, dialogue: Dialogue, setting: Setting): Draft[] {
  const { request } = dialogue;
  const isDocument = turn.request.length > DOCUMENT && request.some(({ passage }) => passage.isTitle);
  const answers = isDocument ? fromPlan(request, -1, setting) : answerDrafts(dialogue, setting.lastEdit >= 0);
  const later = turn.steps.flatMap((step, index): Draft[] => {
    if (step.kind === 'remark') return fromWords(readMessage(step.text), index, dialogue, setting);
    if (step.kind === 'plan') return fromPlan(readMessage(step.text), index, setting);
    if (step.kind !== 'answer') return [];
    const rejected = step.passedOver.length > 0 ? ` Rejected: ${asSentence(step.passedOver.join('; '))}` : '';
    return [
      {
        section: 'decided',
        text: oneLine(`${step.question} ${asSentence(step.answer)}${rejected}`),
        by: 'user',
        weight: 8,
        step: index,
      },
    ];
  });
  return [...(answers.length > 0 || isDocument ? answers : fromWords(request, -1, dialogue, setting)), ...later];
}
