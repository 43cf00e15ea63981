// The log, from a chosen day backwards.
import type { Section } from '../../../core/memory/item.ts';
import { weekdayOf } from '../../../core/text/time.ts';
import type { Entry } from '../page-data.ts';
import { byDate, dates } from './data.ts';
import { element, fill, pagedList, part, quiet } from './dom.ts';
import { marksOf, row, successorOf, textOf } from './entry.ts';

export const SECTION_TITLES: Record<Section, string> = {
  done: 'Done',
  decided: 'Decided',
  encountered: 'Encountered',
  pending: 'Pending',
};

const SECTION_ROWS = 10;
const DAYS_AT_ONCE = 7;
/** Days are added to the first view until it holds this many items. */
const FIRST_ITEMS = 20;

export function showDays(from: string, chosen?: Entry): void {
  const shown = dates.filter((date) => date <= from);
  let first = 0;
  for (let items = 0; items < FIRST_ITEMS && first < DAYS_AT_ONCE; first++) {
    items += byDate.get(shown[first] ?? '')?.length ?? 0;
  }
  const list = pagedList(shown, (date) => dayOf(date, date === from, chosen), first, DAYS_AT_ONCE);
  fill(part('days-body'), shown.length > 0 ? list : quiet('Nothing has been logged yet.'));
}

/** Only the first day shows its empty sections too. */
function dayOf(date: string, isFirst: boolean, chosen?: Entry): HTMLElement {
  const sections = Object.entries(SECTION_TITLES).map(([section, title]) => {
    const entries = byDate.get(date)?.filter((entry) => entry.section === section) ?? [];
    if (entries.length === 0 && !isFirst) return undefined;
    const first = chosen && entries.includes(chosen) ? entries.indexOf(chosen) + SECTION_ROWS : SECTION_ROWS;
    return element(
      'div',
      { className: `section ${section}` },
      element('h4', {}, title),
      entries.length > 0 ? pagedList(entries, (entry) => logRow(entry, entry === chosen), first) : quiet('—'),
    );
  });
  const heading = element('h3', {}, `${weekdayOf(date)} `, element('span', {}, date));
  return element('li', { className: 'day' }, heading, ...sections);
}

function logRow(entry: Entry, isChosen: boolean): HTMLElement {
  const words = element('div', {}, textOf(entry), ...marksOf(entry), successorOf(entry));
  const made = row(entry, element('time', {}, entry.time), words);
  if (isChosen) made.id = 'chosen';
  return made;
}
