// A pause is a span of time in the ledger, so that it outlives cursors and holds for later imports.
import { SETUPS } from '../hosts/setups.ts';
import { type Project, personId } from '../store/project.ts';
import { Store } from '../store/store.ts';
import { ifPossible, statOf } from '../store/system.ts';
import { transact } from '../store/transaction.ts';
import { keepOutEverywhere, listTurns } from './kept-out.ts';

/** Returns false if capture was already in that state. */
export function setPaused(project: Project, isPaused: boolean): boolean {
  const person = personId(project);
  // Another clone does not know of the span, and no hook may have seen these turns.
  if (!isPaused) keepOutEverywhere(turnsSince(project, new Store(project.memory).ledger.openPauses(person)));
  return transact(project.memory, (store) => {
    const open = store.ledger.openPauses(person);
    const wasPaused = open.length > 0;
    if (wasPaused === isPaused) return false;
    if (isPaused) store.record('paused', person);
    for (const at of open) store.record('resumed', person, at);
    store.saveLog();
    return true;
  });
}

function turnsSince({ root, worktree }: Project, times: readonly string[]): string[] {
  const since = Math.min(...times.map(Date.parse));
  // A file's time is coarser than the clock.
  const mayHaveGrown = (path: string): boolean => (statOf(path)?.mtimeMs ?? 0) >= since - 2000;
  return SETUPS.flatMap(({ host, pastTranscripts }) =>
    pastTranscripts([root, worktree])
      .filter(mayHaveGrown)
      .flatMap((path) => ifPossible(() => listTurns(host.name, path)) ?? [])
      .flatMap(({ id, at }) => (at >= since && at <= Date.now() ? id : [])),
  );
}
