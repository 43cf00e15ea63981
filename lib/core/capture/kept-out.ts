// Which turns must stay out of memory: those made while paused or with CARRYOVER=0, and those that were forgotten.
// Their ids are also kept in the person's own folder, since the host's transcripts outlive a clean and a clone.
import * as v from 'valibot';
import type { Turn } from '../diary/turn.ts';
import { formatEntries, Ledger, ledgerEntry } from '../format/ledger.ts';
import { hostNamed } from '../hosts/index.ts';
import { SETUPS } from '../hosts/setups.ts';
import { locatorFor, TranscriptReader, transcriptSize } from '../hosts/transcript.ts';
import { alreadyRedacted } from '../redact/redact.ts';
import type { Cursor } from '../store/cursors.ts';
import { Folder, ifPossible, OWNER_ONLY, personalFolder, realPath, statOf } from '../store/folder.ts';
import { type Project, personId } from '../store/project.ts';
import { Store } from '../store/store.ts';
import { type Transaction, transact } from '../store/transaction.ts';
import { shortHash } from '../text/index.ts';

type Run = Pick<Cursor, 'host' | 'path' | 'isOff'>;

const KEPT_OUT = 'kept-out.jsonl';
/** There while a transcript's latest run is off. It lists the turns from before that run. */
const offRunSchema = v.object({ earlier: v.array(v.string()) });

const ownFolder = (): Folder => new Folder(personalFolder('data'), OWNER_ONLY);
const offRunFile = (path: string): string => `off/${shortHash(realPath(path), 16)}.json`;
const readKeptOut = (): Ledger => new Ledger(ifPossible(() => ownFolder().read(KEPT_OUT)?.text) ?? '');

/** Keeps these turns out of any clone on this machine. */
export function keepOutEverywhere(turns: readonly string[], known = readKeptOut()): void {
  const entries = turns.filter((id) => !known.isSealed(id)).map((id) => ledgerEntry('skipped', id));
  known.add(entries);
  // The project's own ledger holds them too.
  if (entries.length > 0) ifPossible(() => ownFolder().appendLines(KEPT_OUT, formatEntries(entries)));
}

/** No text leaves here, so none is redacted. `isWanted` sees paths from `root`. */
export function listTurns(host: string, path: string, root = '', isWanted = (_turn: Turn) => true) {
  const source = { host: hostNamed(host), path, redact: alreadyRedacted, locate: locatorFor(root) };
  const listed: Pick<Turn, 'id' | 'at' | 'offset' | 'session'>[] = [];
  for (const turn of transcriptSize(path) ? new TranscriptReader(source).turns() : [])
    if (isWanted(turn)) listed.push({ id: turn.id, at: turn.at, offset: turn.offset, session: turn.session });
  return listed;
}

/**
 * A session may be resumed with CARRYOVER=0, or without it. The turns so far belong to the run before.
 * `hasBegun`: this run's start was missed, so it may have turns already. Doubtful ones then count as off.
 */
export function noteRun(project: Project, { host, path, isOff }: Run, cursor: Cursor | undefined, hasBegun: boolean) {
  const [folder, name] = [ownFolder(), offRunFile(path)];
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
  transact(project.memory, (store) => {
    for (const id of off) store.record('skipped', id);
    store.saveLog();
  });
  folder.remove(name);
}

/** Lets one transcript's turns through, in order. */
export class TurnFilter {
  /** The last two turns that it saw. The cursor keeps them, since a later reading starts after their prompts. */
  lastTurns: string[];
  private readonly person: string;
  private readonly isOff: (turn: string) => boolean;
  private readonly keptOut: Ledger;
  private readonly isLive: boolean;

  /** `isLive`: the turns have only just happened, so a pause holds for them whatever their clock says. */
  constructor(project: Project, { path, isOff, lastTurns = [] }: Cursor, isLive: boolean) {
    // In this order: `noteRun` writes the turns before it removes the run.
    const offRun = ownFolder().readState(offRunFile(path), offRunSchema);
    this.keptOut = readKeptOut();
    this.isOff = (turn) => (offRun ? !offRun.earlier.includes(turn) : isOff);
    this.person = personId(project);
    this.lastTurns = lastTurns;
    this.isLive = isLive;
  }

  /** A turn that stays out gets a tombstone. The turn after it loses the reply that it would take its meaning from. */
  admits(store: Transaction, turn: Turn): boolean {
    const { ledger } = store;
    const previous = this.lastTurns[this.lastTurns.includes(turn.id) ? this.lastTurns.indexOf(turn.id) - 1 : 1];
    if (!this.lastTurns.includes(turn.id)) this.lastTurns = [previous ?? '', turn.id];
    const isSealed = (id: string): boolean => ledger.isSealed(id) || this.keptOut.isSealed(id);
    const hasSealed = (): boolean => ledger.idsOf('skipped').size + ledger.idsOf('forgotten').size > 0;
    if (previous ? isSealed(previous) : hasSealed()) turn.previousReply = alreadyRedacted('');
    turn.previous = previous || undefined;

    const isPaused = (this.isLive && ledger.wasPaused(this.person, Infinity)) || ledger.wasPaused(this.person, turn.at);
    if (!isPaused && !this.isOff(turn.id) && !isSealed(turn.id)) return true;
    if (!ledger.isSealed(turn.id)) store.record('skipped', turn.id);
    keepOutEverywhere([turn.id], this.keptOut);
    return false;
  }
}

/** Those that `import` would find. */
export const pastTranscripts = ({ root, worktree }: Project): { host: string; path: string }[] =>
  SETUPS.flatMap((setup) => setup.pastTranscripts([root, worktree]).map((path) => ({ host: setup.host.name, path })));

/** A pause is a span in the ledger, so it outlives cursors and holds for imports. Returns false if nothing changed. */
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
