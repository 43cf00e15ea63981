// A note: something that a person, or the agent, wants kept word for word.
import { randomUUID } from 'node:crypto';
import type { Fact, NewFact } from '../../core/facts/facts.ts';
import { type Item, isLive, passageId, sessionPrefix, TEXT_LIMIT, turnId, turnOf } from '../../core/format/item.ts';
import { readHead } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { redactorFor } from '../../core/store/redactor.ts';
import type { Settings } from '../../core/store/settings.ts';
import type { Transaction } from '../../core/store/transaction.ts';
import { count, listSome, oneLine, printable } from '../../core/text/cut.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { stampOf } from '../../core/text/time.ts';
import { sharedCount, wordSet } from '../../core/text/words.ts';
import { alreadyReplaced, editStore, findItem, noSuchItem } from './find.ts';
import type { Note } from './flags.ts';

export interface Noted {
  item: NewFact;
  replaced?: Item;
  /** An earlier fact on the same subject, which still stands and may say otherwise. */
  rival?: Item;
  warnings: Problem[];
}

export function addNote(project: Project, settings: Settings, note: Note): Noted {
  const turn = turnId(randomUUID());
  return editStore(project, settings, note.isPersonal, (store, save) => {
    const old = note.replaces === undefined ? undefined : findItem(store, note.replaces);
    if (note.replaces !== undefined && !old) throw noSuchItem();
    if (old?.replacedBy) throw alreadyReplaced(old);
    const fresh = toFact(project, store, note, turn, old);
    const before = store.facts.all();
    const same = before.find((fact) => fact.id !== old?.id && isRepeatedBy(fact, fresh));
    const item = same ? { ...same, pin: same.pin || fresh.pin } : fresh;
    if (same && fresh.pin) store.facts.move(same, 'page', 'pinned');
    // What was done belongs in the diary alone.
    if (item.section === 'done' && !item.pin) store.day(item.date).put(item);
    else if (!same) store.addFact(fresh);
    if (old) store.end(old, { replacedBy: item.id });
    const wasOnPage = before.filter(({ file, by, id }) => file === 'page' && by === 'user' && id !== old?.id);
    save();
    const rival = old ? undefined : rivalOf(item, store.liveFacts());
    return { item, replaced: old, rival, warnings: [...store.warnings, ...notHandedBack(store, item, wasOnPage)] };
  });
}

/** A note that replaces an item changes only its words, unless a flag says otherwise. */
function toFact(project: Project, store: Transaction, note: Note, turn: string, old?: Item): NewFact {
  // The personal store does not know this project's secrets.
  const raw = note.isPersonal && project.marker ? redactorFor(project.memory)(note.text) : note.text;
  const text = store.redact(oneLine(store.redact(raw)));
  if (!text || text === '[private]')
    throw new UsageProblem('The note is empty.', 'Give the text to remember, outside <private>.');
  if (text.length > TEXT_LIMIT) {
    const cause = `The note has ${text.length} characters, and an item holds ${TEXT_LIMIT}; nothing was saved.`;
    throw new UsageProblem(cause, 'Split it into several notes, or save it as a handoff.');
  }
  const section = note.section ?? old?.section ?? 'decided';
  const oldFact = old && store.facts.get(old.id);
  // What a person decides holds on every branch; what is left to do belongs to one.
  const branch =
    note.isPersonal || section === 'decided' ? undefined : (old?.branch ?? readHead(project.checkout).branch);
  const fact: NewFact = {
    id: passageId(turn, text),
    ...stampOf(Date.now()),
    section,
    text,
    by: note.by ?? 'user',
    kind: (section === old?.section && oldFact?.kind) || 'note',
    pin: note.pin || oldFact?.pin,
    expires: note.expires ?? (oldFact?.scope === 'task' ? undefined : old?.expires),
    when: oldFact?.when,
    replaces: old && [old.id],
    session: note.session && sessionPrefix(note.session),
    branch,
    author: (!note.isPersonal && project.marker?.author) || undefined,
  };
  if (old?.section !== 'done' || section !== 'done' || old.isFact) return fact;
  const { date, time, tz, session, files, commit } = old;
  return { ...fact, id: passageId(turnOf(old.id), `${turn} ${text}`), date, time, tz, session, files, commit };
}

const isRepeatedBy = (old: Fact, note: NewFact): boolean =>
  isLive(old, note.date) &&
  (['text', 'section', 'expires', 'branch'] as const).every((key) => old[key] === note[key]) &&
  (old.by === 'user' || note.by === 'agent');

/** The share of two texts' words that they must have in common to be on one subject. */
const SAME_SUBJECT = 0.5;

/** Words cannot tell a contradiction from an addition, so the closest fact is only shown, and the person decides. */
function rivalOf(note: NewFact, facts: readonly Fact[]): Item | undefined {
  if (note.section === 'pending' || note.section === 'done') return undefined;
  const subject = wordSet(note.text);
  const shareOf = ({ text }: Fact, words = wordSet(text)): number =>
    (2 * sharedCount(subject, words)) / (subject.size + words.size);
  return facts
    .filter((fact) => fact.section === note.section && fact.text !== note.text && shareOf(fact) >= SAME_SUBJECT)
    .sort((a, b) => shareOf(b) - shareOf(a))[0];
}

/** What the person is told. `command` is how they save a note where they are. */
export function describeNoted({ item, replaced, rival }: Noted, { isPersonal }: Note, command: string): string[] {
  const how = [
    isPersonal && ' for all your projects',
    item.expires && ` until ${item.expires}`,
    item.pin && ', pinned',
    item.text.includes('[secret:') && ', with a secret masked',
    replaced && `, replacing ${replaced.id}`,
  ];
  const again = `${command}${isPersonal ? ' --scope user' : ''} --replaces ${rival?.id} <text>`;
  return [
    `Remembered as ${item.id}${how.filter(Boolean).join('')}.`,
    ...(replaced ? [`No longer holds: ${replaced.text}`] : []),
    ...(rival ? [`This still stands too: ${rival.text}`, `To replace it, give the new text again: ${again}`] : []),
  ].map(printable);
}

/** Whoever takes the trouble to write a note expects it back. */
function notHandedBack(store: Transaction, note: NewFact, wasOnPage: readonly Fact[]): Problem[] {
  if (!isLive(note, store.today))
    return [new Problem('The note has expired already, so it is only logged.', 'Give a later date to get it back.')];
  const ids = new Set([...wasOnPage, note].map(({ id }) => id));
  const leftOut = [...ids].filter((id) => store.facts.get(id)?.file === 'rest');
  const cause = `Long memory is full, and has no room for ${count(leftOut.length, 'note')}: ${listSome(leftOut, 3)}.`;
  const fix = 'They hold all the same, in facts.md. Delete lines from long_memory.md, or raise `longMemoryBytes`.';
  return leftOut.length > 0 ? [new Problem(cause, fix)] : [];
}
