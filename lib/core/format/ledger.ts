// Ids and times, never text: what must stay out of memory, whatever is replayed, rebuilt or merged.
import * as v from 'valibot';
import { formatJsonLines, parseAs } from '#text';

/** docs/format.md says what each means. */
export type Operation = 'forgotten' | 'deleted' | 'replaced' | 'skipped' | 'redated' | 'paused' | 'resumed' | 'pruned';

const token = v.pipe(v.string(), v.regex(/^[\w.:+-]{1,64}$/));
const entrySchema = v.object({ op: token, id: token, at: token, to: v.optional(token) });

export type LedgerEntry = v.InferOutput<typeof entrySchema>;

export const ledgerEntry = (op: Operation, id: string, to?: string) => ({ op, id, at: new Date().toISOString(), to });

export const parseEntries = (text: string) => text.split('\n').flatMap((line) => parseAs(entrySchema, line) ?? []);

/** Parses only the lines of the operations that are asked for: a hook needs few of them. */
export class Ledger {
  private readonly parsed = new Map<string, LedgerEntry[]>();
  private readonly ids = new Map<string, Set<string>>();

  constructor(private text: string) {}

  entries(op: Operation): LedgerEntry[] {
    const entries = this.parsed.get(op) ?? parseEntries(this.matches(op, `^.*"op": ?"${op}".*`).join('\n'));
    this.parsed.set(op, entries);
    return entries;
  }

  find(op: Operation, id: string): LedgerEntry | undefined {
    return this.has(op, id) ? this.entries(op).findLast((entry) => entry.id === id) : undefined;
  }

  has(op: Operation, id: string): boolean {
    return this.idsOf(op).has(id);
  }

  /** Without parsing, since one `forget` can leave thousands of entries and every hook asks about them. */
  idsOf(op: Operation): ReadonlySet<string> {
    const pattern = `(?<="op": ?"${op}", ?"id": ?")[^"\\n]+(?=", ?"at".*\\})`;
    const ids = this.ids.get(op) ?? new Set(this.matches(op, pattern));
    this.ids.set(op, ids);
    return ids;
  }

  add(entries: readonly LedgerEntry[]): void {
    this.text += `\n${formatJsonLines(entries)}`;
    for (const entry of entries) {
      this.parsed.get(entry.op)?.push(entry);
      this.ids.get(entry.op)?.add(entry.id);
    }
  }

  /** A turn that lost an item to `forget`, or was made while paused, is never read again. */
  isSealed(turn: string): boolean {
    return this.has('forgotten', turn) || this.has('skipped', turn);
  }

  /** This person's pauses, each with its end if it has one. Merged ledgers can hold several that have not ended. */
  pausesOf(person: string): { from: string; to?: string }[] {
    const own = (op: Operation): LedgerEntry[] => this.entries(op).filter(({ id }) => id === person);
    return own('paused').map(({ at }) => ({ from: at, to: own('resumed').find(({ to }) => to === at)?.at }));
  }

  /** Without `at`, it asks about now, whatever the clock has done. */
  isPaused(person: string, at = Infinity): boolean {
    return this.pausesOf(person).some(({ from, to }) => at >= Date.parse(from) && (!to || at < Date.parse(to)));
  }

  /** Days before this one were pruned; empty if none was. */
  get prunedBefore(): string {
    return [...this.idsOf('pruned')].sort().at(-1) ?? '';
  }

  private matches(op: Operation, pattern: string): string[] {
    return (this.text.includes(`"${op}"`) && this.text.match(new RegExp(pattern, 'gm'))) || [];
  }
}
