// Pruning carries an old day's live items into a later file, under their own ids. The others still have the old day,
// so here each such copy only stands for its original on the branch.

import { alreadyRedacted } from '../../core/redact/redact.ts';
import { dateOfFile, dayFile } from '../../core/store/layout.ts';
import { Day } from '../../old/memory/day.ts';
import { type Item, isReworded } from '../../old/memory/item.ts';
import { formatLine } from '../../old/memory/line.ts';
import type { Transaction } from '../../old/store/transaction.ts';
import { type Files, kindOf } from './files.ts';
import { partOfDay } from './knowledge.ts';

const daysIn = (files: Files, isWanted: (date: string) => boolean): Day[] =>
  [...files].flatMap(([name, text]) => {
    const date = kindOf(name) === 'day' ? dateOfFile(name) : undefined;
    return date && isWanted(date) ? new Day(date, text) : [];
  });

/** What a person did to a copy holds for its original. */
function carryBack(copy: Item | undefined, home: Day | undefined): void {
  const original = copy && home?.find(copy.id);
  if (!copy || !home || !original) return;
  const reworded = { ...original, text: alreadyRedacted(copy.text.replace(`(from ${home.date}) `, '')) };
  if (isReworded(copy) && reworded.text !== original.text) home.place(reworded, formatLine(reworded, 'time'));
  if (copy.ticked) home.tick(copy.id);
}

/** A pruned day that someone changed is back until the next pruning, and takes the place of the copies made from it. */
export function dropCopies(store: Transaction, returned: readonly string[], base: Files): void {
  for (const date of returned) {
    const original = store.day(date);
    const ids = [...original.items, ...new Day(date, base.get(dayFile(date))).items].map(({ id }) => id);
    for (const later of store.dates().filter((each) => each > date)) {
      const day = store.tolerate(() => store.day(later));
      for (const id of ids) {
        carryBack(day?.find(id), original);
        day?.remove(id);
      }
    }
  }
}

/** The files to share, without copies, and with their edits on the originals. */
export function withoutCopies(files: Files, shared: Files, prunedBefore: string): Files {
  if (!prunedBefore) return files;
  const result = new Map(files);
  const pruned = daysIn(files, (date) => date < prunedBefore);
  const homes = new Map(pruned.flatMap((day) => day.items.map(({ id }) => [id, day] as const)));
  for (const day of daysIn(files, (date) => date >= prunedBefore)) {
    const name = dayFile(day.date);
    const known = new Day(day.date, shared.get(name));
    const copies = day.items.filter(({ id }) => homes.has(id) && !known.find(id));
    if (copies.length === 0) continue;
    for (const copy of copies) {
      carryBack(copy, homes.get(copy.id));
      day.remove(copy.id);
    }
    result.set(name, partOfDay(day.date, day.page, shared.get(name)));
  }
  for (const day of pruned) if (day.changed) result.set(dayFile(day.date), day.toString());
  return result;
}
