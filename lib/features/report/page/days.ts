// The log, from a chosen day backwards.

import { weekdayOf } from '../../../core/text/time.ts';
import { SECTIONS, titleOf } from '../../../old/memory/item.ts';
import type { PageItem } from '../page-data.ts';
import { byDate, dates } from './data.ts';
import { element, fill, pagedList, part, quiet } from './dom.ts';
import { marksOf, row, successorOf, textOf } from './item.ts';

const SECTION_ROWS = 10;
const DAYS_AT_ONCE = 7;
/** Days are added to the first view until it holds this many items. */
const FIRST_ITEMS = 20;

export function showDays(from: string, chosen?: PageItem): void {
  const shown = dates.filter((date) => date <= from);
  let first = 0;
  for (let drawn = 0; drawn < FIRST_ITEMS && first < DAYS_AT_ONCE; first++) {
    drawn += byDate.get(shown[first] ?? '')?.length ?? 0;
  }
  const list = pagedList(shown, (date) => dayOf(date, date === from, chosen), first, DAYS_AT_ONCE);
  fill(part('days-body'), shown.length > 0 ? list : quiet('Nothing has been logged yet.'));
}

/** Only the first day shows its empty sections too. */
function dayOf(date: string, isFirst: boolean, chosen?: PageItem): HTMLElement {
  const sections = SECTIONS.map((section) => {
    const items = byDate.get(date)?.filter((item) => item.section === section) ?? [];
    if (items.length === 0 && !isFirst) return undefined;
    const first = chosen && items.includes(chosen) ? items.indexOf(chosen) + SECTION_ROWS : SECTION_ROWS;
    return element(
      'div',
      { className: `section ${section}` },
      element('h4', {}, titleOf(section)),
      items.length > 0 ? pagedList(items, (item) => logRow(item, item === chosen), first) : quiet('—'),
    );
  });
  const heading = element('h3', {}, `${weekdayOf(date)} `, element('span', {}, date));
  return element('li', { className: 'day' }, heading, ...sections);
}

function logRow(item: PageItem, isChosen: boolean): HTMLElement {
  const words = element('div', {}, textOf(item), ...marksOf(item), successorOf(item));
  const made = row(item, element('time', {}, item.time), words);
  if (isChosen) made.id = 'chosen';
  return made;
}
