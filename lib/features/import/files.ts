// Finds this project's past sessions, and imports one file: a transcript or notes.
import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import { Capture } from '#capture';
import { splitOpening } from '#diary';
import { BODY_LIMIT, DROPPED, entryId, type Item, passageId, turnId, turnOf, withoutForgotten } from '#format';
import { codexFiles, geminiFiles, geminiHome, headOf, pastTranscripts } from '#hosts';
import { type Project, readCursor, type Transaction } from '#store';
import { askGit, decode, FILE_LIMIT, modifiedAt, pathsIn, realPath } from '#system';
import { addDays, count, cut, normalizeWords, oneLine, Problem, stampOf, unique } from '#text';
import { SETUPS } from '../../core/hosts/setups.ts';
import { isGeneratedView } from '../report/views.ts';
import { type NoteRecord, readRecords } from './records.ts';

export type Imported = { file: string; turns: number; items: number; skipped: string[]; remarks?: string[] };

const UNREADABLE = [
  [/\.jsonl\.zst$/, 'compressed with zstd', 'Unpack it with `zstd -d`'],
  [/[\\/]session-[^\\/]*\.json$/, "in Gemini CLI's older format", 'Resume it once in a current Gemini CLI'],
] as const;
const OPEN_DAYS = 30;
/** More than anyone writes by hand, and few enough that hooks are not kept waiting for the lock. */
const MOST_RECORDS = 10_000;
/** Whole lines if possible, then whole words, then whole characters. */
const PIECE = new RegExp(['(?:\\n|$)', '\\s', ''].map((end) => `[^]{1,${BODY_LIMIT / 2}}${end}`).join('|'), 'gu');
const WITHDRAWN = /^(?:.* — )?~~[^~]+~~(?: *\(.*\))?\W*$|^\W{0,12}status\W+(?:superseded|rejected|deprecated)/im;

const whyUnreadable = (paths: readonly string[]): Problem[] =>
  UNREADABLE.flatMap(([name, cause, fix]) => {
    const [first, ...others] = paths.filter((path) => name.test(path));
    const more = others.length > 0 ? ` So are ${count(others.length, 'more session')}.` : '';
    return first ? new Problem(`${first} was not imported: it is ${cause}.${more}`, `${fix}, and import again.`) : [];
  });

/** Oldest first, so that later work can end what earlier work left open. */
export function pastSessions({ root, checkout, memory, git }: Project): string[] {
  const worktrees = (checkout && git('worktree', 'list', '--porcelain')?.match(/(?<=^worktree ).*/gm)) || [];
  const roots = unique([root, ...worktrees.map((path) => resolve(path))]);
  // Older versions of Gemini CLI named a project's folder by this hash.
  const older = roots.flatMap((path) => pathsIn(join(geminiHome(), 'tmp', hash('sha256', path), 'chats')));
  const all = new Set([...codexFiles(), ...geminiFiles(roots), ...older]);
  const unconverted = [...all].filter((path) => !all.has(path.replace(/\.jsonl\.zst$|\.json$/, '.jsonl')));
  memory.warnings.push(...whyUnreadable(unconverted));
  return unique(pastTranscripts(...roots).map(({ path }) => path)).sort((a, b) => modifiedAt(a) - modifiedAt(b));
}

export function importFile(project: Project, path: string, shouldCurate = false, onProgress = (_share: number) => {}) {
  const stats = statSync(path, { throwIfNoEntry: false });
  const fix = 'Give Markdown notes, a transcript of Claude Code, Codex or Gemini CLI, or a folder of them.';
  if (!stats?.isFile()) throw new Problem(`${path} ${stats ? 'holds no notes or sessions' : 'does not exist'}.`, fix);
  const [unreadable] = whyUnreadable([path]);
  if (unreadable) throw unreadable;
  const head = headOf(path);
  const isNotes = !head.trim() || !(/\.jsonl?$/i.test(path) || /^\s*\{\s*"/.test(head));
  if (isNotes) return { file: path, turns: 0, ...importNotes(project, path) } as Imported;
  const host = SETUPS.find(({ transcriptStart }) => transcriptStart.test(head))?.name;
  if (!host) throw new Problem(`${path} is not a transcript that Carryover can read.`, fix);
  const known = readCursor(project.memory, path) ?? readCursor(project.memory, realPath(path));
  const { session = '', worktree = project.root, isOff = false } = known ?? {};
  const transcript = { host, path: known?.path ?? path, session, worktree, isOff };
  const capture = new Capture(project, transcript, { mode: 'import', hasEnded: true, shouldCurate });
  capture.run(undefined, () => onProgress(capture.reader.position.end / (stats.size || 1)));
  const lines = capture.reader.skippedLines;
  return { file: path, ...capture.added, skipped: lines > 0 ? [`${count(lines, 'line')} could not be read`] : [] };
}

/** A secret's fingerprint differs from clone to clone, and a box within a record may have been ticked since. */
const keyOf = (text: string): string =>
  normalizeWords(text.normalize().replace(/(\[secret:[\w-]+)#\w+|\[x\]/gi, '$1')) || text;
/** An editor may have wrapped the opening sentence. */
const unwrapped = (text: string): string => text.replace(/^.+(?:\n *[a-z]+ .*)+/, oneLine);
/** From the words, so that a note is known again in any file. Only work may be done again on another day. */
const turnFor = (text: string, doneOn = ''): string => turnId(`notes ${doneOn} ${keyOf(text)}`);

function importNotes(project: Project, path: string) {
  const file = statSync(path).size > FILE_LIMIT ? undefined : decode(readFileSync(path));
  if (!file || file.isLossy || file.text.includes('\0'))
    throw new Problem(`${path} is not text in UTF-8, or is over 16 MB.`, 'Save it as UTF-8, or split it.');
  if (isGeneratedView(file.text) || realPath(path).startsWith(project.memory.root + sep))
    return { items: 0, skipped: [], remarks: ['Carryover wrote it, from what is in memory already.'] };
  const { redact, ledger } = project.memory.open();
  // To Markdown, a bullet before a no-break space is none.
  const text = redact(file.text.replaceAll('\u00a0', ' '));
  const records = readRecords(withoutForgotten(text, ledger), parse(path).name).flatMap(inPieces);
  if (records.length > MOST_RECORDS) throw new Problem(`${path} holds over ${MOST_RECORDS} records.`, 'Split it.');
  const undated = records.filter(({ date }) => !date).length;
  const lastChange = undated > 0 ? lastChangeOf(path) : '';
  const kept = records.filter(({ date = lastChange }) => date >= ledger.prunedBefore);
  const items = project.memory.transact((store) => addRecords(store, kept, lastChange, project.author));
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
  const turns = new Set(store.days().flatMap(({ sheet }) => sheet.field('turns')?.split(',')));
  let added = 0;
  for (const { text, date: ownDate, section = 'encountered' } of records) {
    const [date, saidOnce, isDone] = [ownDate ?? lastChange, turnFor(text), section === 'done'];
    const turn = isDone ? turnFor(text, ownDate ?? 'any day') : saidOnce;
    const [earlier, replacedBy] = [logged.get(saidOnce), WITHDRAWN.test(text) ? DROPPED : undefined];
    if (isDone && earlier?.section === 'pending' && earlier.date <= date) store.end(earlier, { ticked: true });
    else if (replacedBy && earlier && !earlier.replacedBy) store.end(earlier, { replacedBy });
    if (turns.has(turn) || store.ledger.isSealed(turn) || store.ledger.isSealed(saidOnce)) continue;
    const id = isDone ? entryId(turn) : passageId(turn, keyOf(text));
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
