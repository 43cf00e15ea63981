// `sync.share knowledge`: the record of one's work stays at home. What the branch already has stays on it, so that
// holding back never reads as deleting.
import { Day } from '../memory/day.ts';
import { formatLongMemory, parseLongMemory } from '../memory/long-memory.ts';
import { type Block, formatPage } from '../memory/page.ts';

/** These quote requests. */
const WORK_HEADINGS = ['done', 'pending', 'timeline'];

function isWork({ raw, under, item, isHeading }: Block): boolean {
  if (raw === '' || isHeading || item?.pin || under === 'pinned') return false;
  return WORK_HEADINGS.includes(under) || WORK_HEADINGS.includes(item?.section ?? '');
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

/** Undefined if the day has nothing to share. */
export function knowledgeOfDay(date: string, text: string, shared: string | undefined): string | undefined {
  const [own, known] = [new Day(date, text).page, new Day(date, shared)];
  const blocks = withoutNewWork(own.blocks, known.page.blocks).filter(({ raw }) => !raw.startsWith('<!-- turns'));
  const day = new Day(date, formatPage({ ...own, blocks }));
  for (const turn of known.turns) day.turns.add(turn);
  const result = day.toString();
  return shared === undefined && result === new Day(date).toString() ? undefined : result;
}

export function knowledgeOfLongMemory(text: string, shared: string | undefined): string {
  const own = parseLongMemory(text);
  return formatLongMemory({ ...own, blocks: withoutNewWork(own.blocks, parseLongMemory(shared).blocks) }, []);
}
