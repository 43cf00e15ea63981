// A note: something that a person, or the agent, wants kept word for word.
import type { Fact, NewFact } from '#facts';
import { type Item, isLive, passageId, SECTIONS, TEXT_LIMIT, turnId, turnOf } from '#format';
import type { Project, Transaction } from '#store';
import { readHead } from '#system';
import { dateFrom, Problem, sharedCount, stampOf, UsageProblem, wordSet } from '#text';
import { count, listSome, oneLine, printable } from '../../core/text/cut.ts';
import { alreadyReplaced, findItem, noSuchItem } from './items.ts';

/** `rival` is an earlier fact on the same subject, which still stands and may say otherwise. */
export type Noted = { item: NewFact; replaced?: Item; rival?: Item };

export function addNote(project: Project, note: Note): Noted {
  return (note.isPersonal ? project.personal : project.memory).transact((store) => {
    const old = note.replaces === undefined ? undefined : findItem(store, note.replaces);
    if (note.replaces !== undefined && !old) throw noSuchItem();
    if (old?.replacedBy) throw alreadyReplaced(old);
    const fresh = toFact(project, store, note, turnId(crypto.randomUUID()), old);
    const [onPage, alike] = [store.facts.in('page'), store.facts.like(fresh.text)];
    const same = alike.find((fact) => fact.id !== old?.id && isRepeatedBy(fact, fresh));
    const item = same ? { ...same, pin: same.pin || fresh.pin } : fresh;
    if (same && fresh.pin) store.facts.move(same, 'page', 'pinned');
    // What was done belongs in the diary alone.
    if (item.section === 'done' && !item.pin) store.day(item.date).put(item);
    else if (!same) store.addFact(fresh);
    if (old) store.end(old, { replacedBy: item.id });
    const wasOnPage = onPage.filter(({ by, id }) => by === 'user' && id !== old?.id);
    store.save();
    warnIfNotHandedBack(store, item, wasOnPage);
    return { item, replaced: old, rival: old ? undefined : rivalOf(item, store.shown([...onPage, ...alike])) };
  });
}

/** A note that replaces an item changes only its words, unless a flag says otherwise. */
function toFact(project: Project, store: Transaction, note: Note, turn: string, old?: Item): NewFact {
  // The personal store does not know this project's secrets.
  const raw = note.isPersonal && project.marker ? project.memory.redact(note.text) : note.text;
  const text = store.redact(oneLine(store.redact(raw)));
  if (!text || text === '[private]') throw new UsageProblem('The note is empty.', 'Give a text outside <private>.');
  const tooLong = `The note has ${text.length} characters, and an item holds ${TEXT_LIMIT}; nothing was saved.`;
  if (text.length > TEXT_LIMIT) throw new UsageProblem(tooLong, 'Split it into several notes, or save a handoff.');
  const section = note.section ?? old?.section ?? 'decided';
  const oldFact = old && store.facts.get(old.id);
  // What a person decides holds on every branch; what is left to do belongs to one.
  const hasBranch = !note.isPersonal && section !== 'decided';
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
    session: note.session,
    branch: hasBranch ? (old?.branch ?? readHead(project.checkout).branch) : undefined,
    author: note.isPersonal ? undefined : project.author,
  };
  if (old?.section !== 'done' || section !== 'done' || old.isFact) return fact;
  const { date, time, tz, session, files, commit } = old;
  return { ...fact, id: passageId(turnOf(old.id), `${turn} ${text}`), date, time, tz, session, files, commit };
}

const isRepeatedBy = (old: Fact, note: NewFact): boolean =>
  isLive(old, note.date) &&
  (['text', 'section', 'expires', 'branch'] as const).every((key) => old[key] === note[key]) &&
  (old.by === 'user' || note.by === 'agent');

const LEAST_SHARE_OF_WORDS = 0.5;

/** Words cannot tell a contradiction from an addition, so the closest fact is only shown, and the person decides. */
function rivalOf(note: NewFact, facts: readonly Fact[]): Item | undefined {
  if (note.section === 'pending' || note.section === 'done') return undefined;
  const subject = wordSet(note.text);
  const shareOf = ({ text }: Fact, words = wordSet(text)): number =>
    (2 * sharedCount(subject, words)) / (subject.size + words.size);
  const others = facts.filter((it) => it.section === note.section && it.text !== note.text && isLive(it, note.date));
  return others.filter((fact) => shareOf(fact) >= LEAST_SHARE_OF_WORDS).sort((a, b) => shareOf(b) - shareOf(a))[0];
}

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

function warnIfNotHandedBack(store: Transaction, note: NewFact, wasOnPage: readonly Fact[]): void {
  const expired = new Problem('The note has expired already, so it is only logged.', 'Give a later date.');
  if (!isLive(note, store.today)) store.warn(expired);
  const ids = new Set([...wasOnPage, note].map(({ id }) => id));
  const leftOut = [...ids].filter((id) => store.facts.get(id)?.file === 'rest');
  const cause = `Long memory is full, and has no room for ${count(leftOut.length, 'note')}: ${listSome(leftOut, 3)}.`;
  const fix = 'They hold all the same, in facts.md. Delete lines from long_memory.md, or raise `longMemoryBytes`.';
  if (leftOut.length > 0) store.warn(new Problem(cause, fix));
}

/** `expires` is a date. A personal note is for all of this person's projects. */
export type Note = Partial<ReturnType<typeof noteFrom>> & { text: string; session?: string; by?: 'user' | 'agent' };
export type NoteFlags = Partial<Record<'section' | 'replaces' | 'expires' | 'scope', string>> & { pin?: boolean };

export const noteFrom = (text: string, flags: NoteFlags) => ({
  text,
  section: flags.section === undefined ? undefined : oneOf('--section', flags.section, SECTIONS),
  pin: flags.pin,
  replaces: flags.replaces,
  expires: flags.expires === undefined ? undefined : dateFrom('--expires', flags.expires, 'ahead'),
  isPersonal: oneOf('--scope', flags.scope ?? 'project', ['project', 'user']) === 'user',
});

const FLAG = String.raw`--(?:pin|(section|replaces|expires|scope)(?:=|\s+)(\S+))`;
const FIRST_FLAG = new RegExp(String.raw`^${FLAG}(?:\s+|$)`);
const LAST_FLAG = new RegExp(String.raw`\s${FLAG}$`);
const END_OF_FLAGS = /^--\s+/;

/** No shell has split what is typed to the agent. Flags stand before or after the text; after `--` all is text. */
export function typedNote(typed: string, flags: NoteFlags = {}): Note {
  if (END_OF_FLAGS.test(typed)) return noteFrom(typed.replace(END_OF_FLAGS, ''), flags);
  const pattern = FIRST_FLAG.test(typed) ? FIRST_FLAG : LAST_FLAG;
  const [flag, name = 'pin', value = true] = pattern.exec(typed) ?? [];
  return flag ? typedNote(typed.replace(pattern, '').trim(), { ...flags, [name]: value }) : noteFrom(typed, flags);
}

export function oneOf<Choice extends string>(name: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === value.toLowerCase());
  if (choice) return choice;
  throw new UsageProblem(`${name} has an unknown value.`, `Choose from ${choices.join(', ')}.`);
}
