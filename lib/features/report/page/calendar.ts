// A year of activity, a square for each day. It is one stop for Tab; the arrow keys move inside it.
import { addDays, daysBetween, weekdayOf } from '../../../core/text/time.ts';
import { byDate, data, dates } from './data.ts';
import { amount, button, element, fill, part } from './dom.ts';

const WEEKS = 53;
const SPAN = WEEKS * 7;
const LEVELS = 4;
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 };

const sizeOf = (date: string): number => byDate.get(date)?.length ?? 0;
/** Not the very busiest, so that one long day does not make all others look idle. */
const busy = dates.map(sizeOf).sort((a, b) => a - b)[Math.floor(dates.length * 0.9)] ?? 1;
const lastSunday = addDays(data.today, (7 - new Date(data.today).getUTCDay()) % 7);

export function showCalendar(chosen: string, choose: (date: string) => void): void {
  const end = addDays(lastSunday, -SPAN * Math.floor(daysBetween(chosen, lastSunday) / SPAN));
  const days = Array.from({ length: SPAN }, (_, index) => addDays(end, index + 1 - SPAN));
  const [start = end] = days;
  const squares = days.map((date) => square(date, date === chosen, choose));
  const grid = element('div', { className: 'squares', role: 'group', ariaLabel: 'Calendar' }, ...squares);
  grid.onkeydown = (event) => {
    if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    squares[squares.indexOf(event.target as HTMLElement) + (ARROWS[event.key] ?? 0)]?.focus();
  };
  const [earlier, later] = [dates.find((date) => date < start), dates.findLast((date) => date > end)];
  const body = part('activity-body');
  const hadFocus = part('activity').contains(document.activeElement);
  fill(
    part('activity-aside'),
    `${amount(
      dates.reduce((sum, date) => sum + sizeOf(date), 0),
      'item',
    )} on ${amount(dates.length, 'day')}`,
    earlier && button('Earlier', () => choose(earlier)),
    later && button('Later', () => choose(later)),
  );
  fill(body, element('div', { className: 'calendar' }, monthsOver(days), grid));
  const current = squares[days.indexOf(chosen)];
  body.scrollLeft = (current?.offsetLeft ?? 0) - body.clientWidth / 2;
  if (hadFocus) current?.focus();
}

function square(date: string, isChosen: boolean, choose: (date: string) => void): HTMLElement {
  const size = sizeOf(date);
  const label = `${weekdayOf(date)} ${date}: ${amount(size, 'item')}`;
  return element('button', {
    type: 'button',
    className:
      date > data.today && size === 0 ? 'future' : `level-${Math.min(LEVELS, Math.ceil((LEVELS * size) / busy))}`,
    title: label,
    ariaLabel: label,
    ariaCurrent: isChosen ? 'date' : null,
    ariaDisabled: String(size === 0),
    tabIndex: isChosen ? 0 : -1,
    onclick: () => size > 0 && choose(date),
  });
}

/** A month is named over its first Monday, where there is room for the name. */
function monthsOver(days: readonly string[]): HTMLElement {
  const mondays = days.filter((_, index) => index % 7 === 0);
  const names = mondays.map((date, week) => {
    const isFirst = Number(date.slice(8)) <= 7 && week < WEEKS - 1;
    return element('span', {}, isFirst && MONTHS[Number(date.slice(5, 7)) - 1]);
  });
  return element('div', { className: 'months', ariaHidden: 'true' }, ...names);
}
