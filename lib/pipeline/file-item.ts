// Puts a new item into the log, in its place among what memory already holds.
import { findSame } from '../capture/repeats.ts';
import { overturnedCause, replacedDecisions } from '../capture/supersede.ts';
import { ITEM_LIMIT, type Item, isLive, passageId, turnOf } from '../memory/item.ts';
import { TOP_WEIGHT, weightOf } from '../memory/value.ts';
import type { Memory } from '../store/memory.ts';
import type { Transaction } from '../store/transaction.ts';
import { cut } from '../text/cut.ts';

const RECENT_ITEMS = 250;

/** What a new item is compared with: long memory and the latest items. It does not grow with history. */
export function knownAround(store: Memory, date: string): Item[] {
  const [previous] = store.datesBefore(date);
  const recent = [previous, date].flatMap((day) => (day ? store.itemsOn(day) : []));
  const isRecent = (item: Item): boolean => item.date === date || item.date === previous;
  const lasting = store.longItems().filter((item) => item.kind !== 'day' && !isRecent(item));
  return [
    ...lasting,
    ...recent.filter((item, index) => item.section !== 'done' || index > recent.length - RECENT_ITEMS),
  ];
}

/** A rule may not overrule a pin, a typed line or a later fact; nor the agent a person; nor one branch another. */
const mayOverrule = (item: Item, old: Item): boolean =>
  !old.pin &&
  old.by !== 'hand' &&
  old.date <= item.date &&
  turnOf(old.id) !== turnOf(item.id) &&
  (item.by === 'user' || old.kind !== 'note') &&
  (!old.branch || !item.branch || [item.branch, 'main', 'master'].includes(old.branch) || item.by === 'user');

/** Writes the item, and marks in `known` and in the log what it restates or replaces. */
export function fileItem(store: Transaction, item: Item, known: Item[], replaced: readonly Item[] = []): Item {
  const live = known.filter((old) => old.section === item.section && isLive(old, item.date));
  const same = findSame(item.text, item.section, live);
  const open = live.filter((old) => old !== same && mayOverrule(item, old));
  const overturned =
    item.section === 'encountered' && item.by !== 'tool'
      ? overturnedCause(
          item.text,
          known.filter(
            (old) => isLive(old, item.date) && (mayOverrule(item, old) || turnOf(old.id) === turnOf(item.id)),
          ),
        )
      : undefined;
  const byRule = item.section === 'decided' && replaced.length === 0 ? replacedDecisions(item.text, open) : [];
  const outdated = [...replaced, ...byRule];
  const day = store.day(item.date);
  const written = day.put({
    ...item,
    replaces: outdated.length > 0 ? outdated.map(({ id }) => id) : undefined,
    ...(same && {
      restates: same.id,
      weight: Math.min(TOP_WEIGHT, Math.max(weightOf(item), weightOf(same) + 1)),
      pin: item.pin || same.pin,
    }),
  });
  known.push(written);
  for (const old of outdated) retire(store, old, written);
  if (overturned) {
    const text = store.redact(cut(`Wrong turn: ${cut(overturned.text, 280)} Overturned: ${item.text}`, ITEM_LIMIT));
    const id = passageId(turnOf(item.id), `overturns ${overturned.id}`);
    const wrongTurn = day.put({
      ...item,
      id,
      text,
      kind: 'wrong-turn',
      replaces: [overturned.id],
      sources: [overturned.id, item.id],
    });
    known.push(wrongTurn);
    retire(store, overturned, wrongTurn);
  }
  return written;
}

function retire(store: Transaction, old: Item, replacement: Item): void {
  store.replace(old, replacement.id);
  old.replacedBy = replacement.id;
}
