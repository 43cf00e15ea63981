// What a commit is to hold, given the store and what the branch holds already.

import { CONFIG, dateOfFile, LEDGER, LONG_MEMORY } from '../../core/store/layout.ts';
import { redactorFor } from '../../core/store/redactor.ts';
import { Problem } from '../../core/text/problem.ts';
import { DAY_LAYOUT, isTurnList } from '../../old/memory/day.ts';
import { parseLongMemory } from '../../old/memory/long-memory.ts';
import { mergeLedgers, personsPart } from '../../old/memory/merge.ts';
import { parsePage } from '../../old/memory/page.ts';
import type { Memory } from '../../old/store/memory.ts';
import type { Version } from './commits.ts';
import { capIn, changesFrom, configWith, type Files, kindOf } from './files.ts';
import { isMarkdown, markdownIn, readOwn, sharedEntries } from './incoming.ts';
import { knowledgeOfDay, knowledgeOfLongMemory } from './knowledge.ts';
import { mask } from './mask.ts';
import { layoutOf, withoutTombstoned } from './merge-file.ts';
import { withoutCopies } from './retention.ts';

export function filesToShare(store: Memory, theirs: Version, cap: number, isKnowledgeOnly: boolean): Files {
  const files = new Map<string, string>();
  for (const name of new Set([...markdownIn(store), ...theirs.files.keys()].filter(isMarkdown))) {
    if (theirs.newer.includes(name)) continue;
    const own = store.tolerate(() => readOwn(store, name))?.text;
    const stored = theirs.files.get(name);
    const shared = own === stored ? stored : stored && withoutTombstoned(name, stored, store.ledger);
    // A day that was pruned here stays for the others.
    const text = own?.trim() && own !== shared ? shareable(store, name, own, shared, isKnowledgeOnly) : shared;
    if (text !== undefined && (text || !stored)) files.set(name, text);
  }
  const ledger = mergeLedgers(sharedEntries(store.folder.read(LEDGER)?.text));
  if (ledger) files.set(LEDGER, ledger);
  const config = theirs.files.get(CONFIG);
  files.set(CONFIG, config !== undefined && capIn(config) === cap ? config : configWith(cap));
  const outgoing = withoutCopies(files, theirs.files, store.ledger.prunedBefore);
  return new Map([...outgoing].filter(([name, text]) => theirs.files.has(name) || !isBareDay(name, text)));
}

const SCAFFOLD = /^(?:#+ \d{4}-\d\d-\d\d)?\s*$/;

const isBareDay = (name: string, text: string): boolean =>
  kindOf(name) === 'day' &&
  parsePage(text, DAY_LAYOUT).blocks.every((block) => block.isHeading || isTurnList(block) || SCAFFOLD.test(block.raw));

function shareable(
  store: Memory,
  name: string,
  own: string,
  shared: string | undefined,
  isKnowledgeOnly: boolean,
): string {
  const { text, originals } = mask(own, redactorFor(store.folder, shared), layoutOf(name));
  const secretsIn = (lines: string): number => lines.split('[secret:').length;
  if (originals.some(([masked, original]) => secretsIn(masked) > secretsIn(original) && !shared?.includes(masked))) {
    const cause = `${store.folder.path(name)} holds a secret. It is masked in the commit, and still in your file.`;
    store.warnings.push(new Problem(cause, 'Remove it there.'));
  }
  const kind = isKnowledgeOnly && kindOf(name);
  if (kind === 'day') return knowledgeOfDay(dateOfFile(name) ?? '', text, shared);
  return kind === 'long' ? knowledgeOfLongMemory(text, shared) : text;
}

/** Condensed lines also shift with the date and the time zone, which is not worth a commit of its own. */
export function worthCommitting(before: Files, after: Files): Files {
  const changes = changesFrom(before, after);
  const [was, now] = [before.get(LONG_MEMORY), changes.get(LONG_MEMORY)];
  if (changes.size > 1 || was === undefined || now === undefined) return changes;
  return personsPart(parseLongMemory(was)) === personsPart(parseLongMemory(now)) ? new Map() : changes;
}
