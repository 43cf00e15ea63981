// What each card holds, the results of a search among them.
import { wordsOf } from '#format';
import { addDays, count, daysBetween, searchTerms, weekdayOf } from '#text';
import type { Row } from '../html.ts';
import { byId, data, drawRow, element, find, pagedList } from './rows.ts';

const SHOWN = { rows: 8, results: 40, days: 2, moreDays: 7 };
const SHORTEST_ID = 6;
const CALENDAR_DAYS = 53 * 7;

const diary = data.rows.filter(({ file }) => !file);
const byDate = Map.groupBy(diary, ({ date }) => date);
export const dates = [...byDate.keys()].sort().reverse();

/** The frame has what a card says when it is empty, as the first child of its body. */
function fillCard(id: string, content: HTMLElement, aside?: string): void {
  find(`#${id} > div`).replaceChildren(find(`#${id} > div > .quiet`) ?? '', content);
  if (aside) find(`#${id} > aside`).textContent = aside;
}

/** A group is drawn as far as the chosen row. */
function underHeadings(rows: Row[], most: number, chosen?: Row): HTMLElement[] {
  const draw = (row: Row): HTMLElement =>
    Object.assign(drawRow(row), row.id === chosen?.id && { id: 'chosen', tabIndex: -1 });
  const groups = Map.groupBy(rows, ({ heading }) => heading);
  return [...groups].map(([heading, group]) => {
    const list = pagedList(group, draw, most + group.findIndex(({ id }) => id === chosen?.id) + 1);
    return element(`div.group.${group[0]?.section}`, [element('h4', [heading]), list]);
  });
}

export function showCards(): void {
  const inFile = (name: string): Row[] => data.rows.filter(({ file }) => file === name);
  const latestOf = (ids: string[]): Row[] => ids.flatMap((id) => byId.get(id) ?? []).reverse();
  const facts = inFile('rest').sort((a, b) => b.date.localeCompare(a.date));
  const lists = { facts, handoffs: inFile('handoff'), open: latestOf(data.open), decisions: latestOf(data.decisions) };
  for (const [id, rows] of Object.entries(lists)) fillCard(id, pagedList(rows, drawRow, SHOWN.rows), `${rows.length}`);
  fillCard('long-memory', element('div', underHeadings([...inFile('page'), ...inFile('personal')], Infinity)));
}

export function showDays(from: string, chosen?: Row): void {
  const draw = (date: string): HTMLElement => {
    const groups = underHeadings(byDate.get(date) ?? [], SHOWN.rows, chosen);
    return element('div.day', [element('h3', [`${weekdayOf(date)} `, element('span', [date])]), ...groups]);
  };
  const earlier = dates.filter((date) => date <= from);
  fillCard('days', pagedList(earlier, draw, SHOWN.days, SHOWN.moreDays));
  showCalendar(from);
}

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
  const total = `${count(diary.length, 'item')} on ${count(dates.length, 'day')}`;
  fillCard('activity', element('div.squares', squares), total);
  find('#activity > div').scrollLeft = squares[days.indexOf(chosen)]?.offsetLeft ?? 0;
}

const PHRASE_OR_WORD = /(?<=["“])[^"“”\s][^"“”]*|[^\s"“”']+/g;

/** It keeps the length, so that a match is at the same place in the text as it was written. */
const fold = (text: string): string =>
  text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize('NFD').charAt(0)).toLowerCase();

const searched = [...data.rows.filter(({ file }) => file), ...diary.filter((row) => !byId.get(row.id)?.file).reverse()];
let texts: string[] | undefined;

function patternOf(term: string): RegExp {
  const [stem] = /^[a-z]+$/.test(term) ? searchTerms(term) : [];
  const literal = term.replace(/[^\w\s\u0080-\uffff]/g, '\\$&');
  return new RegExp(stem ? `${literal}|${stem.replace(/i$/, '[iy]').replace(/(?<=...)e$/, 'e?')}` : literal, 'g');
}

/** The rows that hold every term, or else as many as any does. A section's name counts only as a whole word. */
export function showResults(query: string): void {
  texts ??= searched.map((row) => {
    const heading = row.heading?.toLowerCase() === row.section ? '' : row.heading;
    return fold([wordsOf(row), heading, row.quote, row.when, row.files, row.revised, row.date, row.branch].join('\n'));
  });
  const terms = (fold(query).match(PHRASE_OR_WORD) ?? []).map((term) => ({ term, pattern: patternOf(term) }));
  const scores = searched.map(({ id, heading }, at) => {
    const isName = (term: string): boolean =>
      term === heading?.toLowerCase() || (term.length >= SHORTEST_ID && id.includes(term));
    return terms.filter(({ term, pattern }) => texts?.[at]?.match(pattern) || isName(term)).length;
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 1);
  const matchesIn = (text: string): RegExpExecArray[] =>
    terms.flatMap(({ pattern }) => [...fold(text).matchAll(pattern)]);
  const marks = new Highlight();
  CSS.highlights.set('found', marks);
  const draw = (row: Row): HTMLElement => {
    const drawn = drawRow({ ...row, passage: row.body?.split('\n').find((line) => matchesIn(line).length > 0) });
    const walker = document.createTreeWalker(drawn, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode())
      for (const { index, 0: word } of matchesIn(node.nodeValue ?? '')) {
        const start = { startContainer: node, startOffset: index };
        marks.add(new StaticRange({ ...start, endContainer: node, endOffset: index + word.length }));
      }
    return drawn;
  };
  const found = searched.filter((_, at) => scores[at] === best);
  fillCard('results', pagedList(found, draw, SHOWN.results), count(found.length, 'result'));
  scrollTo(0, 0);
}
