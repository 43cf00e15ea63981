// What can be told about a handoff from its body alone.
import { cut } from '../../core/text/cut.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { outline, plainText } from '../../old/outline.ts';
import { pointsOf, SECTION_TITLES, sectionsOf } from './sections.ts';

const DESCRIPTION_LIMIT = 160;
const MOST_CITATIONS = 12;
const FAR_TOO_MANY_LINES = 250;
const PATH = /^(?:\.\/)?((?:[^/:\\]+\/)*[^/:\\]*[^/:\\.]\.[A-Za-z][A-Za-z0-9]{0,9})(?:(?::|#L)\d[\d:L–-]*)?[.:!?]?$/;

/** For one that has no description: its title if that says more than the topic, else how it begins. */
export function describe(body: string, topic: string): string {
  const blocks = outline(body);
  const isTitle = blocks[0]?.kind === 'heading' && sectionsOf(body)[0]?.heading.start !== blocks[0].start;
  const title = isTitle ? (blocks[0]?.text.replace(/^hand-?off\b[\s:—–-]*/i, '') ?? '') : '';
  const opening = blocks.find(({ kind, text }) => kind !== 'heading' && !/^\W*(?:status|date|branch|---)/i.test(text));
  const candidates = [title, pointsOf(body, 'Diagnosis')[0]?.text, plainText(opening?.text ?? '')];
  return cut(
    candidates.find((text) => text && normalizeWords(text) !== normalizeWords(topic)) ?? (title || topic),
    DESCRIPTION_LIMIT,
  );
}

/** Paths inside the project, in order of mention. */
export function pathsIn(text: string): string[] {
  const words = text.split(/[\s`'"()<>,;*|]+/).filter((word) => word.length < 300);
  const paths = words.flatMap((word) => PATH.exec(word.replace(/^\[|\]$/g, ''))?.[1] ?? []);
  return [...new Set(paths)].filter((path) => !/^~|(?:^|\/)(?:\.\.|node_modules|\.memory)\/|[{$]/.test(path));
}

/** The files that the findings rest on. A plan may name files to come, and a wrong turn files that were taken back. */
export function citationsIn(body: string): string[] {
  const sections = sectionsOf(body).filter(({ title }) => title === 'Plan' || title === 'Wrong turns');
  const speculative = new Set(sections.flatMap(({ blocks }) => blocks.map(({ start }) => start)));
  const findings = outline(body).filter(({ start, kind }) => !speculative.has(start) && kind !== 'code');
  // Without a folder, `Node.js` and `cart.total` would pass for files; so would a web address without its scheme.
  return pathsIn(findings.map(({ text }) => text).join(' '))
    .filter((path) => path.includes('/') && !/^[^/]+\.\w+\//.test(path))
    .slice(0, MOST_CITATIONS);
}

/** What the writer should know about its shape. None of it stops a handoff from being saved. */
export function remarksOn(body: string): string[] {
  const present = sectionsOf(body).flatMap(({ title, blocks }) => (blocks.length > 0 ? title : []));
  const lacking = SECTION_TITLES.filter((title) => !present.includes(title));
  const lines = body.split('\n').reduce((sum, line) => sum + Math.max(1, Math.round(line.length / 200)), 0);
  return [
    lacking.length > 0 ? `It lacks ${lacking.length === 1 ? 'a section' : 'sections'}: ${lacking.join(', ')}.` : '',
    lines > FAR_TOO_MANY_LINES ? `At ${lines} lines it is far longer than the usual 50–150.` : '',
  ].filter(Boolean);
}
