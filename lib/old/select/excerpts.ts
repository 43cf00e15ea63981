import type { Activity } from '../../core/diary/activity.ts';
import type { Turn } from '../../core/hosts/turn.ts';
// The probable layer: whole paragraphs in the speaker's words, ranked by a linear score. It claims nothing about them.
import { coverage, wordSet } from '../../core/text/words.ts';
import type { Draft } from '../draft.ts';
import type { Cue } from './cue-table.ts';
import { hasAny, opensWith } from './cues.ts';
import { endsInColon } from './paragraphs.ts';
import { firstWithin, isPadding, joinSentences, lengthOf, type Message, type Sentence } from './sentences.ts';
import { CUTOFFS, WEIGHTS } from './weights.ts';

const LONGEST = 540;
/** A paragraph shorter than this runs on into the next. */
const RUNS_ON = 300;
export const SHORTEST = 80;
const EXCERPTS_KEPT = 16;
/** What a line costs its reader beside its length. It keeps scraps from outranking explanations. */
const LINE_COST = 200;
/** With this share of its words in the turn's other items, a paragraph only repeats them. */
const REPEATS = 0.8;

export interface Paragraph {
  message: Message;
  sentences: Sentence[];
}

/** "Now update the imports" tells nothing that the edit after it does not. */
const announces = ({ text, cues }: Sentence): boolean =>
  !hasAny(cues, 'contrast', 'diagnosis', 'trouble') &&
  opensWith(text, 'intent', 'narration') &&
  !/because|since/.test(text);

/** Unbroken runs of what no item holds yet. A list stays with the line that leads up to it. */
export function paragraphsOf(message: Message): Paragraph[] {
  const runs: Sentence[][] = [[]];
  for (const sentence of message.sentences) {
    const run = runs.at(-1) ?? [];
    const { passage, opensPassage } = sentence;
    const isAttached = !opensPassage || endsInColon(run.at(-1)?.text ?? '') || (!!passage.marker && !passage.isTitle);
    if (sentence.isTaken || isPadding(sentence) || (message.voice === 'working' && announces(sentence))) runs.push([]);
    else if (isAttached || lengthOf(run) < (passage.isTitle ? RUNS_ON / 2 : RUNS_ON)) run.push(sentence);
    else runs.push([sentence]);
  }
  const paragraphs: Paragraph[] = [];
  for (const run of runs) {
    while (run.length > 0) {
      const fitting = firstWithin(run, LONGEST);
      const whole = fitting.filter(({ passage }) => passage !== run[fitting.length]?.passage);
      const sentences = run.splice(0, (lengthOf(whole) > RUNS_ON ? firstWithin(whole, LONGEST) : fitting).length);
      const [first] = sentences;
      const isBareLead = first && sentences.length === 1 && endsInColon(first.text) && first.text.length < SHORTEST;
      if (!isBareLead) paragraphs.push({ message, sentences });
    }
  }
  return paragraphs;
}

export function featuresOf({ message, sentences }: Paragraph, turn: Turn, activity: Activity): Record<string, number> {
  const { voice, step } = message;
  const text = joinSentences(sentences);
  const has = (...cues: Cue[]): number => +sentences.some((sentence) => cues.some((cue) => sentence.cues.has(cue)));
  const share = (isSuch: (sentence: Sentence) => unknown): number => sentences.filter(isSuch).length / sentences.length;
  const run = activity.runs.findLast((earlier) => earlier.step < step);
  return {
    bias: 1,
    length: Math.log(text.length / 200),
    messageLength: Math.log(lengthOf(message.sentences) / 1000),
    user: +(voice === 'user'),
    plan: +(voice === 'plan'),
    working: +(voice === 'working'),
    position: message.sentences.indexOf(sentences[0] as Sentence) / message.sentences.length,
    last: +(sentences.at(-1) === message.sentences.at(-1) && voice === 'closing'),
    listed: share(({ passage }) => passage.marker),
    question: share(({ isQuestion }) => isQuestion),
    code: +text.includes('`'),
    afterEdits: +(activity.lastEdit >= 0 && activity.lastEdit < step),
    beforeEdit: +turn.steps.slice(step + 1, step + 3).some(({ kind }) => kind === 'edit'),
    afterFailure: +(run?.passed === false && run.check?.kind !== 'lint' && voice === 'working'),
    choice: has('decision', 'contrast', 'instead', 'advice'),
    reason: has('reason'),
    diagnosis: has('diagnosis', 'cause', 'causeLabel', 'correction', 'ruledOut'),
    trouble: has('trouble', 'negation'),
    change: has('change'),
    wish: has('wish', 'rule', 'standing'),
    deferral: has('deferral', 'postponing', 'openWork', 'offer'),
    hedge: has('hedge'),
    chore: has('chore'),
  };
}

