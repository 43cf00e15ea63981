// The file long_memory.md: reading a person's edits out of it, and writing lines into it.
import { normalizeWords } from '../../core/text/words.ts';
import { FORMAT, type Item, isReworded, mayBeReworded, textHash } from './item.ts';
import { formatLine, hasBox, parseLine, withComment } from './line.ts';
import { type Block, ensureHeadings, formatPage, type Layout, type Page, parsePage, sectionEnd } from './page.ts';

const HABITS = 'how we work';

/** Learned comes last, so that a line which is added to the end of the file does not become open work. */
const HEADINGS: Layout = {
  pinned: 'decided',
  [HABITS]: 'decided',
  decided: 'decided',
  pending: 'pending',
  learned: 'encountered',
};

/** Earlier versions ended the file with a Timeline. It is still read. */
export const LONG_LAYOUT: Layout = { ...HEADINGS, timeline: 'done' };

/** The key and its value, however a formatter has wrapped or bracketed it. */
const ID_LIST = /^ids\s*:.*(?:\n[ \t\]-](?!--).*)*\n/m;

/** A title that was typed above the front matter goes below it. */
const TITLE_ON_TOP = /^(#.*\n\s{0,20})(---\nformat:.*\n(?:.+\n){0,400}?---\n)/;

export function parseLongMemory(text = ''): Page {
  const page = parsePage(text.trim() ? text.replace(TITLE_ON_TOP, '$2$1') : '# Long memory\n', LONG_LAYOUT);
  for (const { item, under, raw } of page.blocks) {
    if (!item) continue;
    const isAppended = item.date === '' && (under === 'timeline' || (under === 'learned' && hasBox(raw)));
    if (isAppended || under === 'pinned') item.section = hasBox(raw) ? 'pending' : 'decided';
    if (under === HABITS) item.kind ??= 'habit';
  }
  return page;
}

export function headingFor(item: Item): string {
  if (item.pin) return 'pinned';
  if (item.kind === 'habit') return HABITS;
  return { decided: 'decided', encountered: 'learned', pending: 'pending', done: 'timeline' }[item.section];
}

/** Typed, reworded, or moved by hand to Pinned or to a section of the person's own. */
export const isPersonsLine = ({ item, under }: Block): boolean =>
  item !== undefined &&
  ((item.by === 'hand' && !item.hash) || isReworded(item) || under === '' || (under === 'pinned' && !item.pin));

/** Whether a line of long memory has the later wording of a logged item. Its hash tells which wording it began with. */
export const rewords = (line: Item, logged: Item): boolean =>
  isReworded(line) && (!mayBeReworded(logged) || line.hash === textHash(logged.text));

/** An item that was reworded in both files keeps the log's wording, and the other stays as a typed line. */
export function withRivalWording(logged: Item | undefined, block: Block): Block {
  const { item, raw } = block;
  if (
    !item ||
    !logged ||
    !isReworded(item) ||
    rewords(item, logged) ||
    normalizeWords(item.text) === normalizeWords(logged.text)
  )
    return block;
  const typed = withComment(raw, '');
  return { ...block, raw: typed, item: parseLine(typed, item.section, '') };
}

/** Listed but absent: a person deleted the line. A file cut off before its last heading proves nothing. */
export function deletedIds(page: Page): string[] {
  if (!page.blocks.some((block) => block.isHeading)) return [];
  const listed = ID_LIST.exec(page.frontMatter)?.[0].match(/[\w-]+\.\w+/g) ?? [];
  return listed.filter((id) => !page.blocks.some(({ raw }) => raw.includes(id)));
}

/** Comments count against the cap, and the log has the rest. */
export function longLine(item: Item): Block {
  const { id, date, section, text, by, pin } = item;
  const line: Item = { id, date, time: '', section, text, by, pin, hash: textHash(text) };
  return { raw: formatLine(line, 'date').replace(/ by=\w+(?=[^<]*$)/, ''), under: headingFor(item), item: line };
}

/** Without an empty Timeline. An empty Learned goes with it, to be put back as the last heading. */
function withoutTimeline(blocks: readonly Block[]): Block[] {
  const isEmpty = (name: string): boolean =>
    blocks.every(({ under, raw, isHeading }) => under !== name || isHeading || raw === '');
  if (!blocks.some(({ under }) => under === 'timeline') || !isEmpty('timeline')) return [...blocks];
  const gone = ['timeline', 'learned'].filter(isEmpty);
  return blocks.filter(({ under }) => !gone.includes(under));
}

/** `base` holds what is the person's; `lines` are added under their headings, in the order given. */
export function formatLongMemory(base: Page, lines: readonly Block[]): string {
  const page = { frontMatter: '', blocks: withoutTimeline(base.blocks) };
  ensureHeadings(page, HEADINGS);
  for (const line of lines) page.blocks.splice(sectionEnd(page, line.under), 0, line);
  const ids = page.blocks.flatMap(({ item }) => (item?.hash ? [item.id] : []));
  const isYaml = /^\s*---\s*\n/.test(base.frontMatter);
  const otherKeys = isYaml
    ? base.frontMatter
        .replace(ID_LIST, '')
        .replace(/^(?:---|format\s*:).*\n?/gm, '')
        .trimStart()
    : '';
  page.frontMatter = `---\nformat: ${FORMAT}\n${otherKeys}ids: "${ids.join(' ')}"\n---\n`;
  return formatPage(page);
}
