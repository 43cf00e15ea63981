// The page's script: draws the memory, and answers the address bar and the keyboard.
import { daysBetween } from '../../../core/text/time.ts';
import { showCalendar } from './calendar.ts';
import { byDate, byId, data, dates } from './data.ts';
import { showDays } from './days.ts';
import { focusOn, part } from './dom.ts';
import { showPanels } from './panels.ts';
import { prepareSearch, showResults } from './search.ts';

const query = part('query') as HTMLInputElement;
/** A teammate to the east may be in tomorrow; any later day is a slip. */
const latest = dates.find((date) => daysBetween(data.today, date) <= 1) ?? dates[0] ?? data.today;
let day = '';

function choose(date: string): void {
  location.hash = date;
}

function leaveSearch(): void {
  query.value = '';
  showResults('');
}

function addressed(): string {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return '';
  }
}

/** The address names a day, an item or a section, so Back and bookmarks work. */
function followAddress(): void {
  const target = addressed();
  const entry = byId.get(target);
  const named = [entry?.date, target].find((date) => date && byDate.has(date));
  leaveSearch();
  if (named || !target || !day) {
    day = named || latest;
    showCalendar(day, choose);
    showDays(day, entry);
  }
  const chosen = entry && document.getElementById('chosen');
  chosen?.scrollIntoView({ block: 'center' });
  focusOn(chosen);
}

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = event.target === query;
  const isSearching = !part('found').hidden;
  const neighbour = dates[dates.indexOf(day) + (event.key === 'j' ? 1 : -1)];
  if (event.key === 'Escape') {
    leaveSearch();
    query.blur();
  } else if (isSearching && ['ArrowDown', 'ArrowUp'].includes(event.key)) stepThroughResults(event.key === 'ArrowDown');
  else if (isTyping) return;
  else if (event.key === '/') {
    query.focus();
    query.select();
  } else if (['j', 'k'].includes(event.key) && neighbour) choose(neighbour);
  else return;
  event.preventDefault();
}

function stepThroughResults(isDown: boolean): void {
  const stops = [query, ...part('results-body').querySelectorAll<HTMLElement>('.meta a, summary, .more')];
  stops[stops.indexOf(document.activeElement as HTMLElement) + (isDown ? 1 : -1)]?.focus();
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}

part('results-aside').role = 'status';
part('theme').onclick = switchTheme;
query.onfocus = prepareSearch;
query.oninput = () => {
  showResults(query.value);
  scrollTo(0, 0);
};
addEventListener('keydown', onKey);
addEventListener('hashchange', followAddress);
addEventListener('click', ({ target }) => {
  const link = target instanceof Element && target.closest('a');
  // The browser cannot scroll to a section that is hidden, and does nothing for the address that it already has.
  if (link) (link.hash === location.hash ? followAddress : leaveSearch)();
});
showPanels();
followAddress();
