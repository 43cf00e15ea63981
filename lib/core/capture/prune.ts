// Retention: old daily files go. The facts stay, and what a person wrote or left open moves to the oldest day that is kept.
import type { Day } from '#diary';
import { canLapse, isHandEdited, isLive } from '#format';
import type { Transaction } from '#store';
import { dayFile } from '#system';
import { addDays } from '#text';

export function pruneOldDays(store: Transaction, retentionDays: number): number {
  if (retentionDays === 0) return 0;
  const firstKept = addDays(store.today, -retentionDays);
  const old = store.dates().flatMap((date) => (date < firstKept && store.dayIfReadable(date)) || []);
  if (old.length === 0) return 0;
  for (const day of old) {
    const text = personsText(day, store.today);
    const headed = /^## From \d{4}-/.test(text) ? text : `## From ${day.date}\n\n${text}`;
    // A run that was cut short may have carried it already.
    if (text && !store.day(firstKept).toString().includes(text))
      store.day(firstKept).apply({ op: 'write', text: headed });
  }
  store.record('pruned', firstKept);
  store.saveLog();
  for (const { date } of old) store.folder.remove(dayFile(date));
  return old.length;
}

function personsText({ sheet, date }: Day, today: string): string {
  const parts = sheet.parts.map((part) => {
    const lines = sheet.blocksIn(part).flatMap(({ raw, item }) => {
      if (!item) return raw;
      const isOpen = item.section === 'pending' && !canLapse(item);
      if (item.isFact || !isLive(item, today) || !(isOpen || isHandEdited(item))) return [];
      // Under another heading, only a box shows that it is open.
      return isOpen ? raw.replace(/^(\s*\S+\s+)(?:\[ ?\]\s+)?/, '$1[ ] ') : raw;
    });
    const isOurs = part.under || part.heading.trim() === `# ${date}`;
    return `${isOurs ? '' : part.heading}${lines.join('\n')}`.trim();
  });
  return parts.filter(Boolean).join('\n\n');
}
