// Telling the person, in a few words, how long memory has changed since they were last told.
import * as z from 'zod/mini';
import type { Hook } from '../../core/capture/hook.ts';
import { wordsHash } from '../../core/format/item.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { Store } from '../../core/store/store.ts';
import { count } from '../../core/text/cut.ts';

/** A hash of each line, as it was at the last start. */
const SEEN = `${LOCAL.cache}/long-memory-seen.json`;

export function longMemoryNews({ project: { memory }, event }: Hook): string | undefined {
  const lines = new Store(memory).facts
    .sheet('page')
    .entries()
    .map(({ item }) => wordsHash(item));
  const seen = memory.readState(SEEN, z.array(z.string()));
  const added = seen ? lines.filter((line) => !seen.includes(line)).length : 0;
  const removed = seen ? seen.filter((line) => !lines.includes(line)).length : 0;
  if (!seen || (added + removed > 0 && !event.isScripted)) memory.writeState(SEEN, lines);
  const changes = [added > 0 && `${count(added, 'line')} added`, removed > 0 && `${count(removed, 'line')} removed`];
  return added + removed > 0 ? `long memory changed: ${changes.filter(Boolean).join(', ')} (/memories)` : undefined;
}
