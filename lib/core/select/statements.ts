// Decisions, causes, wrong turns and open work, as the agent stated them: each with the sentences that it needs.
import { type Cues, hasAny } from './cues.ts';
import type { Message } from './dialogue.ts';
import type { Draft } from './draft.ts';
import { endsInColon } from './paragraphs.ts';
import { firstWithin, isPadding, joinSentences, LABEL_LIMIT, lengthOf, type Sentence } from './sentences.ts';
import { refersBack } from './summary.ts';
import { cuesInPlace, evidenceFor, hintedAt, type Setting, saidOutright, type Verdict } from './verdicts.ts';

const STATEMENT_LIMIT = 480;
const CONTEXT_LIMIT = 200;
const SENTENCES_FOLLOWED = 8;
/** With less evidence, a guess cannot even add to another. */
const SOME_EVIDENCE = 3;

interface Judged extends Sentence {
  /** With those of its heading. */
  allCues: Cues;
  outright?: Verdict;
  /** Part of a statement that was made outright. */
  isTaken: boolean;
}

const isLabel = ({ passage, text }: Sentence): boolean =>
  passage.isTitle && !passage.marker && text.length < LABEL_LIMIT;

/** "Ruled out: it was flat" needs the sentence before it, and so does a hint that does not open its paragraph. */
function leadingUpTo(anchor: Judged, earlier: Judged | undefined, { section, kind }: Verdict): Judged[] {
  if (!earlier || earlier.isTaken || earlier.outright || earlier.text.length > CONTEXT_LIMIT) return [];
  if (kind === 'wrong-turn')
    return !anchor.opensPassage || refersBack(anchor) || anchor.text.length < 40 ? [earlier] : [];
  if (isPadding(earlier) || earlier.isQuestion || earlier.passage.part !== anchor.passage.part) return [];
  const standsAlone = anchor.outright !== undefined || section === 'pending' || anchor.opensPassage;
  return refersBack(anchor) || !standsAlone ? [earlier] : [];
}

/** "Rejected: …" belongs to the decision before it, and a cause to "Found it"; a second decision is its own. */
function beginsAnother({ outright, cues }: Judged, { section, kind }: Verdict, lengthSoFar: number): boolean {
  if (!outright) return false;
  if (section === 'decided') return outright.kind !== 'wrong-turn' && !cues.has('rejection');
  return kind !== 'cause' || outright.kind !== 'cause' || (cues.has('cause') && lengthSoFar >= 60);
}

/** The rest of the passage, the list that it leads up to, and a next paragraph that gives the reason or the fix. */
function withFollowing(anchor: Judged, rest: readonly Judged[], verdict: Verdict): Judged[] {
  const kept = [anchor];
  const own = anchor.passage;
  for (const next of rest) {
    const { passage, cues, allCues } = next;
    if (next.isQuestion || next.isTaken || cues.has('offer')) break;
    if (isPadding(next)) continue;
    if (beginsAnother(next, verdict, lengthOf(kept)) || (passage.part !== own.part && !allCues.has('remedy'))) break;
    const isInside =
      passage === kept.at(-1)?.passage || (passage.marker && (!own.marker || passage.heading !== own.heading));
    const isSibling = own.marker && passage.marker && verdict.kind !== 'cause' && !hasAny(cues, 'rejection');
    const explains =
      lengthOf(kept) < 160 ||
      hasAny(allCues, 'reason', 'remedy', 'rejection', 'diagnosis', 'trouble', 'obstacle', 'contrast', 'constraint');
    if (!isInside && (isSibling || verdict.section === 'pending' || !explains)) break;
    if (!cues.has('chore') || next.text.length > LABEL_LIMIT) kept.push(next);
  }
  return kept;
}

function statementAt(
  sentences: readonly Judged[],
  at: number,
  verdict: Verdict,
): { said: Judged[]; source: string } | undefined {
  const [anchor, ...rest] = sentences.slice(at, at + 1 + SENTENCES_FOLLOWED);
  if (!anchor) return undefined;
  const leadsOn = endsInColon(anchor.text);
  // The entries under "Next steps:" are the items, not that line.
  if (
    leadsOn &&
    anchor.outright &&
    verdict.kind !== 'cause' &&
    anchor.text.length <= LABEL_LIMIT + 1 &&
    rest[0]?.passage.marker
  )
    return undefined;
  const before = leadingUpTo(anchor, sentences[at - 1], verdict);
  const said = [...before, ...firstWithin(withFollowing(anchor, rest, verdict), STATEMENT_LIMIT - lengthOf(before))];
  const isBare = said.length === 1 && (leadsOn || anchor.text.length < (anchor.outright ? 6 : 30));
  return isBare ? undefined : { said, source: [...before, anchor].map(({ text }) => text).join(' ') };
}

/** Under "Root cause" or "Ruled out", the heading is part of what was said. */
function wordingOf(said: readonly Judged[], { section }: Verdict): string {
  const [first] = said;
  const isNamed =
    first &&
    section === 'encountered' &&
    first.allCues !== first.cues &&
    hasAny(first.headingCues, 'cause', 'ruledOut', 'diagnosis');
  return `${isNamed ? `${first.passage.heading}: ` : ''}${joinSentences(said)}`;
}

export function statementDrafts(message: Message, setting: Setting): Draft[] {
  const sentences = message.sentences
    .filter((sentence) => !isLabel(sentence))
    .map((sentence, at, all): Judged => {
      const allCues = cuesInPlace(sentence, all[at - 1]);
      return { ...sentence, allCues, outright: saidOutright(sentence, allCues, message.isClosing), isTaken: false };
    });
  const drafts: Draft[] = [];
  const add = (verdict: Verdict, anchor: Judged, at: number): void => {
    const { said, source } = statementAt(sentences, at, verdict) ?? {};
    if (!said) return;
    const evidence = anchor.outright ? undefined : evidenceFor(verdict, anchor.allCues, said, message, setting);
    if (evidence === undefined) for (const sentence of said) sentence.isTaken = true;
    if ((evidence ?? Infinity) < SOME_EVIDENCE || setting.isKnown(anchor.text)) return;
    drafts.push({ ...verdict, text: wordingOf(said, verdict), by: 'agent', source, step: message.step, evidence });
  };
  sentences.forEach((sentence, at) => {
    if (sentence.outright && !sentence.isTaken) add(sentence.outright, sentence, at);
  });
  sentences.forEach((sentence, at) => {
    if (sentence.outright || sentence.isTaken) return;
    for (const hint of hintedAt(sentence, sentence.allCues, message, setting)) add(hint, sentence, at);
  });
  return drafts;
}
