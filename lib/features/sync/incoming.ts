// Merges another version of the memory into the store. It runs under the store's lock, and is safe to repeat.
import { DEFAULT_CRITERIA } from '../../core/curator/criteria.ts';
import { type LedgerEntry, parseEntries } from '../../core/format/ledger.ts';
import type { TextFile } from '../../core/store/folder.ts';
import { CONFIG, CRITERIA, DAYS, dateOfFile, HANDOFFS, LEDGER, LOCAL, LONG_MEMORY } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { redactorFor } from '../../core/store/redactor.ts';
import { type Settings, saveSetting } from '../../core/store/settings.ts';
import { Problem } from '../../core/text/problem.ts';
import { mergeLongMemory } from '../../old/memory/merge.ts';
import type { Memory } from '../../old/store/memory.ts';
import { Transaction } from '../../old/store/transaction.ts';
import { applyTombstones, tidyLedger } from '../forget/apply.ts';
import { capIn, type Files, isNewer, kindOf, mergeCaps } from './files.ts';
import { mask, unmask } from './mask.ts';
import { layoutOf, mergeMarkdown, withoutTombstoned } from './merge-file.ts';
import { dropCopies } from './retention.ts';

/** When one person paused capture, and how long they keep old days, is no business of another clone. */
const OWN_OPERATIONS = ['paused', 'resumed', 'skipped', 'pruned'];

export const sharedEntries = (ledger = ''): LedgerEntry[] =>
  parseEntries(ledger).filter(({ op }) => !OWN_OPERATIONS.includes(op));

export interface Incoming {
  /** What the store had taken in before. */
  base: Files;
  theirs: Files;
}

export interface Merged {
  /** The files that changed here. */
  received: string[];
  cap: number;
  /** Has read the store as it is now. */
  store: Transaction;
}

export function mergeIncoming(store: Transaction, project: Project, settings: Settings, incoming: Incoming): Merged {
  const { folder, lock } = store;
  const { base, theirs } = incoming;
  const received: string[] = [];
  const ownConfig = folder.read(CONFIG)?.text;
  const cap = mergeCaps([base.get(CONFIG), ownConfig, theirs.get(CONFIG)]);
  if (cap !== (capIn(ownConfig) ?? settings.longMemoryBytes)) {
    saveSetting(project, 'longMemoryBytes', cap);
    received.push(CONFIG);
  }
  store.adoptLongMemoryEdits();
  if (store.adoptMissing(sharedEntries(theirs.get(LEDGER)))) received.push(LEDGER);
  if (applyTombstones(store)) store.save(cap, { rebuild: true });
  store.saveLog();

  const isPruned = (name: string): boolean =>
    kindOf(name) === 'day' && (dateOfFile(name) ?? '') < store.ledger.prunedBefore;
  for (const name of new Set([...markdownIn(store), ...theirs.keys()].filter(isMarkdown))) {
    const hasChangedThere = theirs.get(name) !== base.get(name);
    if (!hasChangedThere && settings.retentionDays > 0 && isPruned(name)) continue;
    // Passing over a file that has changed elsewhere would look, next time, like undoing those changes.
    const found = hasChangedThere ? readOwn(store, name) : store.tolerate(() => readOwn(store, name) ?? null);
    if (!hasChangedThere && found === undefined) continue;
    for (const [path, text] of mergeFile(store, name, found?.text, incoming)) {
      const before = path === name ? (found ?? undefined) : folder.read(path);
      if ((before?.text ?? '') === text) continue;
      folder.rewrite(path, text, before, lock.assertHeld);
      if (path !== LONG_MEMORY || hasChangedThere) received.push(path);
    }
  }

  const merged = new Transaction(folder, lock);
  const returned = received.flatMap((name) => (isPruned(name) && dateOfFile(name)) || []);
  dropCopies(merged, returned, base);
  applyTombstones(merged);
  if (merged.dates().length > 0 || folder.stat(LONG_MEMORY)) merged.save(cap, { rebuild: true });
  tidyLedger(merged);
  folder.write(LOCAL.merged, '');
  merged.warnings.push(...store.warnings);
  return { received, cap, store: merged };
}

export const isMarkdown = (name: string): boolean => !['ledger', 'config', undefined].includes(kindOf(name));

export function markdownIn(store: Memory): string[] {
  const nested = [DAYS, HANDOFFS].flatMap((name) => store.tolerate(() => store.folder.walk(name)) ?? []);
  return [...nested, LONG_MEMORY, CRITERIA].filter(isMarkdown);
}

export function readOwn({ folder }: Memory, name: string): TextFile | undefined {
  const file = folder.read(name);
  const unfit = (cause: string, fix: string): Problem => new Problem(`${folder.path(name)} ${cause}.`, fix);
  if (file?.isLossy || file?.text.includes('\0')) throw unfit('is not text, and was not synced', 'Save it as UTF-8.');
  if (file && isNewer(name, file.text)) {
    throw unfit('has a newer format, and was left untouched', 'Upgrade Carryover, then run `carryover init`.');
  }
  return file;
}

/** A file that is missing or empty on one side says nothing. */
function mergeFile(store: Memory, name: string, own: string | undefined, { base, theirs }: Incoming): Files {
  const [was, other] = [base.get(name), theirs.get(name)];
  if (own === other || (!own?.trim() && !other?.trim())) return new Map();
  const redact = redactorFor(store.folder, `${was ?? ''}\n${other ?? ''}`);
  const clean = (text: string): string =>
    mask(withoutTombstoned(name, text, store.ledger), redact, layoutOf(name)).text;
  if (!own?.trim()) return new Map([[name, clean(other ?? '')]]);
  const masked = mask(own, redact, layoutOf(name));
  // Every clone starts with the default criteria.
  const ancestor = was === undefined ? (name === CRITERIA ? DEFAULT_CRITERIA : undefined) : clean(was);
  const wasBegunAgain = name === LONG_MEMORY && ancestor !== undefined && !store.folder.stat(LOCAL.merged);
  // The others know a typed line by its masked words, and that is what their tombstones name.
  const kept = masked.text === own ? own : withoutTombstoned(name, masked.text, store.ledger);
  const ours = wasBegunAgain ? mergeLongMemory([undefined, kept, ancestor]) : kept;
  const merged = mergeMarkdown(name, other?.trim() ? [ancestor, ours, clean(other)] : [ours, ours, ours]);
  return new Map([...merged].map(([path, text]) => [path, text === masked.text ? own : unmask(text, masked, ours)]));
}
