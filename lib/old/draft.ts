import type { Item } from './memory/item.ts';
/** An item as it is selected, before it has an id, a time and a place among what is already known. */
export interface Draft extends Pick<Item, 'section' | 'by' | 'kind' | 'ref' | 'files' | 'commit'> {
  text: string;
  /** 1 to 9. From 4 up it may enter long memory. */
  weight: number;
  /** What its id is a hash of, if not its text: the part that stays the same when the turn grows. */
  source?: string;
  /** It holds words of the reply before its turn. */
  borrows?: boolean;
  /** The index of the step that it came from; -1 for the request. */
  step: number;
}
