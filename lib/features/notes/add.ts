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
import type { Resolved } from '../../core/memory/resolve.ts';
import { isLasting, TOP_WEIGHT } from '../../core/memory/value.ts';
import { replacedDecisions } from '../../core/select/supersede.ts';
import { readHead } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { redactorFor } from '../../core/store/redactor.ts';
import type { Settings } from '../../core/store/settings.ts';
import type { Transaction } from '../../core/store/transaction.ts';
import { count, listSome, oneLine, printable } from '../../core/text/cut.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { stampOf } from '../../core/text/time.ts';
import { sameness, sharedCount, wordSet } from '../../core/text/words.ts';
import { alreadyReplaced, editStore, ensureLogged, findItem, noSuchItem } from './find.ts';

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

export interface Noted {
  item: Item;
  replaced: Item[];
  /** An earlier fact on the same subject, which still stands and may say otherwise. */
  rival?: Item;
  warnings: Problem[];
}

export function addNote(project: Project, settings: Settings, note: Note): Noted {
  return editStore(project, settings, note.isPersonal, (store, save) => {
    // The personal store does not know this project's secrets.
    const text = note.isPersonal && project.marker ? redactorFor(project.memory)(note.text) : note.text;
    const item = toItem(store, { ...note, text });
    if (!note.isPersonal) item.author = project.marker?.author || undefined;
    // What a person decides holds on every branch; what is left to do belongs to one.
    if (!note.isPersonal && item.section !== 'decided') item.branch = readHead(project.checkout).branch;
    const named = note.replaces === undefined ? [] : [replaceable(store, note.replaces)];
    item.pin ||= named[0]?.pin;
    // A note that replaces another is never a mere repetition of it.
    const known = store.knownAround(item.date).filter((old) => old.id !== named[0]?.id);
    const same = known.find((old) => isRepeatedBy(old, item));
    const plan = new Plan(known);
    const written = same && named.length === 0 ? same : plan.add(item, named);
    store.apply(plan.changes);
    const notes = [...store.longItems().filter(({ kind }) => kind === 'note'), written];
    save();
    const replaced = plan.changes.flatMap((change) => (change.op === 'replace' ? store.checked(change.item) : []));
    return {
      item: written,
      replaced,
      rival: replaced.length === 0 ? rivalOf(written, store.resolve([])) : undefined,
      warnings: [...store.warnings, ...notHandedBack(store, notes, written)],
    };
  });
}

/** Words that any two rules may share. */
const RULE_WORDS = wordSet('use always never not no don prefer must keep only');
const subjectOf = (text: string): Set<string> => new Set([...wordSet(text)].filter((word) => !RULE_WORDS.has(word)));
/** The share of two texts' words that they must have in common to be on one subject. */
const SAME_SUBJECT = 0.4;

/** Words cannot tell a contradiction from an addition, so the closest line is only shown, and the person decides. */
function rivalOf(note: Item, { long, stands }: Resolved): Item | undefined {
  if (note.section === 'pending' || note.section === 'done') return undefined;
  const others = long.filter(
    (old) => stands(old) && old.section === note.section && sameness(old.text) !== sameness(note.text),
  );
  const subject = subjectOf(note.text);
  const [closest] = others
    .map((old) => ({ old, words: subjectOf(old.text) }))
    .map(({ old, words }) => ({ old, share: (2 * sharedCount(subject, words)) / (subject.size + words.size) }))
    .filter(({ share }) => share >= SAME_SUBJECT)
    .sort((a, b) => b.share - a.share);
  // The rules find a rival tool too, but never overrule a pin or a typed line by themselves.
  return replacedDecisions(note.text, others)[0] ?? closest?.old;
}

/** What the person is told. `command` is how they save a note where they are. */
export function describeNoted({ item, replaced, rival }: Noted, { isPersonal }: Note, command: string): string[] {
  const how = [
    isPersonal && ' for all your projects',
    item.expires && ` until ${item.expires}`,
    item.pin && ', pinned',
  ];
  const replacing = replaced.length > 0 ? `, replacing ${replaced.map(({ id }) => id).join(', ')}` : '';
  const lines = [
    `Remembered as ${item.id}${how.filter(Boolean).join('')}${replacing}.`,
    ...replaced.map(({ text }) => `No longer holds: ${text}`),
  ];
  if (rival) {
    const flags = [isPersonal && '--scope user', item.section !== 'decided' && `--section ${item.section}`];
    const again = [command, ...flags, `--replaces ${rival.id}`].filter(Boolean).join(' ');
    lines.push(`This still stands too: ${rival.text}`, `To replace it, give the new text again: ${again} <text>`);
  }
  return lines.map(printable);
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
  if (old.replacedBy) throw alreadyReplaced(old);
  return ensureLogged(store, old);
}
