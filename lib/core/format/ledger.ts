// Ids and times, never text: what must stay out of memory, whatever is replayed, rebuilt or merged.
import { groupBy } from '#text';

/** docs/format.md says what each means. */
export type Operation = 'forgotten' | 'deleted' | 'replaced' | 'skipped' | 'redated' | 'paused' | 'resumed' | 'pruned';

export type LedgerEntry = { op: string; id: string; at: string; to?: string };

const TOKEN = String.raw`[\w.:+-]{1,64}`;
/** A person may have typed any id into a line's comment. Only tokens travel through sync. */
const ANY_ID = String.raw`[^"\n]+`;

export const ledgerEntry = (op: Operation, id: string, to?: string) => ({ op, id, at: new Date().toISOString(), to });

/** By a pattern, since there may be thousands and every hook asks. Torn or foreign lines are passed over. */
export function parseEntries(text: string, ops = '[\\w-]{1,64}', ids = TOKEN): LedgerEntry[] {
  const pattern = `"op": ?"(${ops})", ?"id": ?"(${ids})", ?"at": ?"(${TOKEN})"(?:, ?"to": ?"(${TOKEN})")?.*\\}`;
  return [...text.matchAll(new RegExp(pattern, 'g'))].map(([, op = '', id = '', at = '', to]) => ({ op, id, at, to }));
}

export class Ledger {
  private readonly loaded: Record<string, Map<string, LedgerEntry[]>> = Object.create(null);

  constructor(private readonly text: string) {}

  byId(op: Operation): Map<string, LedgerEntry[]> {
    this.loaded[op] ??= groupBy(
      this.text.includes(`"${op}"`) ? parseEntries(this.text, op, ANY_ID) : [],
      (it) => it.id,
    );
    return this.loaded[op];
  }

  find(op: Operation, id: string): LedgerEntry | undefined {
    return this.byId(op).get(id)?.at(-1);
  }

  has(op: Operation, id: string): boolean {
    return this.byId(op).has(id);
  }

  add(entry: LedgerEntry): void {
    const byId = this.byId(entry.op as Operation);
    byId.set(entry.id, [...(byId.get(entry.id) ?? []), entry]);
  }

  /** A turn that lost an item to `forget`, or was made while paused, is never read again. */
  isSealed(turn: string): boolean {
    return this.has('forgotten', turn) || this.has('skipped', turn);
  }

  /** This person's pauses, each with its end if it has one. Merged ledgers can hold several that have not ended. */
  pausesOf(person: string): { from: string; to?: string }[] {
    const own = (op: Operation): LedgerEntry[] => this.byId(op).get(person) ?? [];
    return own('paused').map(({ at }) => ({ from: at, to: own('resumed').find(({ to }) => to === at)?.at }));
  }

  /** Without `at`, it asks about now, whatever the clock has done. */
  isPaused(person: string, at = Infinity): boolean {
    return this.pausesOf(person).some(({ from, to }) => at >= Date.parse(from) && (!to || at < Date.parse(to)));
  }

  /** Days before this one were pruned; empty if none was. */
  get prunedBefore(): string {
    return [...this.byId('pruned').keys()].sort().at(-1) ?? '';
  }
}
