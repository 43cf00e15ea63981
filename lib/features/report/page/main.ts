// The page's script: draws the memory, and answers the address bar and the keyboard.
import { daysBetween, isDate } from '../../../core/text/time.ts';
import { showCalendar } from './calendar.ts';
import { byDate, byId, data, dates } from './data.ts';
import { showDays } from './days.ts';
import { addressOf, focusOn, part } from './dom.ts';
import { showPanels } from './panels.ts';
import { prepareSearch, showResults } from './search.ts';

const SEARCH = 'search=';
const THEME_KEY = 'carryover-theme';

const query = part('query') as HTMLInputElement;
/** A teammate to the east may be in tomorrow; any later day is a slip. */
const latest = dates.find((date) => daysBetween(data.today, date) <= 1) ?? dates[0] ?? data.today;
let day = latest;
/** Where leaving the search leads. */
let beforeSearch = '';

function addressed(): string {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return '';
  }
}

const isSearching = (): boolean => addressed().startsWith(SEARCH);
const cardNamed = (id: string): Element | null | undefined => document.getElementById(id)?.closest('.card');

/** The address alone decides what is shown: a search, a day, an item or a card. So Back, reload and bookmarks work. */
function showAddressed(): void {
  const target = addressed();
  const words = isSearching() ? target.slice(SEARCH.length) : '';
  if (query.value !== words) query.value = words;
  showResults(words);
  if (words.trim()) return;
  const item = byId.get(target);
  const isInDay = item && byDate.get(item.date)?.includes(item);
  const nearest = isDate(target) ? (dates.find((date) => date <= target) ?? dates.at(-1)) : undefined;
  day = isInDay ? item.date : (nearest ?? latest);
  // An address that names nothing here is put right.
  beforeSearch = isInDay || cardNamed(target) ? target : (nearest ?? '');
  if (beforeSearch !== target) history.replaceState(null, '', addressOf(beforeSearch));
  showCalendar(day, choose);
  showDays(day, item);
}

function goToAddressed(): void {
  showAddressed();
  if (isSearching()) return;
  const chosen = document.getElementById('chosen');
  if (chosen) {
    chosen.scrollIntoView({ block: 'center' });
    focusOn(chosen);
  } else if (isDate(addressed())) {
    part('activity').scrollIntoView();
    document.querySelector('.day h3')?.scrollIntoView({ block: 'nearest' });
  } else cardNamed(addressed())?.scrollIntoView();
}

function choose(date: string): void {
  if (addressed() === date) goToAddressed();
  else location.hash = date;
}

/** One search is one step of the history, however many letters it took. */
function search(words: string): void {
  if (!isSearching() && !words.trim()) return;
  const address = words.trim() ? `#${SEARCH}${addressOf(words).slice(1)}` : addressOf(beforeSearch);
  history[isSearching() ? 'replaceState' : 'pushState'](null, '', address);
  showAddressed();
  scrollTo(0, 0);
}

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const neighbour = dates[dates.indexOf(day) + (event.key === 'j' ? 1 : -1)];
  if (event.key === 'Escape') {
    query.blur();
    if (isSearching()) location.hash = addressOf(beforeSearch);
  } else if (isSearching() && ['ArrowDown', 'ArrowUp'].includes(event.key))
    stepThroughResults(event.key === 'ArrowDown');
  else if (event.target === query) return;
  else if (event.key === '/') {
    query.focus();
    query.select();
  } else if (['j', 'k'].includes(event.key) && dates.length > 0) choose(neighbour ?? day);
  else return;
  event.preventDefault();
}

function stepThroughResults(isDown: boolean): void {
  const stops = [query, ...part('results-body').querySelectorAll<HTMLElement>('.meta a, summary, .more')];
  stops[stops.indexOf(document.activeElement as HTMLElement) + (isDown ? 1 : -1)]?.focus();
}

/** Without a theme, applies the one that was chosen last. */
function applyTheme(theme?: 'light' | 'dark'): void {
  const { style } = document.documentElement;
  if (theme) style.colorScheme = theme;
  try {
    if (theme) localStorage.setItem(THEME_KEY, theme);
    else style.colorScheme = localStorage.getItem(THEME_KEY) ?? '';
  } catch {
    // A browser may refuse storage to a local file.
  }
}

function switchTheme(): void {
  const { colorScheme } = document.documentElement.style;
  const isDark = colorScheme ? colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  applyTheme(isDark ? 'light' : 'dark');
}

part('results-aside').role = 'status';
part('theme').onclick = switchTheme;
query.onfocus = prepareSearch;
query.oninput = () => search(query.value);
addEventListener('keydown', onKey);
addEventListener('hashchange', goToAddressed);
addEventListener('click', ({ target }) => {
  // The browser does nothing for the address that it already has.
  if (target instanceof Element && target.closest('a')?.href === location.href) goToAddressed();
});
applyTheme();
showPanels();
goToAddressed();
