// Whether a hook should start the curator's worker. It runs on every turn, so it reads little and loads nothing cold.
import type { Hook } from '../capture/hook.ts';
import { loginOf } from '../hosts/routing.ts';
import { LOCAL } from '../store/layout.ts';
import { loginFile, readQueue } from '../store/queue.ts';
import { ifPossible } from '../store/system.ts';
import { mayCallUnasked, readState } from './state.ts';

export const TURNS_PER_BATCH = 5;
/** A queue this long holds a batch, and need not be parsed. */
const PLENTY_BYTES = 16 * 1024;

/** `batch`: only once enough turns have gathered. `any`: as soon as one is waiting. */
export type Waiting = 'batch' | 'any';

/** At a start it also notes the session's login, which only its hooks can see. */
export function isWorkerWanted({ project, settings, host, event }: Hook, waiting: Waiting): boolean {
  const { memory, root } = project;
  const { transcript } = event;
  if (event.name === 'SessionStart' && transcript)
    ifPossible(() => memory.writeState(loginFile(transcript), loginOf(host.name, root, event)));
  const hasMod = process.env.CARRYOVER_MOD_SESSION === event.session && !settings['curator.command'];
  if (!settings['curator.enabled'] || hasMod) return false;
  const bytes = memory.stat(LOCAL.queue)?.size ?? 0;
  const hasBatch = (): boolean => readQueue(memory).filter(({ failures }) => !failures).length >= TURNS_PER_BATCH;
  const hasWork = waiting === 'any' ? bytes > 0 : bytes > PLENTY_BYTES || hasBatch();
  return hasWork && mayCallUnasked(readState(memory), settings['curator.dailyCalls']);
}
