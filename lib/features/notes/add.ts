// A note: something a person wants kept word for word.
import { randomUUID } from 'node:crypto';
import { Plan } from '../../core/capture/plan.ts';
import {
  ITEM_LIMIT,
  type Item,
  isLive,
  passageId,
  type Section,
  sessionPrefix,
  turnId,
} from '../../core/memory/item.ts';
import { isLasting, TOP_WEIGHT } from '../../core/memory/value.ts';
import { readHead } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { personalStore } from '../../core/store/project.ts';
import { PERSONAL_CAP, type Settings } from '../../core/store/settings.ts';
import { type Transaction, transact } from '../../core/store/transaction.ts';
import { count, listSome, oneLine } from '../../core/text/cut.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { stampOf } from '../../core/text/time.ts';
import { findItem, noSuchItem } from './find.ts';

export interface Note {
  text: string;
  section?: Section;
  pin?: boolean;
  replaces?: string;
  /** A date. */
  expires?: string;
  /** For all of this person's projects. */
  isPersonal?: boolean;
  session?: string;
}

export function addNote(project: Project, settings: Settings, note: Note, warn?: (warnings: Problem[]) => void): Item {
  const folder = note.isPersonal ? personalStore() : project.memory;
  return transact(folder, (store) => {
    const item = toItem(store, note);
    if (!note.isPersonal) item.author = project.marker?.author || undefined;
    // What a person decides holds on every branch; what is left to do belongs to one.
    if (!note.isPersonal && item.section !== 'decided') item.branch = readHead(project.checkout).branch;
    const replaced = note.replaces === undefined ? [] : [replaceable(store, note.replaces)];
    item.pin ||= replaced[0]?.pin;
    // A note that replaces another is never a mere repetition of it.
    const known = store.knownAround(item.date).filter((old) => old.id !== replaced[0]?.id);
    const same = known.find((old) => isRepeatedBy(old, item));
    const plan = new Plan(known);
    const written = same && replaced.length === 0 ? same : plan.add(item, replaced);
    store.apply(plan.changes);
    const notes = [...store.longItems().filter(({ kind }) => kind === 'note'), written];
    store.save(note.isPersonal ? PERSONAL_CAP : settings.longMemoryBytes);
    warn?.([...store.warnings, ...notHandedBack(store, notes, written)]);
    return written;
  });
}

/** Whoever takes the trouble to write a note expects it back. */
function notHandedBack(store: Transaction, notes: readonly Item[], written: Item): Problem[] {
  if (!isLive(written, written.date)) {
    return [new Problem('The note has expired already, so it is only logged.', 'Give a later date to get it back.')];
  }
  const kept = new Set(store.longItems().map(({ id }) => id));
  const isLeftOut = ({ id, date }: Item): boolean =>
    !kept.has(id) &&
    store.itemsOn(date).some((item) => item.id === id && isLasting(item) && isLive(item, written.date));
  const leftOut = new Set(notes.filter(isLeftOut).map(({ id }) => id));
  for (const id of [written.restates ?? [], written.replaces ?? []].flat()) leftOut.delete(id);
  if (leftOut.size === 0) return [];
  const cause = `Long memory is full, and has no room for ${count(leftOut.size, 'note')}: ${listSome([...leftOut], 3)}.`;
  return [new Problem(cause, 'Nothing left the log. Delete lines from long_memory.md, or raise `longMemoryBytes`.')];
}

const isRepeatedBy = (old: Item, item: Item): boolean =>
  isLive(old, item.date) &&
  (['date', 'text', 'section', 'kind', 'expires', 'branch'] as const).every((key) => old[key] === item[key]) &&
  (!!old.pin || !item.pin);

function toItem(store: Transaction, { text: raw, section = 'decided', pin, expires, session }: Note): Item {
  const text = store.redact(oneLine(store.redact(raw)));
  if (!text || text === '[private]')
    throw new UsageProblem('The note is empty.', 'Give the text to remember, outside <private>.');
  if (text.length > ITEM_LIMIT) {
    const cause = `The note has ${text.length} characters, and an item holds ${ITEM_LIMIT}; nothing was saved.`;
    throw new UsageProblem(cause, 'Split it into several notes, or save it as a handoff.');
  }
  const origin = { by: 'user', kind: 'note', weight: TOP_WEIGHT, session: session && sessionPrefix(session) } as const;
  return { id: passageId(turnId(randomUUID()), text), ...stampOf(Date.now()), section, text, pin, expires, ...origin };
}

function replaceable(store: Transaction, id: string): Item {
  const old = findItem(store, id);
  if (!old) throw noSuchItem();
  if (!old.replacedBy) return old;
  throw new Problem(`${old.id} was already replaced by ${old.replacedBy}.`, 'Replace that item instead.');
}
