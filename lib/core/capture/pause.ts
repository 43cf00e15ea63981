// A pause is a span of time in the ledger, so that it outlives cursors and holds for later imports.
import { type Project, personId } from '../store/project.ts';
import { transact } from '../store/transaction.ts';

/** Returns false if capture was already in that state. */
export function setPaused(project: Project, isPaused: boolean): boolean {
  const person = personId(project);
  return transact(project.memory, (store) => {
    if (store.ledger.wasPaused(person, Infinity) === isPaused) return false;
    const ended = new Set(store.ledger.entries('resumed').flatMap(({ id, to }) => (id === person && to) || []));
    const open = store.ledger.entries('paused').filter(({ id, at }) => id === person && !ended.has(at));
    if (isPaused) store.record('paused', person);
    for (const { at } of open) store.record('resumed', person, at);
    store.saveLog();
    return true;
  });
}
