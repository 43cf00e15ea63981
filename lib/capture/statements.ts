// Decisions, causes, wrong turns and open work, as the agent stated them.
import type { Cue } from './cue-table.ts';
import { type Cues, hasAny, openingCues } from './cues.ts';
import type { Message } from './dialogue.ts';
import type { Draft } from './draft.ts';
import { endsInColon } from './passages.ts';
import { environmentFault } from './results.ts';
import { firstWithin, isPadding, joinSentences, LABEL_LIMIT, lengthOf, type Sentence } from './sentences.ts';
import { refersBack } from './summary.ts';

const STATEMENT_LIMIT = 420;
const CONTEXT_LIMIT = 200;
const SENTENCES_FOLLOWED = 8;
/** With less evidence, a guess cannot even add to another. */
const SOME_EVIDENCE = 3.5;

type Verdict = Pick<Draft, 'section' | 'kind' | 'weight'>;

/** What happened around a message. */
export interface Setting {
  /** The request speaks of something that went wrong. */
  hasComplaint: boolean;
  lastEdit: number;
  /** Whether a sentence only says what memory already holds. */
  isKnown(sentence: string): boolean;
}

/** What each cue adds to a guess, if it stands anywhere in the statement. */
const EVIDENCE: Record<'encountered' | 'decided' | 'pending', Partial<Record<Cue, number>>> = {
  encountered: {
    diagnosis: 3.5,
    trouble: 1.5,
    obstacle: 1.5,
    wish: 0.5,
    reason: 1,
    remedy: 1,
    correction: 2,
    contrast: 1,
    chore: -2,
  },
  decided: { contrast: 3, instead: 2, advice: 2, stance: 2, reason: 2, chore: -1 },
  pending: { deferral: 3, stance: 1, obstacle: 1, constraint: 1, hedge: -1 },
};

/** "Next steps" has an item in each entry; "Root cause" has one in all. */
const FOR_EACH_ENTRY: Cue[] = ['openWork', 'decision', 'ruledOut', 'blocker'];

/** A sentence's cues, with those of the heading that it stands under. */
export function cuesInPlace({ cues, passage, headingCues, opensPassage }: Sentence, before?: Sentence): Cues {
  if (!opensPassage || headingCues.size === 0 || passage.heading.length > LABEL_LIMIT || /\d/.test(passage.heading))
    return cues;
  const isFirst = before?.passage.heading !== passage.heading;
  return new Set([
    ...cues,
    ...[...headingCues].filter((cue) => isFirst || (passage.marker && FOR_EACH_ENTRY.includes(cue))),
  ]);
}

/** One of several ways that the person has yet to choose between. */
const isOption = ({ passage, headingCues }: Sentence): boolean =>
  passage.marker !== '' && hasAny(headingCues, 'option', 'offer') && !hasAny(headingCues, 'ruledOut', 'decision');

const isAssertion = (sentence: Sentence): boolean =>
  !sentence.isQuestion && !isPadding(sentence) && !isOption(sentence) && !sentence.cues.has('offer');

function saidOutright(sentence: Sentence, cues: Cues, isClosing: boolean): Verdict | undefined {
  if (!isAssertion(sentence)) return undefined;
  if (isClosing && cues.has('openWork') && hasAny(openingCues(sentence.text), 'openWork', 'workLabel'))
    return { section: 'pending', weight: 6 };
  if (cues.has('ruledOut') && !cues.has('decision')) return { section: 'encountered', kind: 'wrong-turn', weight: 7 };
  const isFirm = !hasAny(cues, 'hedge', 'advice') || hasAny(cues, 'reason');
  const isChoice = cues.has('decision') || (cues.has('contrast') && cues.has('use'));
  if (isChoice && isFirm) return { section: 'decided', weight: hasAny(cues, 'reason', 'contrast') ? 7 : 6 };
  if (cues.has('cause') && isFirm) return { section: 'encountered', kind: 'cause', weight: 6 };
  if (!isClosing || cues.has('hedge')) return undefined;
  if (cues.has('blocker')) return { section: 'pending', kind: 'blocker', weight: 7 };
  return cues.has('openWork') || isTicket(sentence) ? { section: 'pending', weight: 5 } : undefined;
}

const isTicket = ({ text }: Sentence): boolean =>
  /\b(?:[Cc]reated|[Ff]iled|[Oo]pened|[Tt]racked in)\b:? (?:(?:an? |the )?(?:\w+ )?(?:issue|ticket)\b.{0,20}\d|[A-Z]{2,8}-\d)/.test(
    text,
  );

