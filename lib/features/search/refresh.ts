// Bringing the index up to date. Days are read again from the first that changed.
import { LOCAL } from '../../core/store/layout.ts';
import { Memory } from '../../core/store/memory.ts';
import type { Project } from '../../core/store/project.ts';
import { transact } from '../../core/store/transaction.ts';
import { hash32 } from '../../core/text/hash.ts';
import { errorCode, Problem } from '../../core/text/problem.ts';
import { dayText, dayVersion, listedDates } from './day-files.ts';
import type { IndexedDay } from './day-table.ts';
import { entriesOf, isSearched, shapeOf } from './entries.ts';
import { encodeIndex, INDEX_FILE, type IndexContent, withIndex } from './index-file.ts';
import { beginningOf, partsOf, SHORTEST_BEGINNING, termsOf, WORD } from './terms.ts';

const ATTEMPTS = 3;
/** The version of a day that could not be read, so that every search tries it again. */
const UNREAD = 0;

/** Search works without an index, so one that cannot be written is no failure. */
export async function refreshIndex({ memory: folder }: Project): Promise<void> {
  let content = withIndex(folder, (index) => index.content());
  const before = new Memory(folder);
  if (content?.days.length === listedDates(before).length && isCurrent(content, before)) return;
  try {
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const fresh = updated(content, new Memory(folder));
      if (folder.list('').length === 0) return;
      const bytes = encodeIndex(fresh);
      // Forgetting changes a day under the same lock, so its text cannot come back through an index begun before.
      const isSettled = transact(folder, (store) => {
        if (folder.stat(LOCAL.forgetting)) return true;
        if (!isCurrent(fresh, store)) return false;
        folder.write(INDEX_FILE, bytes);
        return true;
      });
      if (isSettled) return;
      content = fresh;
    }
  } catch (error) {
    if (!(error instanceof Problem) && !errorCode(error)) throw error;
  }
}

const isCurrent = ({ days }: IndexContent, store: Memory): boolean =>
  days.every(({ date, version }) => version === UNREAD || version === dayVersion(store, date));

function updated(old: IndexContent | undefined, store: Memory): IndexContent {
  const builder = new IndexBuilder();
  const days = listedDates(store).map((date) => ({ date, version: dayVersion(store, date) }));
  const changed = days.findIndex(
    ({ date, version }, at) => old?.days[at]?.date !== date || old.days[at].version !== version,
  );
  const kept = changed < 0 ? days.length : changed;
  if (old) builder.keep(old, kept);
  for (const { date, version } of days.slice(kept)) {
    const text = dayText(store, date);
    builder.add(date, text === undefined ? UNREAD : version, text ?? '');
  }
  return builder.content();
}

/** The postings that one word adds to. */
interface Lists {
  terms: number[][];
  beginnings: number[][];
  lastEntry: number;
}

class IndexBuilder {
  readonly days: IndexedDay[] = [];
  private readonly shapes: number[] = [];
  private readonly postings = new Map<number, number[]>();
  /** Spares stemming and hashing a word more than once. */
  private readonly listsByWord = new Map<string, Lists>();

  /** Takes over the first days. */
  keep({ days, shapes, postings }: IndexContent, count: number): void {
    for (const day of days.slice(0, count)) this.days.push(day);
    const end = this.days.reduce((sum, { entries }) => sum + entries, 0);
    for (let entry = 0; entry < end; entry++) this.shapes.push(shapes[entry] as number);
    for (const [hash, holders] of postings) {
      const list = this.listFor(hash);
      for (let at = 0; at < holders.length && (holders[at] as number) < end; at++) list.push(holders[at] as number);
    }
  }

  add(date: string, version: number, text: string): void {
    const entries = entriesOf(text);
    const words = new RegExp(WORD, 'g');
    const first = this.shapes.length;
    this.days.push({ date, version, entries: entries.length });
    for (const entry of entries) {
      const number = this.shapes.push(shapeOf(text, entry)) - 1;
      words.lastIndex = entry.start;
      for (let word = words.exec(text); word && word.index < entry.end; word = words.exec(text)) {
        if (!isSearched(text, entry, word.index)) continue;
        const lists = this.listsFor(word[0]);
        if (lists.lastEntry === number) continue;
        for (const list of lists.terms) if (list[list.length - 1] !== number) list.push(number);
        // A word's beginning only has to name the day, which is then scanned.
        if (lists.lastEntry < first)
          for (const list of lists.beginnings) if ((list.at(-1) ?? -1) < first) list.push(number);
        lists.lastEntry = number;
      }
    }
  }

  content(): IndexContent {
    const postings = new Map([...this.postings].filter(([, holders]) => holders.length > 0));
    return { days: this.days, shapes: this.shapes, postings };
  }

  private listsFor(word: string): Lists {
    let lists = this.listsByWord.get(word);
    if (!lists) {
      const listFor = (term: string): number[] => this.listFor(hash32(term));
      const beginnings = partsOf(word).flatMap((part) => (part.length < SHORTEST_BEGINNING ? [] : beginningOf(part)));
      lists = { terms: termsOf(word).map(listFor), beginnings: beginnings.map(listFor), lastEntry: -1 };
      this.listsByWord.set(word, lists);
    }
    return lists;
  }

  private listFor(hash: number): number[] {
    const list = this.postings.get(hash) ?? [];
    this.postings.set(hash, list);
    return list;
  }
}
