// Ids and times, never text: what must stay out of memory, whatever is replayed, rebuilt or merged.
import * as z from 'zod/mini';

/** docs/format.md says what each means. */
export type Operation = 'forgotten' | 'deleted' | 'replaced' | 'skipped' | 'redated' | 'paused' | 'resumed' | 'pruned';

const token = z.string().check(z.regex(/^[\w.:+-]{1,64}$/));
const entrySchema = z.object({ op: token, id: token, at: token, to: z.optional(token) });

export type LedgerEntry = z.infer<typeof entrySchema>;

export const ledgerEntry = (op: Operation, id: string, to?: string): LedgerEntry => ({
  op,
  id,
  at: new Date().toISOString(),
  to,
});

export const formatEntries = (entries: readonly LedgerEntry[]): string =>
  entries.map(({ op, id, at, to }) => `${JSON.stringify({ op, id, at, to })}\n`).join('');

/** Lines that are torn or foreign are passed over. */
export function parseEntries(text: string): LedgerEntry[] {
  return text.split('\n').flatMap((line) => {
    try {
      return line ? [entrySchema.parse(JSON.parse(line))] : [];
    } catch {
      return [];
    }
  });
}

/** Parses only the lines of the operations that are asked for: a hook needs few of them. */
export class Ledger {
  private text: string;
  private readonly parsed = new Map<Operation, LedgerEntry[]>();
  private readonly byId = new Map<Operation, Map<string, LedgerEntry>>();
  private readonly ids = new Map<Operation, Set<string>>();

  constructor(text: string) {
    this.text = text;
  }

  entries(op: Operation): LedgerEntry[] {
    const known = this.parsed.get(op);
    if (known) return known;
    const lines: string[] = [];
    for (let at = this.text.indexOf(`"${op}"`); at >= 0; ) {
      const end = this.text.indexOf('\n', at) + 1 || this.text.length;
      lines.push(this.text.slice(this.text.lastIndexOf('\n', at) + 1, end));
      at = this.text.indexOf(`"${op}"`, end);
    }
    const entries = parseEntries(lines.join('')).filter((entry) => entry.op === op);
    this.parsed.set(op, entries);
    return entries;
  }

  find(op: Operation, id: string): LedgerEntry | undefined {
    if (!this.byId.has(op)) this.byId.set(op, new Map(this.entries(op).map((entry) => [entry.id, entry])));
    return this.byId.get(op)?.get(id);
  }

  has(op: Operation, id: string): boolean {
    return this.idsOf(op).has(id);
  }

  /** Without parsing, since one `forget` can leave thousands of entries and every hook asks about them. */
  idsOf(op: Operation): ReadonlySet<string> {
    let ids = this.ids.get(op);
    if (!ids) {
      const pattern = `(?<="op": ?"${op}", ?"id": ?")[^"\\n]+(?=", ?"at".*\\})`;
      ids = new Set(this.text.includes(`"${op}"`) ? this.text.match(new RegExp(pattern, 'g')) : []);
      this.ids.set(op, ids);
    }
    return ids;
  }

  add(entries: readonly LedgerEntry[]): void {
    this.text += `\n${formatEntries(entries)}`;
    for (const entry of entries) {
      this.parsed.get(entry.op as Operation)?.push(entry);
      this.byId.get(entry.op as Operation)?.set(entry.id, entry);
      this.ids.get(entry.op as Operation)?.add(entry.id);
    }
  }

  /** A turn that lost an item to `forget`, or was made while paused, is never read again. */
  isSealed(turn: string): boolean {
    return this.has('forgotten', turn) || this.has('skipped', turn);
  }

  /** Whether this person had capture paused at that moment. Infinity asks about now, whatever the clock has done. */
  wasPaused(person: string, at: number): boolean {
    const own = (op: Operation): LedgerEntry[] => this.entries(op).filter(({ id }) => id === person);
    const resumes = own('resumed');
    return own('paused').some((pause) => {
      const resume = resumes.find(({ to }) => to === pause.at);
      return at >= Date.parse(pause.at) && (!resume || at < Date.parse(resume.at));
    });
  }

  /** When each of this person's pauses began that has not ended. Merged ledgers can hold several. */
  openPauses(person: string): string[] {
    const ended = this.entries('resumed').flatMap(({ id, to }) => (id === person && to) || []);
    return this.entries('paused').flatMap(({ id, at }) => (id === person && !ended.includes(at) ? at : []));
  }

  /** Days before this one were pruned; empty if none was. */
  get prunedBefore(): string {
    return (
      this.entries('pruned')
        .map(({ id }) => id)
        .sort()
        .at(-1) ?? ''
    );
  }
}
