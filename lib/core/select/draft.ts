import type { Kind, Provenance, Section } from '../memory/item.ts';

/** An item as the rules select it, before it has an id, a time and a place among what is already known. */
export interface Draft {
  section: Section;
  text: string;
  by: Provenance;
  kind?: Kind;
  /** 1 to 9. From 4 up it may enter long memory. */
  weight: number;
  /** What its id is a hash of, if not its text: the part that stays the same when the turn grows. */
  source?: string;
  /** The index of the step that it came from; -1 for the request. */
  step: number;
  /** Set when it was inferred and not said outright. A turn keeps only its best guess in each section. */
  evidence?: number;
  ref?: string;
  files?: string[];
  commit?: string;
}
