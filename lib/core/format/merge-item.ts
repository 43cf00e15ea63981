// One item that both sides changed: its words, its box and each field of its comment are merged separately.
import { type Item, isHandEdited, wordsOf } from './item.ts';
import { withMarks, withoutComment } from './line.ts';
import { greater, mapThree, pick, type Three } from './merge-parts.ts';

export interface ItemLine {
  raw: string;
  item: Item;
}

/** These belong to the words, and come from the side whose words are kept. */
const OF_THE_WORDS = new Set(['id', 'text', 'body', 'hash', 'date', 'time', 'tz', 'by', 'author', 'steps', 'partial']);

/** Returns its text. When two people reworded it, the wording that lost follows as a typed line. */
export function mergeItem(lines: Three<ItemLine>): string {
  const [base, ours, theirs] = lines;
  const rewritten = [ours, theirs].filter(({ item }) => !base || wordsOf(item) !== wordsOf(base.item));
  const changed = rewritten.length > 0 ? rewritten : [ours, theirs];
  const [kept = ours, other] = changed.toSorted((a, b) => (rank(a, base) < rank(b, base) ? 1 : -1));
  const item = { ...kept.item };
  for (const field of new Set([...Object.keys(ours.item), ...Object.keys(theirs.item)]) as Set<keyof Item>) {
    const values = mapThree(lines, (line) => line.item[field]);
    if (!OF_THE_WORDS.has(field)) Object.assign(item, { [field]: pick(values, combine) });
  }
  const isSame = JSON.stringify(item) === JSON.stringify(kept.item);
  const raw = isSame ? kept.raw : withMarks(kept.raw, item);
  const hasRival = other && wordsOf(other.item) !== wordsOf(item) && isHandEdited(other.item);
  return hasRival ? `${raw}\n${withoutComment(other.raw)}` : raw;
}

/** A person's words before a program's, then those of the longer turn. The line itself breaks a tie. */
function rank({ raw, item }: ItemLine, base?: ItemLine): string {
  const steps = String(item.steps ?? 0).padStart(9, '0');
  return `${Number(isHandEdited(item))}${steps}${Number(!item.partial)}${Number(raw !== base?.raw)}${raw}`;
}

const combine = <Value>(ours: Value, theirs: Value): Value =>
  Array.isArray(ours) && Array.isArray(theirs)
    ? ([...new Set([...ours, ...theirs])].sort() as Value)
    : greater(ours, theirs);
