// One item that both sides changed: its words, its box and each machine field are merged separately.

import { greater, mapThree, pick, type Three } from '../../core/format/merge-parts.ts';
import { type Item, isReworded, mayBeReworded } from './item.ts';
import { formatComment, tickLine, withComment } from './line.ts';

export interface ItemLine {
  raw: string;
  item: Item;
}

export interface MergedLine extends ItemLine {
  /** When two people reworded it, the wording that lost, as a typed line. */
  rival?: string;
}

/** These belong to the words, and come from the side whose words are kept. */
const OF_THE_WORDS = new Set(['id', 'text', 'hash', 'date', 'time', 'tz', 'by', 'author', 'steps', 'partial']);

export function mergeItem(lines: Three<ItemLine>): MergedLine {
  const [base, ours, theirs] = lines;
  const rewritten = [ours, theirs].filter(({ item }) => item.text !== base?.item.text);
  const changed = rewritten.length > 0 ? rewritten : [ours, theirs];
  const [kept = ours, other] = changed.toSorted((a, b) => (rank(a, base) < rank(b, base) ? 1 : -1));
  const item = { ...kept.item };
  for (const field of new Set([...Object.keys(ours.item), ...Object.keys(theirs.item)]) as Set<keyof Item>) {
    const values = mapThree(lines, (line) => line.item[field]);
    if (!OF_THE_WORDS.has(field)) Object.assign(item, { [field]: pick(values, combine) });
  }
  const comment = formatComment(item);
  const annotated = comment === formatComment(kept.item) ? kept.raw : withComment(kept.raw, ` ${comment}`);
  const raw = item.ticked === kept.item.ticked ? annotated : item.ticked ? tickLine(annotated) : untick(annotated);
  const hasRival = other !== undefined && other.item.text !== item.text && mayBeReworded(other.item);
  return { raw, item, rival: hasRival ? withComment(other.raw, '') : undefined };
}

/** A person's words before a program's, then those of the longer turn. The line itself breaks a tie. */
function rank({ raw, item }: ItemLine, base?: ItemLine): string {
  const steps = String(item.steps ?? 0).padStart(9, '0');
  const marks = [!item.partial, item.by === 'model', raw !== base?.raw].map(Number).join('');
  return `${Number(isReworded(item))}${steps}${marks}${raw}`;
}

const combine = <Value>(ours: Value, theirs: Value): Value =>
  Array.isArray(ours) && Array.isArray(theirs)
    ? ([...new Set([...ours, ...theirs])].sort() as Value)
    : greater(ours, theirs);

const untick = (raw: string): string => raw.replace(/\[[xX]\]/, '[ ]');