function hintedAt(sentence: Sentence, cues: Cues, { isClosing, step }: Message, setting: Setting): Verdict | undefined {
  if (!isAssertion(sentence)) return undefined;
  if (hasAny(cues, 'diagnosis', 'correction')) return { section: 'encountered', kind: 'cause', weight: 5 };
  // Advice is a decision only if the agent went on to act on it.
  const isActedOn = cues.has('advice') && !isClosing && setting.lastEdit > step;
  if (hasAny(cues, 'trouble', 'obstacle') && !isActedOn && !cues.has('advice'))
    return { section: 'encountered', kind: 'cause', weight: 4 };
  if (isActedOn || (hasAny(cues, 'contrast', 'instead', 'stance') && !hasAny(cues, 'advice', 'hedge')))
    return { section: 'decided', weight: 4 };
  return isClosing && cues.has('deferral') ? { section: 'pending', weight: 4 } : undefined;
}

class MessageReading {
  private readonly sentences: Sentence[];
  private readonly cues: Cues[];
  private readonly outright: (Verdict | undefined)[];
  private readonly taken = new Set<Sentence>();
  private readonly message: Message;
  private readonly setting: Setting;

  constructor(message: Message, setting: Setting) {
    this.message = message;
    this.setting = setting;
    this.sentences = message.sentences.filter(
      ({ passage, text }) => !(passage.isTitle && !passage.marker && text.length < 40),
    );
    this.cues = this.sentences.map((sentence, at) => cuesInPlace(sentence, this.sentences[at - 1]));
    this.outright = this.sentences.map((sentence, at) => saidOutright(sentence, this.cuesAt(at), message.isClosing));
  }

  drafts(): Draft[] {
    const sure = this.sentences.flatMap((_, at) => this.draftAt(at, this.outright[at], true) ?? []);
    const guesses = this.sentences.flatMap(
      (sentence, at) => this.draftAt(at, hintedAt(sentence, this.cuesAt(at), this.message, this.setting), false) ?? [],
    );
    return [...sure, ...guesses];
  }

  private cuesAt(at: number): Cues {
    return this.cues[at] ?? new Set();
  }

  private draftAt(at: number, verdict: Verdict | undefined, isSure: boolean): Draft | undefined {
    const anchor = this.sentences[at];
    if (!verdict || !anchor || this.taken.has(anchor)) return undefined;
    // The entries under "Next steps:" are the items, not that line.
    const isListed = endsInColon(anchor.text) && this.sentences[at + 1]?.passage.marker;
    if (isListed && anchor.text.length <= LABEL_LIMIT + 1 && isSure && verdict.kind !== 'cause') return undefined;
    const before = this.leadingUpTo(at, verdict);
    const said = [
      ...before,
      ...firstWithin([anchor, ...this.following(at, verdict)], STATEMENT_LIMIT - lengthOf(before)),
    ];
    const evidence = isSure ? undefined : this.evidenceFor(said, at, verdict);
    if (evidence !== undefined && evidence < SOME_EVIDENCE) return undefined;
    if (isSure) for (const sentence of said) this.taken.add(sentence);
    const isBare = said.length === 1 && (endsInColon(anchor.text) || anchor.text.length < (isSure ? 6 : 30));
    if (isBare || this.setting.isKnown(anchor.text)) return undefined;
    const needsHeading =
      verdict.section !== 'pending' &&
      before.length === 0 &&
      anchor.opensPassage &&
      anchor.passage.heading.length <= LABEL_LIMIT &&
      hasAny(anchor.headingCues, 'cause', 'ruledOut', 'diagnosis');
    const text = `${needsHeading ? `${anchor.passage.heading}: ` : ''}${joinSentences(said)}`;
    const kind = verdict.section === 'encountered' && environmentFault(text) ? 'environment' : verdict.kind;
    const source = joinSentences([...before, anchor]);
    return { ...verdict, kind, text, by: 'agent', source, step: this.message.step, evidence };
  }