/** The logarithm of its chance of holding a fact, for each character that it takes. */
export function worthOf(features: Record<string, number>, length: number): number {
  const score = Object.entries(features).reduce((sum, [name, value]) => sum + value * (WEIGHTS[name] ?? 0), 0);
  return -Math.log1p(Math.exp(-score)) - Math.log(length + LINE_COST);
}

const INTRODUCTIONS: Partial<Record<Message['voice'], string>> = { plan: 'Approved plan: ', subagent: 'A subagent: ' };

function draftOf({ message: { voice, step }, sentences }: Paragraph, weight: number): Draft {
  const { heading, marker, isTitle } = (sentences[0] as Sentence).passage;
  // The rest of a long list is unclear without its heading.
  const lead = marker && !isTitle && heading && heading.length < SHORTEST ? `${heading}: ` : '';
  const isChoice = voice === 'user' || voice === 'plan';
  return {
    section: isChoice ? 'decided' : 'encountered',
    kind: 'excerpt',
    text: `${INTRODUCTIONS[voice] ?? ''}${lead}${joinSentences(sentences).replace(/^Plan: /, '')}`,
    source: `excerpt ${joinSentences(sentences.slice(0, 2))}`,
    by: voice === 'user' ? 'user' : 'agent',
    weight,
    step,
  };
}

/** `kept` is the text of the turn's other items. */
export function excerptDrafts(messages: readonly Message[], turn: Turn, activity: Activity, kept: string): Draft[] {
  const scored = messages.flatMap((message) =>
    paragraphsOf(message).flatMap((paragraph, index) => {
      const length = lengthOf(paragraph.sentences);
      if (length < SHORTEST / 2) return [];
      // A plan and a subagent's report open with what they are about.
      if (index === 0 && message.voice in INTRODUCTIONS) return { paragraph, worth: 0 };
      const features = featuresOf(paragraph, turn, activity);
      const worth = length < SHORTEST ? -Infinity : worthOf(features, length);
      // What is said of a fault just before the edit is its remedy, which search hands back when the error recurs.
      const isRemedy = features.beforeEdit && (features.afterFailure || features.diagnosis);
      return { paragraph, worth: isRemedy ? Math.max(worth, Math.min(...CUTOFFS)) : worth };
    }),
  );
  const seen = wordSet(kept);
  const chosen = new Map<Paragraph, Draft>();
  for (const { paragraph, worth } of scored.toSorted((a, b) => b.worth - a.worth)) {
    const weight = CUTOFFS.filter((cutoff) => worth >= cutoff).length;
    if (weight === 0 || chosen.size === EXCERPTS_KEPT) break;
    const words = wordSet(joinSentences(paragraph.sentences));
    if (coverage(words, seen) >= REPEATS) continue;
    for (const word of words) seen.add(word);
    chosen.set(paragraph, draftOf(paragraph, weight));
  }
  return scored.flatMap(({ paragraph }) => chosen.get(paragraph) ?? []);
}
