// What the agent may change by itself. Whatever it reads can talk it into a call, so a person's lines need a person.
import type { Hook } from '../../core/capture/capture.ts';
import { stepsOf, type Turn } from '../../core/diary/turn.ts';
import { type Fact, isPersons } from '../../core/facts/facts.ts';
import { TranscriptReader } from '../../core/hosts/transcript.ts';
import { readCursor } from '../../core/store/cursors.ts';
import { ifPossible, sleep } from '../../core/store/folder.ts';
import { personId } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { Problem } from '../../core/text/index.ts';
import type { Note } from './add.ts';
import { locateItem } from './items.ts';

/** A host may write a prompt to its transcript a moment after it has sent it. */
const TRANSCRIPT_LAG_MS = 400;

/** The last turn, and whether it is still running. Reading it teaches the redactor the secrets that its tools saw. */
function lastTurn({ host, event: { transcript: path = '' } }: Hook, store: Store): { turn?: Turn; isRunning: boolean } {
  const { position, lastTurns = [] } = readCursor(store.folder, path) ?? {};
  const reader = new TranscriptReader({ host, path, redact: store.redact, locate: () => undefined }, position);
  const turn = ifPossible(() => [...reader.turns()].at(-1));
  const wasStopped = !!turn && lastTurns.includes(turn.id) && !position?.isOpen;
  const wasWoken = turn?.steps.some(({ kind }, at) => kind === 'notice' && turn.steps[at - 1]?.kind === 'reply');
  return { turn, isRunning: !!turn && !wasStopped && !wasWoken };
}

/** Throws unless the agent may make this change, which ends the items with these ids. */
export function checkAgentsChange(hook: Hook, ids: readonly string[], { pin, isPersonal }: Partial<Note>): void {
  const { project, event } = hook;
  const store = new Store(project.memory);
  const refusal = (why: string): Problem => new Problem(`Nothing was changed: ${why}.`, 'Leave it to the user.');
  if (pin) throw refusal('only the user can pin');
  if (store.ledger.wasPaused(personId(project), Infinity)) throw refusal('the user has paused memory');
  if (!lastTurn(hook, store).isRunning) sleep(TRANSCRIPT_LAG_MS);
  const { turn, isRunning } = lastTurn(hook, store);
  const said = turn ? [turn.request, ...stepsOf(turn, 'remark').map(({ text }) => text)] : [];
  if (said.some((text) => text.includes('[private]'))) throw refusal('part of this turn is private');
  const isTyped = isRunning && turn?.request && !turn.isScripted && !event.isScripted && !event.agent;
  const needsPerson = isPersonal || ids.some((id) => isPersons(locateItem(project, id).item as Fact));
  if (needsPerson && !isTyped) throw refusal("the user's own lines change only in a turn that the user typed");
}
