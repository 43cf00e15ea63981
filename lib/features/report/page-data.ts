// What the page's script is given.

import type { Item, Status } from '../../old/memory/item.ts';
import type { Handoff } from '../handoff/handoff.ts';

type Shown = 'id' | 'date' | 'time' | 'section' | 'text' | 'by' | 'branch' | 'kind' | 'pin' | 'replacedBy';

export interface PageItem extends Pick<Item, Shown> {
  /** Left out when it is `current`, as most are. */
  status?: Status;
  /** From the person's own store, so it belongs to no day of this project. */
  isPersonal?: boolean;
}

export interface PageData {
  today: string;
  /** How to run Carryover at the project's root. */
  program: string;
  /** Oldest first, and then the personal ones. */
  items: PageItem[];
  long: { heading: string; ids: string[]; prose: string[] }[];
  /** Ids, newest first. */
  open: string[];
  decisions: string[];
  handoffs: Handoff[];
}
