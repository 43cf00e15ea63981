// Search as you type, whatever the case, the accents or a word's ending.
import { wordsOf } from '../../../core/format/item.ts';
import { searchTerms } from '../../search/terms.ts';
import type { Row } from '../html.ts';
import { byId, drawRow } from './rows.ts';

const SHORTEST_ID = 6;
/** A phrase in quotes, which may not be closed yet, or a word. */
const TERM = /(?<=["“])[^"“”\s][^"“”]*|[^\s"“”']+/g;

/** It keeps the length, so that a match is at the same place in the text as it was written. */
const fold = (text: string): string =>
  text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize('NFD').charAt(0)).toLowerCase();

/** Handoffs and facts, then the diary from its end. */
const { files = [], diary = [] } = Object.groupBy(byId.values(), ({ file }) => (file ? 'files' : 'diary'));
const rows = [...files.reverse(), ...diary];
let texts: string[] | undefined;

function patternOf(term: string): RegExp {
  const [stem] = /^[a-z]+$/.test(term) ? searchTerms(term) : [];
  const literal = term.replace(/[^\w\s\u0080-\uffff]/g, '\\$&');
  return new RegExp(stem ? `${literal}|${stem.replace(/i$/, '[iy]').replace(/(?<=...)e$/, 'e?')}` : literal, 'g');
}

/** The rows that hold every term, or else as many as any does; and how to draw one with its matches marked. */
export function search(query: string): { found: Row[]; draw(row: Row): HTMLElement } {
  texts ??= rows.map((row) => {
    const ownHeading = row.heading?.toLowerCase() !== row.section && row.heading;
    const { quote, when, files, revisions, date, branch } = row;
    return fold([wordsOf(row), ownHeading || '', quote, when, files, revisions, date, branch].join('\n'));
  });
  const terms = fold(query).match(TERM) ?? [];
  const patterns = terms.map(patternOf);
  const isNamed = ({ id, heading }: Row, term = ''): boolean =>
    term === heading?.toLowerCase() || (term.length >= SHORTEST_ID && id.includes(term));
  const scores = rows.map(
    (row, at) =>
      patterns.filter((pattern, index) => texts?.[at]?.search(pattern) !== -1 || isNamed(row, terms[index])).length,
  );
  const best = scores.reduce((most, score) => Math.max(most, score), 1);
  const marks = new Highlight();
  CSS.highlights.set('found', marks);
  const draw = (row: Row): HTMLElement => {
    const lines = row.file === 'handoff' ? row.body?.split('\n') : [];
    const passage = lines?.find((line) => patterns.some((pattern) => fold(line).search(pattern) >= 0));
    const drawn = drawRow(row, { passage });
    const walker = document.createTreeWalker(drawn, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode())
      for (const match of patterns.flatMap((pattern) => [...fold(node.nodeValue ?? '').matchAll(pattern)])) {
        const [startOffset, endOffset] = [match.index, match.index + match[0].length];
        marks.add(new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset }));
      }
    return drawn;
  };
  return { found: rows.filter((_, at) => scores[at] === best), draw };
}