  /** "Ruled out: it was flat" needs the sentence before it, and so does whatever does not open its paragraph. */
  private leadingUpTo(at: number, { section, kind }: Verdict): Sentence[] {
    const anchor = this.sentences[at];
    const earlier = this.sentences[at - 1];
    if (!anchor || !earlier || this.taken.has(earlier) || this.outright[at - 1] || earlier.text.length > CONTEXT_LIMIT)
      return [];
    if (kind === 'wrong-turn')
      return !anchor.opensPassage || refersBack(anchor) || anchor.text.length < 40 ? [earlier] : [];
    if (isPadding(earlier) || earlier.isQuestion || earlier.passage.part !== anchor.passage.part) return [];
    const standsAlone = this.outright[at] !== undefined || section === 'pending' || anchor.opensPassage;
    return refersBack(anchor) || !standsAlone ? [earlier] : [];
  }

  /** The rest of the passage, the list that it leads up to, and a next paragraph that gives the reason or the fix. */
  private following(at: number, verdict: Verdict): Sentence[] {
    const kept = this.sentences.slice(at, at + 1);
    for (let next = at + 1; next <= at + SENTENCES_FOLLOWED; next++) {
      const [anchor, last, sentence] = [kept[0], kept.at(-1), this.sentences[next]];
      if (
        !anchor ||
        !last ||
        !sentence ||
        sentence.isQuestion ||
        sentence.cues.has('offer') ||
        this.taken.has(sentence)
      )
        break;
      if (isPadding(sentence)) continue;
      if (this.beginsAnother(next, verdict, kept)) break;
      const { passage, cues } = sentence;
      const isInside =
        passage === last.passage ||
        (!!passage.marker && (passage.heading !== anchor.passage.heading || !anchor.passage.marker));
      const explains =
        hasAny(this.cuesAt(next), 'reason', 'remedy', 'diagnosis', 'trouble', 'obstacle', 'contrast', 'constraint') ||
        lengthOf(kept) < 160;
      const isOwnEntry = anchor.passage.marker && passage.marker && verdict.kind !== 'cause';
      if (passage.part !== anchor.passage.part && !this.cuesAt(next).has('remedy')) break;
      if (!isInside && (isOwnEntry || verdict.section === 'pending' || !explains)) break;
      if (!cues.has('chore') || cues.size > 1) kept.push(sentence);
    }
    return kept.slice(1);
  }

  /** "Rejected: …" belongs to the decision before it, and a cause to "Found it"; a second decision is its own. */
  private beginsAnother(at: number, { section, kind }: Verdict, kept: readonly Sentence[]): boolean {
    const other = this.outright[at];
    const text = this.sentences[at]?.text ?? '';
    if (!other || (!this.sentences[at]?.cues.has('cause') && other.kind === 'cause' && kind === 'cause')) return false;
    if (section === 'decided') return !(other.kind === 'wrong-turn' || /\brejected\b/i.test(text));
    return !(kind === 'cause' && other.kind === 'cause' && lengthOf(kept) < 60);
  }

  private evidenceFor(said: readonly Sentence[], at: number, { section }: Verdict): number {
    const { step, isClosing } = this.message;
    const cues = new Set([...this.cuesAt(at), ...said.flatMap((sentence) => [...sentence.cues])]);
    const weights = EVIDENCE[section as keyof typeof EVIDENCE];
    let evidence = [...cues].reduce((sum, cue) => sum + (weights[cue] ?? 0), 0);
    if (this.cuesAt(at).has('hedge')) evidence--;
    if (said.some(({ text }) => text.includes('`'))) evidence += 0.5;
    if (this.setting.lastEdit > step) evidence += 1;
    if (section === 'encountered' && this.setting.hasComplaint) evidence += 1;
    if (section === 'decided' && isClosing && this.setting.lastEdit >= 0) evidence += 1;
    if (section === 'pending' && this.setting.lastEdit >= 0) evidence += 1;
    // The agent found something in its way, and turned to deal with it.
    const next = this.sentences[this.sentences.indexOf(said.at(-1) as Sentence, at) + 1];
    if (section === 'encountered' && this.setting.lastEdit > step && next?.cues.has('narration')) evidence += 0.5;
    if (section !== 'pending' && this.sentences.slice(0, 2).some((sentence) => sentence.cues.has('agreement')))
      evidence += 0.5;
    // Early diagnoses are often overturned.
    if (section === 'encountered')
      evidence += Math.min(1, step / (this.setting.lastEdit + 2)) * (this.setting.lastEdit >= 0 ? 1 : 0.5) - 0.5;
    // Between equals, the fuller statement wins.
    return evidence + Math.min(0.49, lengthOf(said) / 1000);
  }
}

export const statementDrafts = (message: Message, setting: Setting): Draft[] =>
  new MessageReading(message, setting).drafts();
