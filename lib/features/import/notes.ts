// Brings a file of notes into the diary. An id comes from the words, so a note is known again in any file.
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, parse, sep } from 'node:path';
import { splitOpening } from '../../core/diary/exchange.ts';
import { BODY_LIMIT, DROPPED, entryId, type Item, passageId, turnId, turnOf } from '../../core/format/item.ts';
import { withoutForgotten } from '../../core/format/passages.ts';
import { FILE_LIMIT } from '../../core/store/folder.ts';
import { askGit } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { realPath } from '../../core/store/system.ts';
import { type Transaction, transact } from '../../core/store/transaction.ts';
import { count, cut, oneLine } from '../../core/text/cut.ts';
import { decode } from '../../core/text/encoding.ts';
import { Problem } from '../../core/text/problem.ts';
import { addDays, stampOf } from '../../core/text/time.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { isGeneratedView } from '../report/markdown.ts';
import { type NoteRecord, readRecords } from './records.ts';

const OPEN_DAYS = 30;
/** More than anyone writes by hand, and few enough that hooks are not kept waiting for the lock. */
const MOST_RECORDS = 10_000;
/** Whole lines if possible, then whole words, then whole characters. */
const PIECE = new RegExp(['(?:\\n|$)', '\\s', ''].map((end) => `[^]{1,${BODY_LIMIT / 2}}${end}`).join('|'), 'gu');
const WITHDRAWN = /^(?:.* — )?~~[^~]+~~(?: *\(.*\))?\W*$|^\W{0,12}status\W+(?:superseded|rejected|deprecated)/im;

/** A secret's fingerprint differs from clone to clone, and a box within a record may have been ticked since. */
const keyOf = (text: string): string =>
  normalizeWords(text.normalize().replace(/(\[secret:[\w-]+)#\w+|\[x\]/gi, '$1')) || text;
/** An editor may have wrapped the opening sentence. */
const unwrapped = (text: string): string => text.replace(/^.+(?:\n *[a-z]+ .*)+/, oneLine);
/** Work may be done again on another day; anything else is said once. */
const turnFor = (text: string, doneOn = ''): string => turnId(`notes ${doneOn} ${keyOf(text)}`);

export function importNotes(project: Project, path: string): { items: number; skipped: string[]; remarks: string[] } {
  const file = statSync(path).size > FILE_LIMIT ? undefined : decode(readFileSync(path));
  if (!file || file.isLossy || file.text.includes('\0'))
    throw new Problem(`${path} is not text in UTF-8, or is over 16 MB.`, 'Save it as UTF-8, or split it.');
  if (isGeneratedView(file.text) || realPath(path).startsWith(project.memory.root + sep))
    return { items: 0, skipped: [], remarks: ['Carryover wrote it, from what is in memory already.'] };
  const { redact, ledger } = new Store(project.memory);
  const records = readRecords(withoutForgotten(redact(file.text), ledger), parse(path).name).flatMap(inPieces);
  if (records.length > MOST_RECORDS) throw new Problem(`${path} holds over ${MOST_RECORDS} records.`, 'Split it.');
  const undated = records.filter(({ date }) => !date).length;
  const lastChange = undated > 0 ? lastChangeOf(path) : '';
  const kept = records.filter(({ date = lastChange }) => date >= ledger.prunedBefore);
  const items = transact(project.memory, (store) => addRecords(store, kept, lastChange, project.marker?.author));
  const remark = `${count(undated, 'record')} without a clear date went under the file's last change, ${lastChange}.`;
  const skipped = kept.length < records.length ? [`${records.length - kept.length} from days that were pruned`] : [];
  return { items, skipped, remarks: items > 0 && undated > 0 ? [remark] : [] };
}

function inPieces(record: NoteRecord): NoteRecord[] {
  if (record.text.length <= BODY_LIMIT) return [record];
  const lead = `${cut(splitOpening(record.text).text, 70)} (continued)\n`;
  return (record.text.match(PIECE) ?? []).map((piece, at) => ({ ...record, text: (at > 0 ? lead : '') + piece }));
}

/** Returns how many were new. A day still lists a turn whose lines a person has deleted. */
function addRecords(store: Transaction, records: readonly NoteRecord[], lastChange: string, author?: string): number {
  const logged = new Map(store.allItems().map((item) => [turnOf(item.id), item]));
  const turns = new Set(store.dates().flatMap((date) => store.dayIfReadable(date)?.sheet.field('turns')?.split(',')));
  let added = 0;
  for (const { text, date: ownDate, section = 'encountered' } of records) {
    const [date, saidOnce] = [ownDate ?? lastChange, turnFor(text)];
    const turn = section === 'done' ? turnFor(text, ownDate ?? 'any day') : saidOnce;
    const [earlier, replacedBy] = [logged.get(saidOnce), WITHDRAWN.test(text) ? DROPPED : undefined];
    if (section === 'done' && earlier?.section === 'pending' && earlier.date <= date)
      store.end(earlier, { ticked: true });
    else if (replacedBy && earlier && !earlier.replacedBy) store.end(earlier, { replacedBy });
    if (turns.has(turn) || store.ledger.isSealed(turn) || store.ledger.isSealed(saidOnce)) continue;
    const id = section === 'done' ? entryId(turn) : passageId(turn, keyOf(text));
    const words = splitOpening(store.redact(unwrapped(text))) as Pick<Item, 'text' | 'body'>;
    const expires = section === 'pending' ? addDays(date, OPEN_DAYS) : undefined;
    const item: Item = { id, date, time: '', section, ...words, by: 'user', kind: 'note', author, expires, replacedBy };
    logged.set(turn, store.day(date).put(item));
    turns.add(turn);
    added++;
  }
  store.saveLog();
  return added;
}

/** A checkout gives a file a new time, so git is believed while the file is as it was committed. */
function lastChangeOf(path: string): string {
  const ask = (...args: string[]): string | undefined =>
    askGit(dirname(path), ['--literal-pathspecs', ...args, '--', basename(path)]);
  const committed = ask('status', '--porcelain') === '' && ask('log', '-1', '--no-show-signature', '--format=%at');
  return stampOf(Math.min(Number(committed) * 1000 || Infinity, statSync(path).mtimeMs, Date.now())).date;
}
