// Format 1 as format 2. The result depends on the files alone, so clones that upgrade on different days agree.
import { Day } from '../../core/diary/day.ts';
import { FORMAT, type Item, turnOf } from '../../core/format/item.ts';
import { formatEntries, Ledger } from '../../core/format/ledger.ts';
import { COMMENT, withMarks } from '../../core/format/line.ts';
import { dateOfFile, dayFile, LEDGER, LONG_MEMORY } from '../../core/store/layout.ts';
import { addDays } from '../../core/text/time.ts';
import { convertFacts } from './facts.ts';
import { isOldFile, needsConverting } from './is-due.ts';
import { hasEnded, type OldLine, PENDING_DAYS, readOldLine, withId } from './old-lines.ts';

const TURN_LIST = /^<!-- turns[\s\w]*-->[ \t\r]*\n?/gm;

/** A store's files, by their paths within it, in today's format. What is in it already comes back as it is. */
export function convertFiles(files: ReadonlyMap<string, string>): Map<string, string> {
  const days = [...files.keys()].sort().flatMap((name) => readOldDay(name, files.get(name) ?? '') ?? []);
  const lines = days.flatMap((day) => day.lines);
  const ledger = new Ledger(files.get(LEDGER) ?? '');
  // Git merges a day by itself, and would drop the facts. Its lines keep their old keys, for the store's own migration.
  const isLoneDay = files.size === 1 && !files.has(LONG_MEMORY);
  const hasFacts = !isLoneDay && (days.length > 0 || isOldFile(LONG_MEMORY, files.get(LONG_MEMORY) ?? ''));
  const converted = new Map([...files, ...(hasFacts ? convertFacts(files, lines, ledger) : [])]);
  // For a clone that still has the fact, and no common version to show that it has ended here. Older work has lapsed there.
  const since = addDays(days.at(-1)?.day.date ?? '1970-01-01', -PENDING_DAYS);
  const endings = lines
    .filter(
      ({ item, isBookkeeping }) =>
        hasFacts && !isBookkeeping && (item.replacedBy || (item.ticked && item.date >= since)),
    )
    .map(({ item }) => ({ op: 'deleted', id: item.id, at: `${item.date}T00:00:00Z`, to: item.replacedBy ?? 'closed' }))
    .filter(({ id }) => !ledger.has('deleted', id));
  if (endings.length > 0)
    converted.set(LEDGER, `${files.get(LEDGER) ?? ''}\n${formatEntries(endings)}`.replace(/^\n/m, ''));
  for (const { day, lines } of days) {
    // From the end, so that the places of the others stay right.
    for (const line of lines.toReversed())
      day.sheet.replace(
        line.entry,
        line.isBookkeeping ? undefined : diaryLineOf(line, isLoneDay ? line.entry.item : line.item),
      );
    converted.set(dayFile(day.date), day.toString());
  }
  return converted;
}

function readOldDay(name: string, text: string): { day: Day; lines: OldLine[] } | undefined {
  const date = dateOfFile(name);
  if (!date || name !== dayFile(date) || !needsConverting(name, text)) return undefined;
  const day = new Day(date, text.replace(TURN_LIST, ''));
  for (const [turn] of `${text.match(TURN_LIST)}`.matchAll(/[0-9a-f]{10}/g)) day.addTurn(turn);
  day.sheet.setField('format', `${FORMAT}`);
  const isWhollyOld = isOldFile(name, text);
  const lines = day.sheet.entries().filter(({ part, raw }) => part.under || COMMENT.test(raw));
  return { day, lines: lines.map(readOldLine).filter(({ keys }) => isWhollyOld || keys.w) };
}

/** A typed line keeps its bytes, unless it has something to note. */
function diaryLineOf({ entry, newHash }: OldLine, item: Item): string {
  const sources = [...new Set(item.sources?.map(turnOf))].filter((turn) => turn !== turnOf(item.id));
  const isNoted = item.isFact || hasEnded(item) || item.id !== entry.item.id;
  return withMarks(isNoted ? withId(entry.raw, item.id) : entry.raw, { ...item, sources, hash: newHash });
}
