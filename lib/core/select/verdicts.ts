// What a sentence of the agent's is: something said outright, or a hint with more or less evidence behind it.
import type { Cue } from './cue.ts';
import { type Cues, hasAny, openingCues } from './cues.ts';
import type { Message } from './dialogue.ts';
import type { Draft } from './draft.ts';
import { isOption, isPadding, LABEL_LIMIT, lengthOf, type Sentence } from './sentences.ts';

export type Verdict = Pick<Draft, 'kind' | 'weight'> & { section: 'decided' | 'encountered' | 'pending' };

/** What happened around a message. */
export interface Setting {
  /** The request speaks of something that went wrong. */
  hasComplaint: boolean;
  lastEdit: number;
  /** The replies that came between a failure and the edit that mended it. */
  mending: ReadonlySet<number>;
  /** Whether a sentence only says what memory already holds. */
  isKnown(sentence: string): boolean;
}

/** What each cue adds to a guess, if it stands anywhere in the statement. */
const EVIDENCE: Record<Verdict['section'], Partial<Record<Cue, number>>> = {
  encountered: {
    diagnosis: 4,
    correction: 2,
    trouble: 1.5,
    obstacle: 1.5,
    reason: 1,
    remedy: 1,
    contrast: 1,
    wish: 0.5,
    chore: -2,
  },
  decided: { contrast: 3, stance: 2.5, instead: 2, advice: 2, reason: 2, deferral: 1, chore: -1 },
  pending: { postponing: 5, deferral: 3, trouble: 0.5, stance: 1, obstacle: 1, constraint: 1, hedge: -1 },
};

/** "Next steps" has an item in each entry; "Root cause" has one in all. */
const FOR_EACH_ENTRY: Cue[] = ['openWork', 'decision', 'ruledOut', 'blocker'];

/** A sentence's cues, with those of the heading that it stands under. */
export function cuesInPlace({ cues, passage, headingCues, opensPassage }: Sentence, before?: Sentence): Cues {
  if (!opensPassage || headingCues.size === 0 || passage.heading.length > LABEL_LIMIT) return cues;
  const isFirst = before?.passage.heading !== passage.heading;
  const inherited = [...headingCues].filter((cue) => isFirst || (passage.marker && FOR_EACH_ENTRY.includes(cue)));
  return new Set([...cues, ...inherited]);
}

const isAssertion = (sentence: Sentence): boolean =>
  !sentence.isQuestion && !isOption(sentence) && !sentence.cues.has('offer') && !isPadding(sentence);

/** Work that was handed to the issue tracker is still to be done. */
const isTicket = ({ text, cues }: Sentence): boolean =>
  cues.has('filing') && /\b(?:issue|ticket)\b.{0,20}\d|^.{0,40}\b[A-Z]{2,8}-\d{2}/.test(text);

const DENIAL =
  /^It(?:['’]s not| (?:is|was)(?: not|n['’]t)) the .{2,40}(?::|,? (?:since|because) | either)|^Not .{2,40} either[:,.]/;
const isDenial = ({ text }: Sentence): boolean =>
  (text.startsWith('It') || text.startsWith('Not ')) && DENIAL.test(text);

const explainsFix = ({ text }: Sentence): boolean => text.startsWith('Fixed:') && text.includes(' because ');

const stillFails = ({ text, cues }: Sentence): boolean =>
  cues.has('trouble') && text.includes(' still ') && !/\b(?:would|will|should|can|no)\b/i.test(text);

