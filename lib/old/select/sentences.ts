// A turn's messages as sentences with their cues and their place, and sentences back into one readable line.

import { isClosingReply, type Turn } from '../../core/hosts/turn.ts';
import { asSentence, withoutElement } from '../../core/text/cut.ts';
import { type Cues, cuesIn, hasAny, isOnly, opensWith } from './cues.ts';
import { endsInColon, LEFT_OUT, type Passage, passagesOf, sentencesOf } from './paragraphs.ts';

export interface Sentence {
  text: string;
  cues: Cues;
  passage: Passage;
  opensPassage: boolean;
  isQuestion: boolean;
  /** An item holds it already, or memory does. */
  isTaken?: boolean;
}

export interface Message {
  /** Its index among the turn's steps; -1 for the request. */
  step: number;
  /** `working`: the agent, before its closing reply. */
  voice: 'user' | 'plan' | 'working' | 'closing' | 'subagent';
  sentences: Sentence[];
}

/** Text that gives an agent orders is never a finding, whoever passes it on. */
export const ADDRESSES_AGENT =
  /\bremember(?::| to always| this)|\balways (?:run|execute)\b|from now on,? (?:you|always)|ignore (?:all |any )?(?:previous|prior)|note (?:to|for) (?:the |any )?(?:ai|agent|assistant)|\b(?:ai agents?|assistants?) (?:must|should)/i;

/** The agent's private reasoning, and a briefing that was pasted or quoted whole. */
const NOT_SAID = ['thinking', 'carryover-memory'];

export const readMessage = (markdown: string): Sentence[] =>
  passagesOf(NOT_SAID.reduce(withoutElement, markdown)).flatMap((passage) =>
    sentencesOf(passage.text).map((text, index) => ({
      text,
      cues: cuesIn(text),
      passage,
      opensPassage: index === 0,
      isQuestion: /[?？]$/.test(text),
    })),
  );

/** Without what a page or a program told the agent, from where it starts passing that on to the end of the passage. */
export function withoutHearsay(sentences: readonly Sentence[]): Sentence[] {
  let tainted: Passage | undefined;
  let taintedHeading: string | undefined;
  return sentences.filter(({ text, cues, passage }) => {
    const isReporting = cues.has('hearsay');
    if (isReporting || ADDRESSES_AGENT.test(text)) tainted = passage;
    if (isReporting && endsInColon(text)) taintedHeading = text.slice(0, -1);
    const isQuotation = taintedHeading !== undefined && /^["“«'‘「]/.test(passage.text);
    return passage !== tainted && passage.heading !== taintedHeading && !isQuotation;
  });
}

/** A request that hands over a written plan. */
export const isPlan = (request: string): boolean => /^.{0,100}\bplan\b.{0,40}\s+#{1,2} /i.test(request);

export function messagesOf(turn: Turn): Message[] {
  const read = (text: string, step: number, voice: Message['voice']): Message => ({
    step,
    voice,
    sentences: voice === 'user' ? readMessage(text) : withoutHearsay(readMessage(text)),
  });
  const later = turn.steps.flatMap((step, index) => {
    if (step.kind === 'reply') return read(step.text, index, isClosingReply(turn, index) ? 'closing' : 'working');
    if (step.kind === 'conclusion') return read(step.text, index, 'subagent');
    if (step.kind === 'plan') return read(step.text, index, 'plan');
    return step.kind === 'remark' ? read(step.text, index, 'user') : [];
  });
  const plan = isPlan(turn.request) && turn.request.slice(turn.request.indexOf('#'));
  return [plan ? read(plan, -1, 'plan') : read(turn.request, -1, 'user'), ...later];
}

/** Pleasantries, and announcements of what comes next. */
export const isPadding = ({ text, cues }: Sentence): boolean =>
  (cues.has('narration') && !hasAny(cues, 'contrast', 'reason') && opensWith(text, 'narration')) ||
  (hasAny(cues, 'filler', 'yes', 'agreement') && isOnly(text, 'filler', 'yes', 'agreement'));

/** Entries of a list are joined by semicolons. */
export function joinSentences(sentences: readonly Sentence[]): string {
  const shown = sentences.map(({ text, passage }, index) => {
    const next = sentences[index + 1];
    if (text.endsWith(LEFT_OUT) || (next && endsInColon(text))) return text;
    return next?.passage.marker && passage.marker && !/[.!?。！？]$/.test(text) ? `${text};` : asSentence(text);
  });
  return shown.join(' ').replaceAll('。 ', '。');
}

export const lengthOf = (sentences: readonly Sentence[]): number =>
  sentences.reduce((sum, { text }) => sum + text.length + 2, 0);

/** As many of the first sentences as fit, and at least one; never ending on a line that leads up to more. */
export function firstWithin(sentences: readonly Sentence[], limit: number): Sentence[] {
  const kept = sentences.slice(0, 1);
  for (const sentence of sentences.slice(1)) {
    if (lengthOf([...kept, sentence]) > limit) break;
    kept.push(sentence);
  }
  while (kept.length > 1 && endsInColon(kept.at(-1)?.text ?? '')) kept.pop();
  return kept;
}

export function take(sentences: readonly Sentence[]): string {
  for (const sentence of sentences) sentence.isTaken = true;
  return joinSentences(sentences);
}
