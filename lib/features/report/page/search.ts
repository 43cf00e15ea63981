// Search as you type: every word must occur, whatever its case and accents.
import type { Entry } from '../page-data.ts';
import { data } from './data.ts';
import { SECTION_TITLES } from './days.ts';
import { amount, badge, element, fill, pagedList, part, quiet } from './dom.ts';
import { dateOf, marksOf, metaLine, row, successorOf, textOf } from './entry.ts';
import { handoffRow } from './panels.ts';

const FIRST_RESULTS = 40;

const fold = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

let folded: string[] | undefined;

/** Done once, as the search box is entered, so that neither loading nor the first letter waits for it. */
export function prepareSearch(): string[] {
  folded ??= data.entries.map(({ text, date, branch = '', id }) => fold(`${text} ${date} ${branch} ${id}`));
  return folded;
}

export function showResults(query: string): void {
  const words = fold(query).split(/\s+/).filter(Boolean);
  part('found').hidden = words.length === 0;
  part('overview').hidden = words.length > 0;
  if (words.length === 0) return;

  const matches = (text = ''): boolean => words.every((word) => text.includes(word));
  const texts = prepareSearch();
  const found = data.entries.filter((_, index) => matches(texts[index])).reverse();
  const holds = ({ status }: Entry): boolean => !status || status === 'open';
  const handoffs = data.handoffs.filter(({ topic, description, body, revisions }) =>
    matches(fold([topic, description, body, ...revisions.map(({ reason }) => reason)].join(' '))),
  );
  const results = [...handoffs, ...found.filter(holds), ...found.filter((entry) => !holds(entry))];
  const draw = (result: (typeof results)[number]): HTMLElement =>
    highlighted('topic' in result ? handoffRow(result) : resultRow(result), words);
  fill(part('results-aside'), amount(results.length, 'result'));
  fill(
    part('results-body'),
    results.length > 0 ? pagedList(results, draw, FIRST_RESULTS) : quiet('Nothing holds all of these words.'),
  );
}

function resultRow(entry: Entry): HTMLElement {
  const meta = metaLine(badge(SECTION_TITLES[entry.section], entry.section), dateOf(entry), ...marksOf(entry));
  return row(entry, meta, textOf(entry), successorOf(entry));
}

function highlighted(result: HTMLElement, words: readonly string[]): HTMLElement {
  const walker = document.createTreeWalker(result, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  for (const node of nodes) if (!node.parentElement?.closest('.meta')) markWords(node, words);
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
