// Erases what the ledger's tombstones name. It needs nothing else, so it also serves after a crash or a merge.
import { readFileSync } from 'node:fs';
import { DAY_LAYOUT, type Day } from '#diary';
import { detailLines, FACT_FILES, FACTS_LAYOUT, formatDetails, parseDetails } from '#facts';
import type { Item, Ledger } from '#format';
import { isTypedId, Sheet, splitFrontMatter, tombstoneOf, turnOf, typedId, withMarks, withoutForgotten } from '#format';
import { editAllWork, keepQueued, type Store, type Transaction } from '#store';
import { TEMPORARY_SUFFIX } from '#system';
import { normalizeWords, Problem } from '#text';
import * as layout from '../../core/system/layout.ts';

type NamedText = { name: string; text: string };
type Labelled = Pick<Item, 'id' | 'branch' | 'author' | 'ref' | 'folder' | 'files'>;

/** A turn's bare id only seals it. This one takes all that derives from the turn, in any clone. */
export const sourceTombstone = (turn: string): string => `${turn}.source`;
/** For this item alone: later work on a branch of that name is labelled as usual. */
export const labelTombstone = (id: string, label: string): string => tombstoneOf(`${id} ${label}`);
/** Of its body, since a change of status must not save it. */
export const handoffTombstone = (text: string): string =>
  tombstoneOf(`handoff ${splitFrontMatter(text).body.trim() || text}`);

function isErased({ id, sources = [], date = '', text }: Partial<Item> & { id: string }, ledger: Ledger): boolean {
  // Older tombstones of typed lines took no account of signs.
  const olderId = text && isTypedId(id) ? typedId(date, normalizeWords(text) || text) : id;
  return [id, olderId, ...sources.map(turnOf).map(sourceTombstone)].some((name) => ledger.has('forgotten', name));
}

/** The change that takes its forgotten labels away, if it has any. */
function labelChange(item: Labelled, ledger: Ledger): Partial<Labelled> | undefined {
  const isKept = (label?: string): boolean => !label || !ledger.has('forgotten', labelTombstone(item.id, label));
  const keys = (['branch', 'author', 'ref', 'folder'] as const).filter((key) => !isKept(item[key]));
  if (keys.length === 0 && (item.files ?? []).every(isKept)) return undefined;
  return { ...Object.fromEntries(keys.map((key) => [key, undefined])), files: item.files?.filter(isKept) };
}

/** Neighbouring lines of prose are edited as one, since a sentence may wrap. Returns whether anything changed. */
export function editSheet(sheet: Sheet, edit: (text: string, item?: Item) => string): boolean {
  const before = sheet.toString();
  sheet.frontMatter = edit(sheet.frontMatter);
  for (const part of sheet.parts) {
    if (!part.under) part.heading = edit(part.heading);
    let [edited, prose] = ['', ''];
    for (const { raw, item } of sheet.blocksIn(part)) {
      if (item) edited += edit(prose) + edit(`${raw}\n`, item);
      prose = item ? '' : `${prose}${raw}\n`;
    }
    part.text = edited + edit(prose);
  }
  return sheet.toString() !== before;
}

const eraseFromSheet = (sheet: Sheet, ledger: Ledger): boolean =>
  editSheet(sheet, (text, item) => {
    if (!item) return withoutForgotten(text, ledger);
    const change = labelChange(item, ledger);
    return isErased(item, ledger) ? '' : change ? withMarks(text, { ...item, ...change }) : text;
  });

/** `name` is the file's path in the store. Undefined for a handoff that was forgotten whole. */
export function withoutErased(name: string, text: string, ledger: Ledger): string | undefined {
  if (ledger.byId('forgotten').size === 0) return text;
  if (name.startsWith(`${layout.HANDOFFS}/`)) {
    // It may have lost passages before it went whole, here and not elsewhere.
    const kept = withoutForgotten(text, ledger);
    return [text, kept].some((whole) => ledger.has('forgotten', handoffTombstone(whole))) ? undefined : kept;
  }
  if (name === layout.FACT_DETAILS) {
    const details = [...detailLines(text).values()].flatMap((line) => parseDetails(line) ?? []);
    const kept = details.filter((each) => !isErased(each, ledger));
    return formatDetails(kept.map((each) => JSON.stringify({ ...each, ...labelChange(each, ledger) })));
  }
  const date = layout.dateOfFile(name);
  if (!date && name !== layout.LONG_MEMORY && name !== layout.MORE_FACTS) return text;
  const sheet = new Sheet(text, date ? DAY_LAYOUT : FACTS_LAYOUT, date);
  return eraseFromSheet(sheet, ledger) ? sheet.toString() : text;
}

