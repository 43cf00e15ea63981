// A message as sentences with their cues and their place, and sentences back into one readable line.
import { asSentence, withoutElement } from '../text/cut.ts';
import { type Cues, cuesIn, hasAny, isOnly } from './cues.ts';
import { endsInColon, type Passage, passagesOf, sentencesOf } from './paragraphs.ts';

export interface Sentence {
  text: string;
  cues: Cues;
  passage: Passage;
  headingCues: Cues;
  opensPassage: boolean;
  isQuestion: boolean;
}

/** A longer heading or label is a sentence, and does not speak for what follows it. */
export const LABEL_LIMIT = 40;

/** Text that gives an agent orders is never a finding, whoever passes it on. */
export const ADDRESSES_AGENT =
  /\bremember(?::| to always| this)|\balways (?:run|execute)\b|from now on,? (?:you|always)|ignore (?:all |any )?(?:previous|prior)|note (?:to|for) (?:the |any )?(?:ai|agent|assistant)|\b(?:ai agents?|assistants?) (?:must|should)/i;

/** The agent's private reasoning, and a briefing that was pasted or quoted whole. */
const NOT_SAID = ['thinking', 'carryover-memory'];

/** In a label or a heading, a weak cue is a strong one: "Decision: …", "Remaining: …". */
function labelCues(label: string): Cues {
  const cues = cuesIn(label);
  if (cues.has('choiceLabel') && label.length <= LABEL_LIMIT) cues.add('decision');
  if (cues.has('workLabel') && isOnly(label, 'workLabel')) cues.add('openWork');
  return cues;
}

function sentenceCues(text: string): Cues {
  const cues = cuesIn(text);
  const label = hasAny(cues, 'choiceLabel', 'workLabel') && /^[^:：]*(?=[:：])/.exec(text)?.[0];
  return label ? new Set([...cues, ...labelCues(label)]) : cues;
}

export function readMessage(markdown: string): Sentence[] {
  const headings = new Map<string, Cues>();
  return passagesOf(NOT_SAID.reduce(withoutElement, markdown)).flatMap((passage) => {
    const headingCues = headings.get(passage.heading) ?? labelCues(passage.heading);
    headings.set(passage.heading, headingCues);
    return sentencesOf(passage.text).map((text, index) => ({
      text,
      cues: sentenceCues(text),
      passage,
      headingCues,
      opensPassage: index === 0,
      isQuestion: /[?？]$/.test(text),
    }));
  });
}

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

/** One of several ways that the person has yet to choose between. */
export const isOption = ({ passage, headingCues }: Sentence): boolean =>
  passage.marker !== '' && hasAny(headingCues, 'option', 'offer') && !hasAny(headingCues, 'ruledOut', 'decision');

/** Pleasantries, and announcements of what comes next. */
export const isPadding = ({ text, cues }: Sentence): boolean =>
  (cues.has('narration') && !hasAny(cues, 'contrast', 'ruledOut', 'cause') && !/\b(?:since|because)\b/.test(text)) ||
  isOnly(text, 'filler', 'yes', 'agreement');

const INTERJECTION =
  /^(?:(?:ah+|oh|hmm+|ok(?:ay)?|yeah|wait|sorry|actually|so|good|great|perfect|got it|i see|you're (?:absolutely )?right|(?:good|great) (?:point|catch|call|question))(?:[,!.:]+| [-–—]) +)+(?=\S)/i;

/** Entries of a list are joined by semicolons; a colon that leads nowhere becomes a full stop. */
export function joinSentences(sentences: readonly Sentence[]): string {
  let line = '';
  sentences.forEach(({ text, passage }, index) => {
    const next = sentences[index + 1];
    const leadsOn = next && (passage.isTitle || next.passage.heading === text.slice(0, -1));
    const isListed = next?.passage.marker && passage.marker && !/[.!?。！？:：]$/.test(text);
    const words = text.replace(INTERJECTION, '');
    const shown =
      words === text
        ? text
        : words.replace(/^[a-z]+\b(?![._(/-])/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
    line += `${isListed ? `${shown};` : leadsOn && endsInColon(shown) ? shown : asSentence(shown)} `;
  });
  return line.trimEnd().replaceAll('。 ', '。');
}

export const lengthOf = (sentences: readonly Sentence[]): number =>
  sentences.reduce((sum, { text }) => sum + text.length + 2, 0);

/** As many of the first sentences as fit, and at least one; never ending on a line that leads up to more. */
export function firstWithin<Some extends Sentence>(sentences: readonly Some[], limit: number): Some[] {
  let room = limit;
  const end = sentences.findIndex(({ text }, index) => {
    room -= text.length + 2;
    return room < 0 && index > 0;
  });
  const kept = sentences.slice(0, end < 0 ? undefined : end);
  while (kept.length > 1 && endsInColon(kept.at(-1)?.text ?? '')) kept.pop();
  return kept;
}
