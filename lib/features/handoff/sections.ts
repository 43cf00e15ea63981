// The five sections of a handoff's body, under whatever headings people give them.
import type { MarkedToken } from 'marked';
import { markdownBlocks } from '../../core/store/front-matter.ts';
import { cut, oneLine } from '../../core/text/cut.ts';
import { dedupeKey, normalizeWords } from '../../core/text/words.ts';

const NAMES = {
  Diagnosis: 'diagnos[ie]s|problem|symptoms?|findings',
  'Root causes': 'root causes?|causes',
  'Wrong turns': 'wrong turns?|dead ends?|ruled out|failed attempts|what (?:(?:was|we|i) tried|did(?:n.t| not) work)',
  Plan: 'plan|next steps',
  Landmines: 'land ?mines?|gotchas|pitfalls|traps',
};
export type Title = keyof typeof NAMES;

const TITLES = Object.keys(NAMES) as Title[];
/** A name on a line of its own, in bold or with a colon. */
const LABEL = new RegExp(`^(?=\\*\\*|.*: *$)\\**(${Object.values(NAMES).join('|')})[:* ]*$`, 'gim');
const NOTHING = /^[_*(—-]*(?:(?:none|nothing)(?: yet| so far)?|n\/a|tbd)?[_*).]*$/i;
const FAR_TOO_MANY_LINES = 250;

/** `start` and `end` number the lines below its heading. */
type Section = { title?: Title; depth: number; start: number; end: number; blocks: MarkedToken[] };

function sectionsOf(body: string): Section[] {
  let section: Section = { depth: 0, start: 0, end: 0, blocks: [] };
  const sections = [section];
  for (const block of markdownBlocks(`${body.replace(LABEL, '###### $1')}\n`)) {
    const end = section.end + block.raw.split('\n').length - 1;
    const [depth, name] = block.type === 'heading' ? [block.depth, normalizeWords(block.text)] : [Infinity, ''];
    const title = TITLES.find((each) => new RegExp(`^(?:\\d+ |the )?(?:${NAMES[each]})\\b`).test(name));
    // Below Wrong turns, "Root cause" or "Plan B" is one of its own points.
    if (depth <= section.depth || (title && section.title !== 'Wrong turns')) {
      section = { title, depth, start: section.end + block.raw.trimEnd().split('\n').length, end, blocks: [] };
      sections.push(section);
    } else if (block.type !== 'space' && block.type !== 'hr') section.blocks.push(block);
    section.end = end;
  }
  return sections;
}

/** As Markdown: each bullet with what hangs below it, each paragraph or table row, or all under a subheading. */
function pointsAmong(blocks: readonly MarkedToken[]): string[] {
  const points: string[] = [];
  let isUnderHeading = false;
  for (const block of blocks) {
    isUnderHeading ||= block.type === 'heading';
    if (block.type === 'heading') points.push(`${block.text}:`);
    else if (isUnderHeading || block.type === 'code') points.push(`${points.pop() ?? ''}\n${block.raw.trimEnd()}`);
    else if (block.type === 'list') points.push(...block.items.map(({ text }) => text));
    else if (block.type === 'table') points.push(...block.rows.map((row) => row.map(({ text }) => text).join(' | ')));
    else points.push(block.raw);
  }
  return points.map((point) => point.trim()).filter((point) => !NOTHING.test(point));
}

const pointsOf = (body: string, wanted: Title): string[] =>
  sectionsOf(body).flatMap(({ title, blocks }) => (title === wanted ? pointsAmong(blocks) : []));

const plain = (markdown: string): string => oneLine(markdown.replace(/\*\*|^ *[-*+] /gm, ''));

export const textsOf = (body: string, title: Title): string[] => pointsOf(body, title).map(plain);

/** For a handoff that has no description: its title if that says more than the topic, else how it begins. */
export function describe(body: string, topic: string): string {
  const title = /^# (?:hand-?off\b[ :—–-]*)?(.*)/i.exec(body)?.[1];
  const openings = [title, textsOf(body, 'Diagnosis')[0], /^[^#\s-].*/m.exec(body)?.[0]];
  const candidates = openings.map((text) => plain(text ?? ''));
  return cut(candidates.find((text) => text && normalizeWords(text) !== normalizeWords(topic)) ?? topic, 160);
}

/** What the writer should know about its shape. None of it stops a handoff from being saved. */
export function remarksOn(body: string): string[] {
  const present = sectionsOf(body).flatMap(({ title, blocks }) => (blocks.length > 0 ? title : []));
  const [lacking, lines] = [TITLES.filter((title) => !present.includes(title)), body.split('\n').length];
  const remarks = lacking.length > 0 ? [`It lacks sections: ${lacking.join(', ')}.`] : [];
  if (lines > FAR_TOO_MANY_LINES) remarks.push(`At ${lines} lines it is far longer than the usual 50–150.`);
  return remarks;
}

/** Puts back each earlier wrong turn whose words the new text lacks: above the new ones, or in place of a "None". */
export function keepWrongTurns(body: string, earlierBodies: readonly string[]): { body: string; restored: string[] } {
  const present = textsOf(body, 'Wrong turns').map(dedupeKey);
  const earlier = earlierBodies.flatMap((old) => pointsOf(old, 'Wrong turns'));
  // A point may have been added to. Spacing, case and punctuation do not count.
  const isKept = (key: string): boolean => present.some((words) => ` ${words} `.includes(` ${key} `));
  const byKey = new Map(earlier.map((point) => [dedupeKey(plain(point)), point]));
  const missing = [...byKey].flatMap(([key, point]) => (isKept(key) ? [] : point));
  if (missing.length === 0) return { body, restored: [] };
  const list = missing.map((point) => `- ${point.replace(/\n(?=.)/g, '\n  ')}`);
  const lines = body.split('\n');
  const section = sectionsOf(body).find(({ title }) => title === 'Wrong turns');
  if (section) lines.splice(section.start, present.length > 0 ? 0 : section.end - section.start, ...list, '');
  else lines.push('', '## Wrong turns', ...list);
  return { body: lines.join('\n').trimEnd(), restored: missing.map(plain) };
}