/** With their revisions. */
export const readHandoffFiles = (store: Store): NamedText[] =>
  (store.tolerate(() => store.folder.walk(layout.HANDOFFS)) ?? [])
    .filter((name) => /\.md$/i.test(name))
    .map((name) => ({ name, text: store.tolerate(() => store.folder.read(name)?.text) ?? '' }));

function eraseFromDay(store: Transaction, day: Day): boolean {
  const ids = day.items.flatMap((item) => (isErased(item, store.ledger) ? item.id : []));
  if (!eraseFromSheet(day.sheet, store.ledger)) return false;
  const name = layout.dayFile(day.date);
  if (store.folder.read(name)?.isLossy)
    throw new Problem(`${store.folder.path(name)} is neither UTF-8 nor UTF-16.`, 'Save it as UTF-8.');
  for (const id of ids) store.record('forgotten', id);
  // A day is written only if it has a change, and its prose has no id.
  day.changes.push(...['', ...ids].map((id) => ({ op: 'remove', id }) as const));
  return true;
}

function eraseFromFacts(store: Transaction): boolean {
  const { facts, ledger } = store;
  const labelled = facts.all().filter((fact) => labelChange(fact, ledger));
  for (const fact of labelled) facts.update(fact.id, { ...labelChange(fact, ledger) });
  for (const fact of facts.all()) if (isErased(fact, ledger)) store.record('forgotten', fact.id);
  return FACT_FILES.filter((file) => eraseFromSheet(facts.sheet(file), ledger)).length + labelled.length > 0;
}

function eraseFromHandoff({ folder, ledger, assertHeld }: Transaction, { name, text }: NamedText): boolean {
  const kept = withoutErased(name, text, ledger);
  if (kept === undefined) folder.remove(name);
  else if (kept !== text) folder.rewrite(name, kept, folder.read(name), assertHeld);
  return kept !== text;
}

function clearDisposable({ folder }: Store): void {
  const { journals, cursors, endedCursors, sessions } = layout.LOCAL;
  for (const name of layout.DISPOSABLE) if (name !== journals) folder.remove(name);
  // A journal keeps its length and its removals, so that an editor's old buffer is still brought up to date.
  const blank = (line: string): string => ' '.repeat(Buffer.byteLength(line));
  for (const name of folder.walk(journals)) {
    const text = readFileSync(folder.path(name), 'utf8');
    folder.write(name, text.replace(/(?<![^\n])(?!\{"op":"remove")[^\n]+/g, blank));
  }
  // These are written without the lock, so one may be in use; they hold no text.
  const mayBeInUse = (name: string): boolean => [cursors, endedCursors, sessions].some((it) => name.startsWith(it));
  for (const name of folder.walk()) if (name.endsWith(TEMPORARY_SUFFIX) && !mayBeInUse(name)) folder.remove(name);
}

/** Returns whether anything went. A file that cannot be edited is a warning, and does not hold up the others. */
function eraseFromStore(store: Transaction): boolean {
  const { folder, ledger } = store;
  const isKept = ({ turn }: { turn: string }): boolean => !ledger.isSealed(turn);
  editAllWork(folder, (work) => ({ ...work, checks: work.checks.filter(isKept) }));
  keepQueued(folder, isKept);
  const inFacts = eraseFromFacts(store);
  const inDays = store.days().map((day) => store.tolerate(() => eraseFromDay(store, day)));
  const inHandoffs = readHandoffFiles(store).map((file) => store.tolerate(() => eraseFromHandoff(store, file)));
  store.renewRecentWork();
  return [inFacts, ...inDays, ...inHandoffs].includes(true);
}

/** Use it in place of `store.save`. If anything went, or `isForced`, every copy is cleared too. */
export function applyTombstones(store: Transaction, isForced = false): void {
  const { folder, ledger } = store;
  const hasErased = ledger.byId('forgotten').size > 0 && eraseFromStore(store);
  // Saving copies the text that it replaces, which may come from an editor's old buffer.
  store.save({ always: true });
  const copies = folder.walk(layout.LOCAL.revisions).map((name) => folder.read(name)?.text ?? '');
  if (!hasErased && !isForced && copies.every((it) => withoutErased(layout.LONG_MEMORY, it, ledger) === it)) return;
  clearDisposable(store);
  // This makes the copies again that restore a lost file.
  store.save({ always: true });
}
