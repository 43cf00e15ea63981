// `sync.share knowledge`: the record of one's work stays at home. What the branch already has stays on it, so that
// holding back never reads as deleting.
import { Day, isTurnList } from '../../old/memory/day.ts';
import { formatLongMemory, parseLongMemory } from '../../old/memory/long-memory.ts';
import { type Block, formatPage, type Page } from '../../old/memory/page.ts';

/** These quote requests. */
const WORK_HEADINGS = ['done', 'pending', 'timeline'];

function isWork({ raw, under, item, isHeading }: Block): boolean {
  if (raw === '' || isHeading || item?.pin || item?.kind === 'page' || under === 'pinned') return false;
  return WORK_HEADINGS.includes(item?.section ?? under);
}

function withoutNewWork(blocks: readonly Block[], shared: readonly Block[]): Block[] {
  const keyOf = ({ item, raw }: Block): string => item?.id ?? raw;
  const known = new Map(shared.map((block) => [keyOf(block), block]));
  return blocks.flatMap((block) => {
    if (!isWork(block)) return block;
    const old = known.get(keyOf(block));
    // A tick or a mark may go out; new words may not.
    return !old ? [] : old.item?.text === block.item?.text ? block : { ...block, raw: old.raw };
  });
}

/** A day from which lines are held back lists no turn for them. */
export function partOfDay(date: string, page: Page, shared: string | undefined): string {
  const day = new Day(date, formatPage({ ...page, blocks: page.blocks.filter((block) => !isTurnList(block)) }));
  for (const turn of new Day(date, shared).turns) day.turns.add(turn);
  return day.toString();
}

export function knowledgeOfDay(date: string, text: string, shared: string | undefined): string {
  const { page } = new Day(date, text);
  return partOfDay(date, { ...page, blocks: withoutNewWork(page.blocks, new Day(date, shared).page.blocks) }, shared);
}

export function knowledgeOfLongMemory(text: string, shared: string | undefined): string {
  const own = parseLongMemory(text);
  return formatLongMemory({ ...own, blocks: withoutNewWork(own.blocks, parseLongMemory(shared).blocks) }, []);
}