export function saidOutright(sentence: Sentence, cues: Cues, isClosing: boolean): Verdict | undefined {
  if (!isAssertion(sentence)) return undefined;
  if (cues.has('openWork') && isClosing && hasAny(openingCues(sentence.text), 'openWork', 'workLabel'))
    return { section: 'pending', weight: 6 };
  const hasFailed =
    cues.has('attempt') &&
    !cues.has('cause') &&
    (hasAny(cues, 'correction', 'rejection') ||
      stillFails(sentence) ||
      (/\bbut\b/.test(sentence.text) && hasAny(cues, 'trouble', 'obstacle', 'stance', 'reason', 'deferral')));
  if ((cues.has('ruledOut') || hasFailed || isDenial(sentence)) && !cues.has('decision'))
    return { section: 'encountered', kind: 'wrong-turn', weight: 7 };
  const isFirm = !hasAny(cues, 'hedge', 'advice') || cues.has('reason');
  const isChoice =
    cues.has('decision') || (cues.has('contrast') && cues.has('use') && (isClosing || cues.has('reason')));
  if (isChoice && isFirm) return { section: 'decided', weight: hasAny(cues, 'reason', 'contrast') ? 7 : 6 };
  if ((cues.has('cause') || explainsFix(sentence)) && isFirm)
    return { section: 'encountered', kind: 'cause', weight: 6 };
  if (!isClosing || cues.has('hedge')) return undefined;
  if (cues.has('blocker')) return { section: 'pending', kind: 'blocker', weight: 7 };
  return cues.has('openWork') || stillFails(sentence) || isTicket(sentence)
    ? { section: 'pending', weight: 5 }
    : undefined;
}

export function hintedAt(sentence: Sentence, cues: Cues, { isClosing, step }: Message, setting: Setting): Verdict[] {
  const isMending = setting.mending.has(step);
  if ((cues.size === 0 && !isMending) || !isAssertion(sentence)) return [];
  const hints: Verdict[] = [];
  // Advice is a decision only if the agent went on to act on it.
  const isActedOn = cues.has('advice') && !isClosing && setting.lastEdit > step;
  if (hasAny(cues, 'diagnosis', 'correction')) hints.push({ section: 'encountered', kind: 'cause', weight: 5 });
  else if (isMending || (hasAny(cues, 'trouble', 'obstacle') && !cues.has('advice')))
    hints.push({ section: 'encountered', kind: 'cause', weight: 4 });
  if (isActedOn || (hasAny(cues, 'contrast', 'instead', 'stance') && !hasAny(cues, 'advice', 'hedge', 'diagnosis')))
    hints.push({ section: 'decided', weight: 4 });
  if (isClosing && hasAny(cues, 'deferral', 'postponing')) hints.push({ section: 'pending', weight: 4 });
  return hints;
}

/** `anchor` holds the cues of the sentence that gave the hint, and `said` is the statement around it. */
export function evidenceFor(
  { section }: Verdict,
  anchor: Cues,
  said: readonly Sentence[],
  message: Message,
  setting: Setting,
): number {
  const { step, isClosing, sentences } = message;
  const { lastEdit, hasComplaint, mending } = setting;
  const cues = new Set(anchor);
  for (const sentence of said) for (const cue of sentence.cues) cues.add(cue);
  let evidence = 0;
  for (const cue of cues) evidence += EVIDENCE[section][cue] ?? 0;
  if (anchor.has('hedge')) evidence -= 1.5;
  if (section === 'decided' && !hasAny(cues, 'reason', 'contrast', 'instead', 'advice')) evidence -= 1;
  if (said.some(({ text }) => text.includes('`'))) evidence += 0.5;
  if (lastEdit > step || (isClosing && lastEdit >= 0 && section !== 'encountered')) evidence += 1;
  if (section !== 'pending' && (sentences[0]?.cues.has('agreement') || sentences[1]?.cues.has('agreement')))
    evidence += 0.5;
  if (section === 'encountered') {
    if (hasComplaint) evidence += 1;
    // In a discussion, faults are mostly hypothetical.
    else if (lastEdit < 0 && !cues.has('diagnosis')) evidence -= 0.5;
    if (mending.has(step) && lengthOf(said) > 60) evidence += 3.5;
    // The agent found something in its way, and turned to deal with it.
    if (lastEdit > step && sentences.at(-1)?.cues.has('narration')) evidence += 0.5;
    // Early diagnoses are often overturned.
    if (lastEdit >= 0) evidence += Math.min(1, step / (lastEdit + 1)) - 0.5;
  }
  // Between equals, the fuller statement wins.
  return evidence + Math.min(0.49, lengthOf(said) / 1000);
}
