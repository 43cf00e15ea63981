// The lasting items of the days that long memory draws on, so that a hook need not read those days again.
import * as z from 'zod/mini';
import type { Folder } from '../../core/store/folder.ts';
import { LOCAL } from '../../core/store/layout.ts';
import type { Item } from '../memory/item.ts';

const FILE = `${LOCAL.cache}/lasting.json`;

const item = z.custom<Item>((value) => typeof (value as Item | null)?.text === 'string');
const cacheSchema = z.object({
  /** What else long memory was condensed from: the date, the cap, and the versions of itself and the ledger. */
  inputs: z.string(),
  days: z.array(z.object({ date: z.string(), version: z.string(), items: z.array(item) })),
});

export type LastingCache = z.infer<typeof cacheSchema>;

export const readLastingCache = (folder: Folder): LastingCache | undefined => folder.readState(FILE, cacheSchema);
export const writeLastingCache = (folder: Folder, cache: LastingCache): void => folder.writeState(FILE, cache);
