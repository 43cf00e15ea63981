// Turn → drafts, by rules alone.

import type { Item } from '../memory/item.ts';
import { LASTING_WEIGHT } from '../memory/value.ts';
import { cut } from '../text/cut.ts';
import { type Activity, activityOf } from './activity.ts';
import { choiceDrafts } from './choices.ts';
import { isForgetting } from './commands.ts';
import { cuesIn, hasAny, isOnly } from './cues.ts';
import { type Dialogue, readDialogue } from './dialogue.ts';
import { doneDraft } from './done.ts';
import type { Draft } from './draft.ts';
import { failingCheckDrafts, failureDrafts, mendingReplies, withEnvironmentTag } from './failures.ts';
import { strongest } from './guesses.ts';
import { describeOffer, offerIn } from './offers.ts';
import { recallOf } from './repeats.ts';
import { joinSentences, lengthOf } from './sentences.ts';
import { statementDrafts } from './statements.ts';
import { stepsOf, type Turn } from './turn.ts';

const SHORT_REPLY = 200;

/** These only move memory around; logging them would feed it back to itself. */
const OWN_COMMAND = /^[/$](?:carryover:)?(?:reload-memory|remember|recall|forget)\b|^\/carryover:init\b/;

function earnsNothing(turn: Turn, { closing }: Dialogue): boolean {
  if (stepsOf(turn, 'command').some(({ command }) => isForgetting(command))) return true;
  const didNothing = turn.steps.every(({ kind }) => kind === 'reply' || kind === 'halt' || kind === 'tool');
  if (OWN_COMMAND.test(turn.request)) return didNothing || turn.request.includes('forget');
  if (!didNothing || !isOnly(turn.request, 'filler', 'yes')) return false;
  const isAnswer = !isOnly(turn.request, 'filler') && /[?？]\s*$/.test(turn.previousReply);
  return (
    !isAnswer && lengthOf(closing) < 200 && !closing.some(({ cues }) => hasAny(cues, 'decision', 'cause', 'openWork'))
  );
}

/** An offer stays open only until the session's next turn, so it never enters long memory. */
function offerDrafts({ replies }: Dialogue): Draft[] {
  const last = replies.at(-1);
  const offer = last?.isClosing ? offerIn(last.sentences) : [];
  if (!last || !offer[0]) return [];
  const text = describeOffer(last.sentences, offer);
  return [{ section: 'pending', kind: 'offer', text, source: offer[0].text, by: 'agent', weight: 3, step: last.step }];
}

/** "Next: push it" is about the commit that the turn made. */
function namingCommit(draft: Draft, { commits }: Activity): Draft {
  const commit = commits.at(-1);
  if (!commit || draft.section !== 'pending' || !/\bpush/i.test(draft.text)) return draft;
  return {
    ...draft,
    text: `${draft.text} (Commit ${commit.sha.slice(0, 7)} ${cut(commit.subject, 70)}`.trimEnd().concat(')'),
  };
}

/** When the person calls a diagnosis wrong and the agent grants it, the next one corrects it, and says so. */
function asCorrection(draft: Draft, { request, replies }: Dialogue): Draft {
  if (draft.kind !== 'cause' || draft.by !== 'agent') return draft;
  const objection = request.find(({ cues, isQuestion }) => cues.has('correction') && !isQuestion);
  const isGranted = replies.some(({ sentences }) => sentences[0]?.cues.has('agreement'));
  if (!objection || !isGranted) return draft;
  const text = draft.text.includes(objection.text)
    ? draft.text
    : `${cut(joinSentences([objection]), 200)} ${draft.text}`;
  return { ...draft, text, weight: Math.max(draft.weight, LASTING_WEIGHT + 1) };
}

export interface Selection {
  done: Draft;
  drafts: Draft[];
  activity: Activity;
  dialogue: Dialogue;
}

export const draftsOf = (selection?: Selection): Draft[] => (selection ? [selection.done, ...selection.drafts] : []);

/** Undefined if the turn earns nothing. Sentences that only quote the `known` items are passed over. */
export function select(turn: Turn, root: string, known: readonly Item[] = []): Selection | undefined {
  const [activity, dialogue] = [activityOf(turn, root), readDialogue(turn)];
  if (earnsNothing(turn, dialogue)) return undefined;
  const isFact = ({ id, section, kind, ticked }: Item): boolean =>
    section !== 'done' && kind !== 'offer' && !ticked && !id.startsWith(turn.id);
  const isKnown = recallOf(known.filter(isFact));
  const hasComplaint = dialogue.request.some(({ cues }) =>
    hasAny(cues, 'trouble', 'obstacle', 'diagnosis', 'ruledOut'),
  );
  const setting = { hasComplaint, lastEdit: activity.lastEdit, mending: mendingReplies(turn, activity), isKnown };
  const stated = dialogue.replies.flatMap((reply) => statementDrafts(reply, setting));
  const closingFrom = dialogue.replies.find(({ isClosing }) => isClosing)?.step ?? Infinity;
  // A short reply is the turn's outcome, and a mere hint in it stays with the Done item.
  const isOutcome = ({ step, evidence, kind, weight }: Draft): boolean =>
    evidence !== undefined &&
    step >= closingFrom &&
    kind === 'cause' &&
    weight <= LASTING_WEIGHT &&
    lengthOf(dialogue.closing) < SHORT_REPLY;
  // `/create-issue` is finished once the issue is filed.
  const isFiledOnCommand = ({ section, text }: Draft): boolean =>
    section === 'pending' && /^[/$][a-z]/.test(turn.request) && cuesIn(text).has('filing');
  const said = strongest(
    [
      ...choiceDrafts(turn, dialogue, setting),
      ...stated.filter((draft) => !isOutcome(draft) && !isFiledOnCommand(draft)),
    ],
    closingFrom,
  );
  const observed = [...failureDrafts(activity), ...failingCheckDrafts(activity)];
  const done = doneDraft(turn, dialogue, activity, said, isKnown);
  const marked = [...said, ...offerDrafts(dialogue)].map((draft) =>
    namingCommit(withEnvironmentTag(asCorrection(draft, dialogue), activity), activity),
  );
  return { done, drafts: [...marked, ...observed], activity, dialogue };
}
