// Puts a new item into the log, in its place among what memory already holds.
import { overturnedCause } from '../capture/overturn.ts';
import { findSame } from '../capture/repeats.ts';
import { replacedDecisions } from '../capture/supersede.ts';
import { ITEM_LIMIT, type Item, isLive, passageId, TRUNKS, turnOf } from '../memory/item.ts';
import { LASTING_WEIGHT, TOP_WEIGHT, weightOf } from '../memory/value.ts';
import type { Memory } from '../store/memory.ts';
import type { Transaction } from '../store/transaction.ts';
import { cut } from '../text/cut.ts';

const RECENT_ITEMS = 250;

/** What a new item is compared with: long memory and the latest items. It does not grow with history. */
export function knownAround(store: Memory, date: string): Item[] {
  const [previous] = store.datesBefore(date);
  const recent = [previous, date].flatMap((day) => (day ? store.uncheckedOn(day) : []));
  const isRecent = (item: Item): boolean => item.date === date || item.date === previous;
  const lasting = store.longItems().filter((item) => item.kind !== 'day' && !isRecent(item));
  return [
    ...lasting,
    ...recent.filter((item, index) => item.section !== 'done' || index > recent.length - RECENT_ITEMS),
  ];
}

const isTrial = ({ text, branch = 'main' }: Item): boolean =>
  !TRUNKS.includes(branch) && /\bfor this (?:spike|experiment|prototype|poc)\b|\bon this branch\b/i.test(text);

/** A rule may not overrule a pin, a typed line or a later fact; nor the agent a note; nor one branch another. */
const mayOverrule = (item: Item, old: Item): boolean =>
  !old.pin &&
  old.by !== 'hand' &&
  old.date <= item.date &&
  (item.by === 'user' || old.kind !== 'note') &&
  (old.branch === item.branch ||
    ((!old.branch || !item.branch || TRUNKS.includes(old.branch) || item.by === 'user') && !isTrial(item)));

/** Those of the candidates that come from the item's own turn, or from the one before it in its session. */
function fromLastTurns(item: Item, candidates: readonly Item[], known: readonly Item[]): Item[] {
  const turn = turnOf(item.id);
  const before = known.findLast(
    ({ section, session, id }) => section === 'done' && session === item.session && !id.startsWith(turn),
  );
  return candidates.filter(({ id }) => id.startsWith(turn) || (before && id.startsWith(turnOf(before.id))));
}

/** What the item shows to be out of date. A mere guess of the rules overrules nothing. */
function outdatedBy(item: Item, live: readonly Item[], known: readonly Item[]): Item[] {
  if (item.by === 'tool' || item.kind === 'environment' || weightOf(item) < LASTING_WEIGHT) return [];
  if (item.section === 'decided') {
    const decisions = live.filter((old) => mayOverrule(item, old) && turnOf(old.id) !== turnOf(item.id));
    return replacedDecisions(item.text, decisions, item.by, () => fromLastTurns(item, decisions, known));
  }
  const causes = live.filter((old) => old.kind === 'cause' && weightOf(old) > LASTING_WEIGHT && mayOverrule(item, old));
  const overturned = causes.length > 0 && overturnedCause(item, causes, fromLastTurns(item, causes, known));
  return overturned ? [overturned] : [];
}

/** Writes the item, and marks in `known` and in the log what it restates or replaces. */
export function fileItem(store: Transaction, item: Item, known: Item[], replaced: readonly Item[] = []): Item {
  const live = known.filter((old) => old.section === item.section && isLive(old, item.date));
  // Saying it again for a while does not end what was said for good.
  const same = findSame(item.text, item.section, item.expires ? live.filter(({ expires }) => expires) : live);
  const byRule =
    replaced.length === 0
      ? outdatedBy(
          item,
          live.filter((old) => old !== same),
          known,
        )
      : [];
  const outdated = item.section === 'decided' ? [...replaced, ...byRule] : replaced;
  const written = store.day(item.date).put({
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
  if (item.section === 'encountered') for (const cause of byRule) known.push(fileWrongTurn(store, cause, item));
  return written;
}

/** An overturned diagnosis is worth keeping as such, so that nobody makes it again. */
function fileWrongTurn(store: Transaction, cause: Item, finding: Item): Item {
  const claim = cause.text.replace(/^(?:(?:found it|root cause|cause)[:.!] )+/i, '');
  const wrongTurn = store.day(finding.date).put({
    ...finding,
    id: passageId(turnOf(finding.id), `overturns ${cause.id}`),
    text: store.redact(`Wrong turn: ${cut(store.redact(claim), ITEM_LIMIT / 2)} A later finding overturned this.`),
    kind: 'wrong-turn',
    pin: undefined,
    replaces: [cause.id],
    sources: [cause.id, finding.id],
  });
  retire(store, cause, wrongTurn);
  return wrongTurn;
}

function retire(store: Transaction, old: Item, replacement: Item): void {
  store.replace(old, replacement.id);
  old.replacedBy = replacement.id;
}
