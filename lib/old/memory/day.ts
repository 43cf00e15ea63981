// The daily file: four fixed sections, and the list of turns that it has taken in.
import { byTime } from '../../core/text/time.ts';
import { FORMAT, type Item, isTyped, textHash, turnOf } from './item.ts';
import { findComment, formatComment, formatLine, tickLine } from './line.ts';
import {
  type Block,
  ensureHeadings,
  formatPage,
  itemsOf,
  type Layout,
  type Page,
  parsePage,
  sectionEnd,
} from './page.ts';

export const DAY_LAYOUT: Layout = { done: 'done', decided: 'decided', encountered: 'encountered', pending: 'pending' };
const TURN_LIST = '<!-- turns';

export const isTurnList = ({ raw }: Block): boolean => raw.startsWith(TURN_LIST);

export const turnsIn = (list: string): string[] => list.match(/[0-9a-f]{10}/g) ?? [];

export class Day {
  readonly date: string;
  readonly page: Page;
  /** A turn stays listed when a person deletes its lines, so that a replay does not bring them back. */
  readonly turns = new Set<string>();
  changed = false;
  private readonly blockById = new Map<string, Block>();

  constructor(date: string, text?: string) {
    this.date = date;
    this.page = parsePage(
      text?.trim() ? text : `---\nformat: ${FORMAT}\ndate: ${date}\n---\n# ${date}\n`,
      DAY_LAYOUT,
      date,
    );
    for (const block of this.page.blocks) {
      if (isTurnList(block)) for (const turn of turnsIn(block.raw)) this.turns.add(turn);
      if (block.item && !this.blockById.has(block.item.id)) this.register(block, block.item);
    }
  }

  get items(): Item[] {
    return itemsOf(this.page);
  }

  find(id: string): Item | undefined {
    return this.blockById.get(id)?.item;
  }

  itemsOfTurn(turn: string): Item[] {
    return [...this.blockById].flatMap(([id, { item }]) => (id.startsWith(turn) && item) || []);
  }

  /** Writes generated text: a new line in order of time, or over the line with the same id. */
  put(generated: Item): Item {
    const item = { ...generated, hash: textHash(generated.text) };
    this.place(item, formatLine(item, 'time'));
    return item;
  }

  /** Like `put`, for a line that already has its text. */
  place(item: Item, raw: string): void {
    const existing = this.blockById.get(item.id);
    if (existing?.raw === raw && existing.item?.section === item.section) return;
    this.changed = true;
    if (existing?.item?.section === item.section) {
      Object.assign(existing, { raw, item });
      return;
    }
    if (existing) this.remove(item.id);
    const { blocks } = this.page;
    if (!blocks.some((block) => block.isHeading && block.under === item.section)) ensureHeadings(this.page, DAY_LAYOUT);
    let at = sectionEnd(this.page, item.section);
    const isLater = (other?: Item): boolean => other !== undefined && other.time !== '' && byTime(other, item) > 0;
    while (isLater(blocks[at - 1]?.item)) at--;
    const block = { raw, under: item.section, item };
    blocks.splice(at, 0, block);
    this.register(block, item);
  }

  /** Changes machine fields and leaves the visible text as it is. A typed line has nowhere to keep them. */
  annotate(id: string, fields: Partial<Item>): void {
    const block = this.blockById.get(id);
    const comment = block && findComment(block.raw);
    if (!block?.item) return;
    block.item = { ...block.item, ...fields };
    if (!comment) return;
    const raw = block.raw.slice(0, comment.start) + formatComment(block.item) + block.raw.slice(comment.end);
    this.changed ||= raw !== block.raw;
    block.raw = raw;
  }

  tick(id: string): void {
    const block = this.blockById.get(id);
    if (block?.item && !block.item.ticked) this.place({ ...block.item, ticked: true }, tickLine(block.raw));
  }

  remove(id: string): void {
    if (!this.blockById.delete(id)) return;
    this.page.blocks = this.page.blocks.filter((block) => block.item?.id !== id);
    this.changed = true;
  }

  toString(): string {
    ensureHeadings(this.page, DAY_LAYOUT);
    const blocks = this.page.blocks.filter((block) => !isTurnList(block));
    if (this.turns.size > 0) {
      const afterTitle = blocks.findIndex((block) => block.under === '' && block.raw.startsWith('# ')) + 1;
      blocks.splice(afterTitle, 0, { raw: `${TURN_LIST} ${[...this.turns].sort().join(' ')} -->`, under: '' });
    }
    return formatPage({ ...this.page, blocks });
  }

  private register(block: Block, item: Item): void {
    this.blockById.set(item.id, block);
    if (!isTyped(item)) this.turns.add(turnOf(item.id));
  }
}
