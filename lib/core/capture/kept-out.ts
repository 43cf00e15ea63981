// Which turns must stay out of memory: those made while paused or with CARRYOVER=0, and those that were forgotten.
// Their ids are also kept in the person's own folder, since the host's transcripts outlive a clean and a clone.
import * as v from 'valibot';
import type { Turn } from '#diary';
import { Ledger, ledgerEntry } from '#format';
import { listTurns, pastTranscripts } from '#hosts';
import { type Cursor, type Project, personalData, type Store, type Transaction } from '#store';
import { modifiedAt, realPath } from '#system';
import { alreadyRedacted, formatJsonLines, ifPossible, shortHash } from '#text';

type Run = Pick<Cursor, 'host' | 'path' | 'isOff'>;

const KEPT_OUT = 'kept-out.jsonl';
/** There while a transcript's latest run is off. It lists the turns from before that run. */
const offRunSchema = v.object({ earlier: v.array(v.string()) });

const offRunFile = (path: string): string => `off/${shortHash(realPath(path), 16)}.json`;
const readKeptOut = (): Ledger => new Ledger(ifPossible(() => personalData().read(KEPT_OUT)?.text) ?? '');

export function keepOutEverywhere(turns: readonly string[], known = readKeptOut()): void {
  const entries = turns.filter((id) => !known.isSealed(id)).map((id) => ledgerEntry('skipped', id));
  for (const entry of entries) known.add(entry);
  // The project's own ledger holds them too.
  if (entries.length > 0) ifPossible(() => personalData().appendLines(KEPT_OUT, formatJsonLines(entries)));
}

/**
 * A session may be resumed with CARRYOVER=0, or without it. The turns so far belong to the run before.
 * `hasBegun`: this run's start was missed, so it may have turns already. Doubtful ones then count as off.
 */
export function noteRun(project: Project, { host, path, isOff }: Run, cursor: Cursor | undefined, hasBegun: boolean) {
  const [folder, name] = [personalData(), offRunFile(path)];
  const offRun = folder.readState(name, offRunSchema);
  if (isOff === (offRun !== undefined || cursor?.isOff === true)) return;
  const turns = listTurns(host, path);
  const all = turns.map(({ id }) => id);
  const readTo = cursor?.position.end ? cursor.position.lastTurn : -1;
  const read = turns.flatMap(({ id, offset }) => (offset <= readTo ? id : []));
  if (isOff) return ifPossible(() => folder.writeState(name, { earlier: hasBegun ? read : all }));
  const earlier = new Set(offRun?.earlier ?? read);
  const off = (hasBegun ? all.slice(0, -1) : all).filter((id) => !earlier.has(id));
  keepOutEverywhere(off);
  project.memory.transact((store) => store.seal('skipped', off));
  folder.remove(name);
}

/**
 * Lets one transcript's turns through. One that stays out gets a tombstone, and the turn after it loses the
 * reply that it would take its meaning from. `isLive`: they have only just happened, whatever their clock says.
 */
export function turnFilter({ personId }: Project, store: Transaction, cursor: Cursor, isLive: boolean) {
  // In this order: `noteRun` writes the turns before it removes the run.
  const offRun = personalData().readState(offRunFile(cursor.path), offRunSchema);
  const [keptOut, { ledger }] = [readKeptOut(), store];
  const isSealed = (id: string): boolean => ledger.isSealed(id) || keptOut.isSealed(id);
  const hasSealed = (): boolean => ledger.byId('skipped').size + ledger.byId('forgotten').size > 0;
  return (turn: Turn): boolean => {
    if (turn.previous ? isSealed(turn.previous) : hasSealed()) turn.previousReply = alreadyRedacted('');
    const isOff = offRun ? !offRun.earlier.includes(turn.id) : cursor.isOff;
    const isPaused = (isLive && ledger.isPaused(personId)) || ledger.isPaused(personId, turn.at);
    if (!isPaused && !isOff && !isSealed(turn.id)) return true;
    if (!ledger.isSealed(turn.id)) store.record('skipped', turn.id);
    keepOutEverywhere([turn.id], keptOut);
    return false;
  };
}

/** A pause is a span in the ledger, so it outlives cursors and holds for imports. Returns false if nothing changed. */
export function setPaused(project: Project, isPaused: boolean): boolean {
  const { personId: person, memory } = project;
  const openIn = ({ ledger }: Store) => ledger.pausesOf(person).flatMap(({ from, to }) => (to ? [] : from));
  // Another clone does not know of the span, and no hook may have seen these turns.
  if (!isPaused) keepOutEverywhere(turnsSince(project, Math.min(...openIn(memory.open()).map(Date.parse))));
  return project.memory.transact((store) => {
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
  pastTranscripts(project.root, project.worktree)
    .filter(({ path }) => modifiedAt(path) >= since - 2000)
    .flatMap(({ host, path }) => ifPossible(() => listTurns(host, path)) ?? [])
    .flatMap(({ id, at }) => (at >= since && at <= Date.now() ? id : []));
