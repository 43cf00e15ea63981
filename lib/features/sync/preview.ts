// What a push adds to the remote, for the person who must agree to it.

import { dateOfFile } from '../../core/store/layout.ts';
import { count } from '../../core/text/cut.ts';
import { Day } from '../../old/memory/day.ts';
import { SECTIONS } from '../../old/memory/item.ts';
import { type FileKind, type Files, kindOf } from './files.ts';

const FILES_SHOWN = 15;

const MEANINGS: Record<Exclude<FileKind, 'day'>, string> = {
  long: 'long memory, with what you typed into it',
  handoff: 'a handoff',
  revision: 'an earlier text of a handoff',
  criteria: "the curator's brief",
  ledger: 'ids and times of what was forgotten, deleted or replaced',
  config: 'only the cap on long memory',
};

function describe(name: string, text: string, before: string | undefined): string {
  const kind = kindOf(name) ?? 'day';
  if (kind !== 'day') return MEANINGS[kind];
  const date = dateOfFile(name) ?? '';
  const known = new Day(date, before);
  const added = new Day(date, text).items.filter(({ id }) => !known.find(id));
  const amounts = SECTIONS.map((section) => [added.filter((item) => item.section === section).length, section]);
  return amounts.flatMap(([amount, section]) => (amount ? `${amount} ${section}` : [])).join(', ') || 'edits';
}

/** The daily files come last, the newest first. */
export function previewLines(changes: Files, before: Files): string[] {
  const names = [...changes.keys()].sort();
  const days = names.filter((name) => kindOf(name) === 'day').reverse();
  const others = names.filter((name) => kindOf(name) !== 'day');
  const shown = [others, days].flatMap((some) => some.slice(0, FILES_SHOWN));
  const width = Math.max(...shown.map((name) => name.length));
  const lines = shown.map(
    (name) => `${name.padEnd(width)}  ${describe(name, changes.get(name) ?? '', before.get(name))}`,
  );
  return names.length > shown.length ? [...lines, `and ${count(names.length - shown.length, 'more file')}`] : lines;
}
