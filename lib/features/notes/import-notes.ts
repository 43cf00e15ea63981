// Brings a file of notes into the log. The file itself is only read.
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { withoutForgotten } from '../../core/format/passages.ts';
import { FILE_LIMIT } from '../../core/store/folder.ts';
import { askGit } from '../../core/store/git.ts';
import { DAYS, HANDOFFS, LONG_MEMORY } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { realPath } from '../../core/store/system.ts';
import { count } from '../../core/text/cut.ts';
import { decode } from '../../core/text/encoding.ts';
import { Problem } from '../../core/text/problem.ts';
import { addDays, byTime, localToday, stampOf } from '../../core/text/time.ts';
import { statusOf } from '../../old/memory/item.ts';
import { Memory } from '../../old/store/memory.ts';
import { transact } from '../../old/store/transaction.ts';
import { isHandoffName, topicOf } from '../handoff/handoff.ts';
import { isGeneratedView } from '../report/markdown.ts';
import { ambiguousDateIn } from './dates.ts';
import { readNotes } from './entries.ts';
import { fileNew, itemsFor } from './items.ts';

/** More than anyone writes by hand, and few enough that hooks are not kept waiting for the lock. */
const MOST_ITEMS = 10_000;

export interface ImportedNotes {
  /** How many were new. */
  items: number;
  /** What was left out, and why. */
  skipped: string[];
  remarks: string[];
}

export async function importNotes(project: Project, settings: Settings, path: string): Promise<ImportedNotes> {
  const text = readText(path);
  if (isGeneratedView(text) || isOurs(project, path))
    return { items: 0, skipped: [], remarks: ['Carryover wrote it, from what is in memory already.'] };
  const { redact, ledger } = new Memory(project.memory);
  // A colleague to the east may be in tomorrow.
  const { entries, writtenOn } = readNotes(
    withoutForgotten(redact(text), ledger),
    basename(path),
    addDays(localToday(), 1),
  );
  const undated = entries.filter(({ date }) => !date).length;
  const otherwiseOn = writtenOn ?? (undated > 0 ? lastChangeOf(path) : '');
  const items = entries.flatMap((entry) => itemsFor(entry, otherwiseOn, redact)).sort(byTime);
  if (items.length > MOST_ITEMS) {
    throw new Problem(
      `${path} holds over ${MOST_ITEMS} entries; nothing was imported.`,
      'Split it into several files.',
    );
  }
  const { added, pruned } = transact(project.memory, (store) => {
    const kept = items.filter(({ date }) => date >= store.ledger.prunedBefore);
    const added = fileNew(store, kept, project.marker?.author || undefined);
    store.save(settings.longMemoryBytes);
    return { added, pruned: items.length - kept.length };
  });
  const lapsed = items.filter(
    (item) => item.section === 'pending' && statusOf(item, localToday()) === 'expired',
  ).length;
  const unplaced = items.filter(({ ref }) => ref === 'unplaced').length;
  const ambiguous = ambiguousDateIn(text);
  const remarks = [
    unplaced > 0 &&
      `What names no section (${unplaced} of ${items.length}) is kept as notes, which search finds. \`carryover import --curate\` has a model place them.`,
    ambiguous !== undefined &&
      `${ambiguous} can be read in two ways, so it dates nothing. Write dates as year-month-day.`,
    lapsed > 0 && `What is pending for over 30 days (${count(lapsed, 'item')}) is logged, and not handed back.`,
    undated > 0 &&
      !writtenOn &&
      `What has no date (${undated} of ${entries.length}) is filed under its last change, ${otherwiseOn}.`,
    isHandoffName(basename(path)) &&
      `To keep it whole as well, pipe it into \`carryover handoff save ${topicOf(path)}\`.`,
  ];
  return {
    items: added,
    skipped: pruned > 0 ? [`${count(pruned, 'item')} from days that were pruned`] : [],
    remarks: added > 0 ? remarks.filter((remark) => remark !== false) : [],
  };
}

function isOurs({ memory }: Project, path: string): boolean {
  const [first = ''] = relative(memory.root, realPath(path)).split(sep);
  return [DAYS, HANDOFFS, LONG_MEMORY].includes(first);
}

function readText(path: string): string {
  if (statSync(path).size > FILE_LIMIT) throw new Problem(`${path} is over 16 MB.`, 'Split it into several files.');
  const { text, isLossy } = decode(readFileSync(path));
  if (!isLossy && !text.includes('\0')) return text;
  throw new Problem(`${path} is not text in UTF-8, or UTF-16 with a BOM; nothing was imported.`, 'Save it as UTF-8.');
}

/** A checkout gives a file a new time, so git is believed while the file is as it was committed. */
function lastChangeOf(path: string): string {
  const ask = (...args: string[]): string | undefined =>
    askGit(dirname(path), ['--literal-pathspecs', ...args, '--', basename(path)]);
  const committed =
    ask('status', '--porcelain') === '' ? Number(ask('log', '-1', '--no-show-signature', '--format=%at')) * 1000 : 0;
  return stampOf(Math.min(committed || Infinity, statSync(path).mtimeMs, Date.now())).date;
}
