// What the page's script is given.

import type { Item, Status } from '../../core/memory/item.ts';
import type { Handoff } from '../handoff/handoff.ts';

type Shown = 'id' | 'date' | 'time' | 'section' | 'text' | 'by' | 'branch' | 'kind' | 'pin' | 'replacedBy';

export interface Entry extends Pick<Item, Shown> {
  /** Left out when it is `current`, as most are. */
  status?: Status;
}

export interface PageData {
  today: string;
  /** Oldest first. */
  entries: Entry[];
  /** Ids, newest first. */
  open: string[];
  decisions: string[];
  handoffs: Handoff[];
}
