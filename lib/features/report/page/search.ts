// Search as you type: every term must occur in what the result shows, whatever its case and accents.
import { titleOf } from '../../../old/memory/item.ts';
import type { PageItem } from '../page-data.ts';
import { data } from './data.ts';
import { amount, badge, element, fill, pagedList, part, quiet } from './dom.ts';
import { dateOf, marksOf, metaLine, row, shownBranch, successorOf, textOf } from './item.ts';
import { markdown } from './markdown.ts';
import { handoffRow } from './panels.ts';

const FIRST_RESULTS = 40;
const SHORTEST_ID = 6;
/** A phrase in quotes, which may not be closed yet, or a word. */
const TERM = /["“„«]([^"“”»]*)["“”»]?|['‘]([^'’]+)['’](?!\S)|(\S+)/g;

interface Searchable {
  text: string;
  /** Section names. A term must be a whole word of them: "count" does not ask for all that was Encountered. */
  labels: string;
  id?: string;
  draw(): HTMLElement;
}

const fold = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/[\u0300-\u036f`]/g, '')
    .toLowerCase();

const searchable = (texts: string[], labels: string[], draw: Searchable['draw'], id?: string): Searchable => ({
  text: fold(texts.join(' ')),
  labels: ` ${labels.join(' ').toLowerCase()} `,
  id,
  draw,
});

let searchables: Searchable[] | undefined;

/** In the order of results. Done as the search box is entered, so that neither loading nor the first letter waits. */
export function prepareSearch(): Searchable[] {
  if (searchables) return searchables;
  const headings = new Map(data.long.flatMap(({ heading, ids }) => ids.map((id) => [id, heading])));
  const ofItem = (item: PageItem): Searchable => {
    const labels = [titleOf(item.section)];
    const heading = headings.get(item.id);
    if (heading && heading !== labels[0]) labels.push(heading);
    return searchable([item.text, item.date, shownBranch(item)], labels, () => resultRow(item, labels), item.id);
  };
  const newestFirst = data.items.toReversed();
  const holds = ({ status }: PageItem): boolean => !status || status === 'open';
  searchables = [
    ...data.handoffs.map((handoff) => {
      const { topic, description, body, revisions, status } = handoff;
      const texts = [topic, description, body, ...revisions.map(({ reason }) => reason)];
      return searchable(texts, ['handoff handoffs', status], () => handoffRow(handoff));
    }),
    ...data.long.flatMap(({ heading, prose }) =>
      prose.length > 0 ? searchable(prose, [heading], () => proseRow(heading, prose)) : [],
    ),
    ...newestFirst.filter(holds).map(ofItem),
    ...newestFirst.filter((item) => !holds(item)).map(ofItem),
  ];
  return searchables;
}

export function showResults(query: string): void {
  part('found').hidden = query.trim() === '';
  part('overview').hidden = query.trim() !== '';
  if (query.trim() === '') return;

  const terms = [...fold(query).matchAll(TERM)].map((match) => match.slice(1).join('').trim()).filter(Boolean);
  const results = prepareSearch().filter(({ text, labels, id }) =>
    terms.every(
      (term) =>
        text.includes(term) || labels.includes(` ${term} `) || (term.length >= SHORTEST_ID && id?.startsWith(term)),
    ),
  );
  fill(part('results-aside'), amount(results.length, 'result'));
  fill(
    part('results-body'),
    results.length > 0
      ? pagedList(results, ({ draw }) => highlighted(draw(), terms), FIRST_RESULTS)
      : quiet('Nothing holds all of these words.'),
  );
}

function resultRow(item: PageItem, labels: readonly string[]): HTMLElement {
  const marks = marksOf({ ...item, pin: item.pin && !labels.includes('Pinned') });
  const meta = metaLine(...labels.map((label) => badge(label, item.section)), dateOf(item), ...marks);
  return row(item, meta, textOf(item), successorOf(item));
}

const proseRow = (heading: string, prose: readonly string[]): HTMLElement =>
  element('li', { className: 'item' }, metaLine(badge(heading)), markdown(prose.join('\n')));

function highlighted(result: HTMLElement, words: readonly string[]): HTMLElement {
  const walker = document.createTreeWalker(result, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  for (const node of nodes) if (!node.parentElement?.closest('.meta, .commands')) markWords(node, words);
  return result;
}

function markWords(node: Text, words: readonly string[]): void {
  // Folding changes lengths, so each folded unit remembers the letter that it came from.
  const letters = [...node.data];
  const origins = letters.flatMap((letter, index) => Array<number>(fold(letter).length).fill(index));
  const text = letters.map(fold).join('');
  const isMarked = letters.map(() => false);
  for (const word of words) {
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
      isMarked.fill(true, origins[at], origins[at + word.length] ?? letters.length);
    }
  }
  const starts = letters.flatMap((_, index) => (isMarked[index] === isMarked[index - 1] ? [] : index));
  const runs = starts.map((start, index) => {
    const run = letters.slice(start, starts[index + 1]).join('');
    return isMarked[start] ? element('mark', {}, run) : run;
  });
  node.replaceWith(...runs);
}
