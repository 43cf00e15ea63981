// The page's script. The address alone decides what is shown, so Back, reload and bookmarks work.
import { daysBetween, isDate } from '#text';
import { dates, showCards, showDays, showResults } from './cards.ts';
import { byId, data, find } from './rows.ts';

const THEME_KEY = 'carryover-theme';
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 };

const query = find('#query') as HTMLInputElement;
/** A teammate to the east may be in tomorrow; any later day is a slip. */
const latest = dates.find((date) => daysBetween(data.today, date) <= 1) ?? data.today;
/** What the overview and the results last showed. On a return they are not drawn again, so the place is kept. */
const places = { overview: { hash: '#none', scroll: 0 }, results: { hash: '', scroll: 0 } };
let day = latest;

function show(event?: Event): void {
  const [[target = '', words = ''] = []] = new URLSearchParams(location.hash.slice(1));
  const left = find('#results').hidden ? places.overview : places.results;
  const place = words ? places.results : places.overview;
  left.scroll = scrollY;
  if (query.value !== words) query.value = words;
  if (!words && event) query.blur();
  [find('#results').hidden, find('#overview').hidden] = [!words, !!words];
  if (place !== left && place.hash === location.hash) scrollTo(0, place.scroll);
  else if (words) showResults(words);
  else goTo(target);
  place.hash = location.hash;
}

/** A day, an item or a card. A day without items leads to the one before it. */
function goTo(target: string): void {
  const row = byId.get(target);
  const wanted = row?.date || (isDate(target) && target);
  day = wanted ? (dates.find((date) => date <= wanted) ?? dates.at(-1) ?? latest) : latest;
  const wasInCalendar = document.activeElement?.closest('.squares');
  showDays(day, row);
  if (wanted) (find('#chosen') ?? find('#activity')).scrollIntoView({ block: row ? 'center' : 'start' });
  else document.getElementById(target)?.scrollIntoView();
  find(wasInCalendar ? '[aria-current]' : '#chosen')?.focus({ preventScroll: true });
}

/** One search is one step of the history, however many letters it took. */
function setQuery(words: string): void {
  const address = words ? `#${new URLSearchParams({ search: words })}` : places.overview.hash || '#';
  history[find('#results').hidden ? 'pushState' : 'replaceState'](null, '', address);
  show();
}

function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const selector = query.value ? '#query, #results :is(.meta a, summary, .more)' : '.squares > *';
  const stops = [...document.querySelectorAll<HTMLElement>(selector)];
  const [at, step = 0] = [stops.indexOf(target as HTMLElement), ARROWS[key]];
  if (key === 'Escape') {
    query.blur();
    if (query.value) setQuery('');
  } else if (at >= 0 && step && (!query.value || Math.abs(step) === 1)) stops[at + step]?.focus();
  else if (target === query) return;
  else if (key === '/') query.focus({ preventScroll: true });
  else if (key === 'j' || key === 'k') location.hash = dates[dates.indexOf(day) + (key === 'j' ? 1 : -1)] ?? day;
  else return;
  event.preventDefault();
}

const { style } = document.documentElement;
find('#theme').onclick = () => {
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
  localStorage.setItem(THEME_KEY, style.colorScheme);
};
query.oninput = () => setQuery(query.value);
history.scrollRestoration = 'manual';
addEventListener('keydown', onKey);
addEventListener('popstate', show);
showCards();
show();
// Last, since a browser may refuse storage to a local file.
style.colorScheme = localStorage.getItem(THEME_KEY) ?? '';
