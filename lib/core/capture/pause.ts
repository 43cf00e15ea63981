// A pause is a span of time in the ledger, so that it outlives cursors and holds for later imports.
import { SETUPS } from '../hosts/setups.ts';
import { ifPossible, statOf } from '../store/folder.ts';
import { type Project, personId } from '../store/project.ts';
import { Store } from '../store/store.ts';
import { transact } from '../store/transaction.ts';
import { keepOutEverywhere, listTurns } from './kept-out.ts';

/** Those that `import` would find. */
export const pastTranscripts = ({ root, worktree }: Project): { host: string; path: string }[] =>
  SETUPS.flatMap((setup) => setup.pastTranscripts([root, worktree]).map((path) => ({ host: setup.host.name, path })));

/** Returns false if capture was already in that state. */
export function setPaused(project: Project, isPaused: boolean): boolean {
  const person = personId(project);
  const openIn = ({ ledger }: Store) => ledger.pausesOf(person).flatMap(({ from, to }) => (to ? [] : from));
  // Another clone does not know of the span, and no hook may have seen these turns.
  if (!isPaused) keepOutEverywhere(turnsSince(project, Math.min(...openIn(new Store(project.memory)).map(Date.parse))));
  return transact(project.memory, (store) => {
    const open = openIn(store);
    if (open.length > 0 === isPaused) return false;
    if (isPaused) store.record('paused', person);
    for (const at of open) store.record('resumed', person, at);
    store.saveLog();
    return true;
  });
}

/** A file's time is coarser than the clock. */
const turnsSince = (project: Project, since: number): string[] =>
  pastTranscripts(project)
    .filter(({ path }) => (statOf(path)?.mtimeMs ?? 0) >= since - 2000)
    .flatMap(({ host, path }) => ifPossible(() => listTurns(host, path)) ?? [])
    .flatMap(({ id, at }) => (at >= since && at <= Date.now() ? id : []));
