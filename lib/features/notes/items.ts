// Finding the item that a command is about, in the project's store or the person's own, and putting it right.
import { DROPPED, entryId, type Item, isDropped, turnOf, wordsOf } from '#format';
import { type Memory, type Project, type Store, type Transaction, withFact } from '#store';
import { groupBy, listSome, oneLine, Problem, unique } from '#text';

const SHORTEST_PREFIX = 6;
const FINDING_IDS =
  'Find its id with `carryover search <words>` or `carryover log --all`. Prose that you typed is changed in its file.';

export function itemWithId<Named extends { id: string }>(items: readonly Named[], id: string): Named | undefined {
  const exact = items.find((item) => item.id === id);
  // An entry's id is whole, though the ids of its turn's other lines may start with it.
  if (exact || id.length < SHORTEST_PREFIX || id.endsWith('.0')) return exact;
  const ids = items.map((item) => item.id).filter((whole) => whole.startsWith(id));
  if (ids.length <= 1) return items.find((item) => item.id === ids[0]);
  throw new Problem(`Several items start with that id: ${listSome(ids, 5)}.`, 'Give the whole id.');
}

/** A whole id is looked for among the facts and then from the latest day back, so a recent one is found at once. */
export function findItem(store: Store, id: string): Item | undefined {
  const fact = store.facts.get(id);
  if (fact) return store.shown([fact])[0];
  for (const date of id.includes('.') ? store.latestDates() : []) {
    const line = store.dayIfReadable(date)?.find(id);
    if (line) return store.shown([withFact(line, undefined)])[0];
  }
  return itemWithId(store.allItems(), id);
}

export function locateItem(project: Project, id: string): { item: Item; memory: Memory } {
  for (const memory of [project.memory, project.personal]) {
    const item = findItem(memory.open(), id);
    if (item) return { item, memory };
  }
  throw noSuchItem(id);
}

export const noSuchItem = (id?: string): Problem =>
  new Problem(id ? `No item has that id: ${id}. Nothing was changed.` : 'No item has that id.', FINDING_IDS);

export const alreadyReplaced = ({ id, replacedBy = '' }: Item): Problem =>
  replacedBy.startsWith('dropped:')
    ? new Problem(`${id} has been dropped.`, 'Save what is right as a new note.')
    : new Problem(`${id} was already replaced by ${replacedBy}.`, 'Name that item; /memories shows what holds now.');

export type Correction = 'closed' | 'dropped' | 'pinned';
export const ENDINGS = { closed: { ticked: true }, dropped: { replacedBy: DROPPED } } as const;

/** Checks every id first, so that a slip in one of them changes nothing. Returns the items as they were before. */
export function correct(project: Project, ids: readonly string[], how: Correction): Item[] {
  const found = unique(ids).map((id) => locateItem(project, id));
  const targets = found.map(({ item, memory }) => ({ item: targetOf(how, item, memory.open()), memory }));
  for (const [memory, own] of groupBy(targets, ({ memory }) => memory))
    memory.change((store) => own.map(({ item }) => apply(how, item, store)));
  return targets.map(({ item }) => item);
}

/** What replaced an item comes before it. */
export function withReplacements(item: Item, store: Store, met: string[] = []): Item[] {
  const { replacedBy = '' } = item;
  const later = replacedBy.includes('.') && !met.includes(replacedBy) && findItem(store, replacedBy);
  return later ? [...withReplacements(later, store, [...met, item.id]), item] : [item];
}

/** The item to act on. Throws if the correction does not suit it. */
function targetOf(how: Correction, item: Item, store: Store): Item {
  const { id, section, replacedBy, ticked } = item;
  const fix = `If it is wrong, run \`carryover drop ${id}\`, or \`carryover note <text> --replaces ${id}\`.`;
  const latestOpen = section === 'pending' && withReplacements(item, store).find((it) => it.section === 'pending');
  if (how === 'closed' && latestOpen) return latestOpen;
  if (how === 'closed') throw new Problem(`${id} is under ${section}, and only pending items close.`, fix);
  // Dropping an old wording would leave the new one standing, unknown to the person.
  if (replacedBy && (how === 'pinned' || !isDropped(item))) throw alreadyReplaced(item);
  if (how === 'pinned' && ticked) throw new Problem(`${id} has been closed.`, 'Save its words as a pinned note.');
  return item;
}

function apply(how: Correction, item: Item, store: Transaction): void {
  const fact = store.facts.get(item.id);
  if (how !== 'pinned') store.end(item, ENDINGS[how]);
  else if (fact) store.facts.move(fact, 'page', 'pinned');
  else store.addFact({ ...item, kind: 'note', pin: true });
  // Dropped words would come back with the turn that they were taken from.
  const entry = how === 'dropped' && store.dayIfReadable(item.date)?.find(entryId(turnOf(item.id)));
  if (entry && oneLine(wordsOf(entry)).includes(item.text)) store.end(entry, ENDINGS.dropped);
}
