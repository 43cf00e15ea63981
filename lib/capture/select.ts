// Turn → drafts, by rules alone.
import { coverage, wordSet } from '../text/words.ts';
import { type Activity, failingCheckDrafts, failureDrafts, taskChanges } from './activity.ts';
import { choiceDrafts } from './choices.ts';
import { isForgetting } from './commands.ts';
import { isOnly } from './cues.ts';
import { doneDraft } from './done.ts';
import type { Draft } from './draft.ts';
import { statementDrafts } from './statements.ts';
import { closingText, stepsOf, type Turn } from './turn.ts';

const STATEMENTS_KEPT = 16;

/** These only move memory around; logging them would feed it back to itself. */
const OWN_COMMAND = /^[/$](?:carryover:)?(?:reload-memory|remember|recall|forget)\b|^\/carryover:init\b/;

export const isOwnCommand = (request: string): boolean => OWN_COMMAND.test(request);

export function earnsNothing(turn: Turn): boolean {
  if (stepsOf(turn, 'command').some(({ command }) => isForgetting(command))) return true;
  const didNothing = turn.steps.every(({ kind }) => kind === 'reply' || kind === 'halt' || kind === 'tool');
  if (isOwnCommand(turn.request)) return didNothing || turn.request.includes('forget');
  return (
    didNothing &&
    isOnly(turn.request, 'filler', 'yes') &&
    closingText(turn).length < (isOnly(turn.request, 'filler') ? 200 : 25)
  );
}

/** A fact that was said in mid-turn and again in closing is kept once. */
function withoutRepeats(drafts: readonly Draft[]): Draft[] {
  const kept: { draft: Draft; words: Set<string> }[] = [];
  for (const draft of drafts) {
    const words = wordSet(draft.text);
    if (!kept.some((other) => other.draft.section === draft.section && coverage(words, other.words) === 1))
      kept.push({ draft, words });
  }
  return kept.map(({ draft }) => draft);
}

/** The Done draft comes first. */
export function select(turn: Turn, activity: Activity): Draft[] {
  if (earnsNothing(turn)) return [];
  const statements = statementDrafts(turn)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, STATEMENTS_KEPT);
  const said = withoutRepeats([...choiceDrafts(turn), ...statements.sort((a, b) => a.step - b.step)]);
  const observed = [...failureDrafts(activity), ...failingCheckDrafts(activity), ...taskChanges(turn).open];
  return [doneDraft(turn, activity, said), ...said, ...observed];
}
