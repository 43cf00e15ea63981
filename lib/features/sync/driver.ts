// Git's merge driver for a tracked .memory/. Git hands over one file at a time, and takes only that file back.

import { Ledger, parseEntries } from '../../core/format/ledger.ts';
import { mapThree, type Three } from '../../core/format/merge-parts.ts';
import type { Folder } from '../../core/store/folder.ts';
import { CONFIG, LEDGER, LONG_MEMORY } from '../../core/store/layout.ts';
import { DEFINITIONS } from '../../core/store/settings.ts';
import { Problem } from '../../core/text/problem.ts';
import { localToday } from '../../core/text/time.ts';
import { condense } from '../../old/memory/condense.ts';
import { deletedIds, parseLongMemory } from '../../old/memory/long-memory.ts';
import { mergeLedgers } from '../../old/memory/merge.ts';
import { itemsOf } from '../../old/memory/page.ts';
import { capIn, type Files, isNewer } from './files.ts';
import { mergeMarkdown, withoutTombstoned } from './merge-file.ts';

/** Returns the merged file, and any other that must be written beside it. */
export function mergeTracked(memory: Folder, name: string, texts: Three<string>): Files {
  const [, ours, theirs] = texts;
  if (name === LEDGER) return new Map([[name, mergeLedgers(parseEntries(`${ours}\n${theirs}`))]]);
  if ([ours, theirs].some((text) => isNewer(name, text))) {
    throw new Problem(`${name} has a newer format, and was not merged.`, 'Upgrade Carryover, then merge again.');
  }
  const ledger = new Ledger(memory.read(LEDGER)?.text ?? '');
  const merged = mergeMarkdown(
    name,
    mapThree(texts, (text) => withoutTombstoned(name, text, ledger)),
  );
  if (name !== LONG_MEMORY) return merged;
  const cap = capIn(memory.read(CONFIG)?.text) ?? DEFINITIONS.longMemoryBytes.fallback;
  return new Map([[name, withinCap(merged.get(name) ?? '', ledger, cap)]]);
}

function withinCap(text: string, ledger: Ledger, cap: number): string {
  const current = parseLongMemory(text);
  // A tick or a deletion has yet to reach the log, which only the next turn's condensing can see to.
  const hasFreshEdits = deletedIds(current).length > 0 || itemsOf(current).some((item) => item.ticked && item.hash);
  if (Buffer.byteLength(text) <= cap || hasFreshEdits) return text;
  return condense({ current, days: new Map(), ledger, cap, today: localToday() }).text;
}
