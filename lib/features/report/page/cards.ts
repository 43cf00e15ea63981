// What each card holds.
import { count } from '../../../core/text/cut.ts';
import { addDays, daysBetween, weekdayOf } from '../../../core/text/time.ts';
import { decisionsAmong } from '../decisions.ts';
import type { Row } from '../html.ts';
import { byId, data, drawRow, element, find, pagedList } from './rows.ts';

const FIRST = { rows: 8, days: 2 };
const DAYS_AT_ONCE = 7;
const CALENDAR_DAYS = 53 * 7;

const diary = data.rows.filter(({ file }) => !file);
const byDate = Map.groupBy(diary, ({ date }) => date);
/** The days that have items, newest first. */
export const dates = [...byDate.keys()].sort().reverse();

/** The frame has what a card says when it is empty, as the first child of its body. */
export function fillCard(id: string, content: HTMLElement, ...aside: (Node | string)[]): void {
  find(`#${id} > div`).replaceChildren(find(`#${id} > div > .quiet`) ?? '', content);
  if (aside.length > 0) find(`#${id} > aside`).replaceChildren(...aside);
}

/** A group is drawn as far as the chosen row. */
function underHeadings(rows: Row[], most: number, chosen?: Row): HTMLElement[] {
  const draw = (row: Row): HTMLElement =>
    Object.assign(drawRow(row), row.id === chosen?.id && { id: 'chosen', tabIndex: -1 });
  const groups = Map.groupBy(rows, ({ heading }) => heading);
  return [...groups].map(([heading, group]) => {
    const list = pagedList(group, draw, most + group.findIndex(({ id }) => id === chosen?.id) + 1);
    return element(`div.group.${group[0]?.isProse ? 'own' : group[0]?.section}`, [element('h4', [heading]), list]);
  });
}

export function showCards(): void {
  const inFile = (name: Row['file']): Row[] => [...byId.values()].filter(({ file }) => file === name).reverse();
  const showList = <Each>(id: string, list: Each[], draw: (each: Each) => HTMLElement): void =>
    fillCard(id, pagedList(list, draw, FIRST.rows), `${list.length}`);
  fillCard('long-memory', element('div', underHeadings([...inFile('page'), ...inFile('personal')], Infinity)));
  showList('facts', inFile('rest').reverse(), drawRow);
  showList('handoffs', inFile('handoff'), drawRow);
  showList('open', data.open.flatMap((id) => byId.get(id) ?? []).reverse(), drawRow);
  const decided = [...byId.values()].filter(({ section, file }) => section === 'decided' && file !== 'personal');
  const decisions = decisionsAmong(decided.sort((a, b) => (b.date + b.time).localeCompare(a.date + a.time)));
  showList('decisions', decisions, ({ item, decision, replacement, ...parts }) =>
    drawRow({ ...item, text: decision as Row['text'], body: undefined }, parts),
  );
}

/** From this day backwards. */
export function showDays(from: string, chosen?: Row): void {
  const draw = (date: string): HTMLElement => {
    const groups = underHeadings(byDate.get(date) ?? [], FIRST.rows, chosen);
    return element('div.day', [element('h3', [`${weekdayOf(date)} `, element('span', [date])]), ...groups]);
  };
  const earlier = dates.filter((date) => date <= from);
  fillCard('days', pagedList(earlier, draw, FIRST.days, DAYS_AT_ONCE));
  showCalendar(from);
}

/** The year that holds the chosen day, a square for each day. */
function showCalendar(chosen: string): void {
  const sunday = addDays(data.today, (7 - new Date(data.today).getUTCDay()) % 7);
  const end = addDays(sunday, -CALENDAR_DAYS * Math.floor(daysBetween(chosen, sunday) / CALENDAR_DAYS));
  const days = Array.from({ length: CALENDAR_DAYS }, (_, index) => addDays(end, index + 1 - CALENDAR_DAYS));
  const busiest = Math.max(1, ...days.map((date) => byDate.get(date)?.length ?? 0));
  const squares = days.map((date, index) => {
    const size = byDate.get(date)?.length ?? 0;
    const month =
      index % 7 === 0 && date.slice(8) < '08' && new Date(`${date}T12:00`).toLocaleString('en', { month: 'short' });
    const link = { href: `#${date}`, tabIndex: date === chosen ? 0 : -1, ariaCurrent: date === chosen ? 'date' : null };
    const name = `${size ? 'a' : 'span'}.level-${Math.ceil(4 * Math.sqrt(size / busiest))}`;
    return element(name, [month && element('i', [month])], { ...link, title: `${date}: ${count(size, 'item')}` });
  });
  const linkTo = (label: string, date?: string): Node | string =>
    date ? element('a', [label], { href: `#${date}` }) : '';
  const [earlier, later] = [dates.find((date) => date < (days[0] ?? '')), dates.findLast((date) => date > end)];
  const total = `${count(diary.length, 'item')} on ${count(dates.length, 'day')}`;
  fillCard('activity', element('div.squares', squares), total, linkTo('Earlier', earlier), linkTo('Later', later));
  find('#activity > div').scrollLeft = squares[days.indexOf(chosen)]?.offsetLeft ?? 0;
}
