// The wording of a Done item, for those who read it back.
import type { Item } from './item.ts';

/** Follows the files in a Done item, if no commit came after the edits. */
export const NOT_COMMITTED = ' (not committed)';

/** A Done item reads "request → outcome". */
export const requestOf = (done: Item): string => done.text.split(' → ')[0] ?? done.text;
