// Retention: old daily files go, and what is still live in them moves to the oldest day that is kept.
import { DAY_LAYOUT, type Day, isTurnList } from '../memory/day.ts';
import { type Item, isLive, isPersons } from '../memory/item.ts';
import { findComment } from '../memory/line.ts';
import { type Block, ensureHeadings } from '../memory/page.ts';
import { bearsOnLongMemory } from '../memory/value.ts';
import { dayFile } from '../store/layout.ts';
import type { Transaction } from '../store/transaction.ts';
import { addDays, localToday } from '../text/time.ts';

const CARRIED = /^\(from \d{4}-\d\d-\d\d\) /;

/** Returns the number of files removed. Long memory should be rebuilt afterwards. */
export function pruneOldDays(store: Transaction, retentionDays: number): number {
  if (retentionDays === 0) return 0;
  const today = localToday();
  const firstKept = addDays(today, -retentionDays);
  const old = store.dates().filter((date) => date < firstKept && store.tolerate(() => store.day(date)));
  if (old.length === 0) return 0;
  store.adoptLongMemoryEdits();
  const items = store.allItems();
  const restated = new Set(items.filter(bearsOnLongMemory).map(({ restates }) => restates));
  const isWorthCarrying = (item: Item): boolean =>
    isLive(item, today) &&
    (bearsOnLongMemory(item) || isPersons(item) || item.section === 'pending') &&
    !restated.has(item.id) &&
    !store.ledger.has('deleted', item.id);
  for (const item of items.filter((each) => old.includes(each.date) && isWorthCarrying(each))) {
    const text = CARRIED.test(item.text) ? item.text : store.redact(`(from ${item.date}) ${item.text}`);
    const by = isPersons(item) ? 'hand' : item.by;
    // `touched` keeps its age.
    store.day(firstKept).put({ ...item, text, by, date: firstKept, touched: item.touched ?? item.date });
  }
  for (const date of old) carryProse(store.day(date), () => store.day(firstKept));
  store.record('pruned', firstKept);
  store.saveLog();
  for (const date of old) store.folder.remove(dayFile(date));
  return old.length;
}

/** What a person wrote beside the items goes to the end of the kept day, under a heading that dates it. */
function carryProse({ date, page }: Day, keptDay: () => Day): void {
  const isOurs = (block: Block): boolean =>
    !!(block.item || block.isHeading || block.isConflictMarker || (findComment(block.raw) && !block.isPrivate)) ||
    isTurnList(block) ||
    block.raw === `# ${date}`;
  const prose = page.blocks
    .filter((block) => !isOurs(block))
    .filter(({ raw }, index, all) => raw.trim() || all[index - 1]?.raw.trim())
    .map(({ raw }) => raw)
    .join('\n')
    .trimEnd();
  if (!prose) return;
  const kept = keptDay();
  // A run that was cut short may have carried it already.
  if (kept.toString().includes(prose)) return;
  ensureHeadings(kept.page, DAY_LAYOUT);
  const heading = /^## From \d{4}-/.test(prose) ? '' : `## From ${date}\n\n`;
  kept.page.blocks.push({ raw: `\n${heading}${prose}`, under: '' });
  kept.changed = true;
}
