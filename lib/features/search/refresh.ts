// Bringing the index up to date. Only the days that changed are read again.
import { LOCAL } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { errorCode, Problem } from '../../core/text/problem.ts';
import { Memory } from '../../old/store/memory.ts';
import { transact } from '../../old/store/transaction.ts';
import { DayText, dayVersion, listedDates } from './day-text.ts';
import { encodeIndex, INDEX_FILE, type Lists, withIndex } from './index-file.ts';
import { DAY_LISTS, dateToNumber, keyOf, numberToDate, searchedText, tagsOf, withoutDays } from './postings.ts';
import { fold, namesIn, nameTerm, termsOf, wordsOf } from './terms.ts';

const ATTEMPTS = 3;
/** The version of a day that could not be read. No file has it, so every search tries the day again. */
const UNREAD = 2;

/** Search works without an index, so one that cannot be written is no failure. */
export async function refreshIndex({ memory: folder }: Project): Promise<void> {
  const stored = withIndex(folder, (index) => index.allLists());
  const lists: Lists = stored ?? new Map();
  try {
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const hasChanged = update(lists, new Memory(folder));
      if ((stored && !hasChanged && attempt === 1) || folder.list('').length === 0) return;
      const bytes = encodeIndex(lists);
      // Forgetting changes a day under the same lock, so its text cannot come back through an index begun before.
      const isFinished = transact(folder, (store) => {
        if (folder.stat(LOCAL.forgetting)) return true;
        if (!isCurrent(lists, store)) return false;
        folder.write(INDEX_FILE, bytes);
        return true;
      });
      if (isFinished) return;
    }
  } catch (error) {
    if (!(error instanceof Problem) && !errorCode(error)) throw error;
  }
}

const listIn = (lists: Lists, key: number): number[] => Array.from(lists.get(key) ?? []);

function isCurrent(lists: Lists, store: Memory): boolean {
  const dates = listIn(lists, DAY_LISTS.dates).map(numberToDate);
  return listIn(lists, DAY_LISTS.versions).every(
    (version, day) => version === UNREAD || version === dayVersion(store, dates[day] as string),
  );
}

/** Returns whether any day had changed. A day that is gone keeps its position, with no postings. */
function update(lists: Lists, store: Memory): boolean {
  const dates = [...new Set([...listIn(lists, DAY_LISTS.dates).map(numberToDate), ...listedDates(store)])];
  const [versions, counts] = [listIn(lists, DAY_LISTS.versions), listIn(lists, DAY_LISTS.counts)];
  const changed = new Set<number>();
  const added = new Map<number, number[]>();
  const keysByWord = new Map<string, number[]>();
  for (const [day, date] of dates.entries()) {
    const version = dayVersion(store, date);
    if (version === versions[day]) continue;
    const text = new DayText(store, date);
    changed.add(day);
    versions[day] = text.isUnreadable ? UNREAD : version;
    counts[day] = text.count;
    for (const item of text.items()) {
      const posting = text.postingOf(item, day);
      const keys = keysOfText(searchedText(item), keysByWord);
      for (const tag of tagsOf(item)) keys.add(keyOf(tag));
      for (const key of keys) added.get(key)?.push(...posting) ?? added.set(key, [...posting]);
    }
  }
  if (changed.size === 0) return false;

  for (const key of Object.values(DAY_LISTS)) lists.delete(key);
  for (const key of new Set([...lists.keys(), ...added.keys()])) {
    const postings = withoutDays(lists.get(key) ?? [], changed).concat(added.get(key) ?? []);
    lists.set(key, Int32Array.from(postings));
  }
  lists.set(DAY_LISTS.dates, dates.map(dateToNumber)).set(DAY_LISTS.versions, versions).set(DAY_LISTS.counts, counts);
  return true;
}

/** `keysByWord` spares stemming a word more than once. */
function keysOfText(text: string, keysByWord: Map<string, number[]>): Set<number> {
  const keys = new Set(namesIn(text).map((name) => keyOf(nameTerm(name))));
  for (const word of wordsOf(fold(text))) {
    if (!keysByWord.has(word)) keysByWord.set(word, termsOf(word).map(keyOf));
    for (const key of keysByWord.get(word) ?? []) keys.add(key);
  }
  return keys;
}
