// What a turn or a note changes in the log. Planning does no I/O: `Transaction.apply` writes the result.

import { alreadyRedacted } from '../core/redact/redact.ts';
import { cut } from '../core/text/cut.ts';
import { addDays } from '../core/text/time.ts';
import type { Change } from './memory/change.ts';
import { type Item, isLive, passageId, TRUNKS, turnOf } from './memory/item.ts';
import { LASTING_WEIGHT, TOP_WEIGHT, weightOf } from './memory/value.ts';
import { findSame } from './select/repeats.ts';
import { overturnedCause, replacedDecisions } from './select/supersede.ts';

const CLAIM_LIMIT = 300;

export class Plan {
  readonly changes: Change[] = [];
  /** What memory holds around the new items, with the changes planned so far. */
  known: Item[];

  constructor(known: readonly Item[]) {
    this.known = [...known];
  }

  /** Writes the item as it is, over any with its id. */
  put(item: Item): Item {
    this.changes.push({ op: 'put', item });
    const at = this.known.findIndex(({ id }) => id === item.id);
    this.known[at < 0 ? this.known.length : at] = item;
    return item;
  }

  annotate(item: Item, fields: Partial<Item>): void {
    this.change({ op: 'annotate', item, fields }, fields);
  }

  close(item: Item): void {
    this.change({ op: 'close', item }, { ticked: true });
  }

  /** Ends open work without calling it done. */
  lapse(item: Item, today: string): void {
    this.annotate(item, { expires: addDays(today, -1) });
  }

  replace(item: Item, by: string): void {
    this.change({ op: 'replace', item, by }, { replacedBy: by });
  }

  remove(item: Item): void {
    this.changes.push({ op: 'remove', item });
    this.known = this.known.filter(({ id }) => id !== item.id);
  }

  /** Writes a new item, linked to what it restates or replaces. Without `replaced`, the rules look for that. */
  add(item: Item, replaced: readonly Item[] = []): Item {
    const live = this.known.filter(
      (old) => old.section === item.section && old.kind !== 'excerpt' && isLive(old, item.date),
    );
    // A statement with an expiry date must not take the place of one without.
    const same = findSame(item.text, item.section, item.expires ? live.filter(({ expires }) => expires) : live);
    const others = live.filter((old) => old !== same);
    const byRule = replaced.length === 0 ? outdatedBy(item, others, this.known) : [];
    const outdated = item.section === 'decided' ? [...replaced, ...byRule] : replaced;
    const written = this.put({
      ...item,
      replaces: outdated.length > 0 ? outdated.map(({ id }) => id) : undefined,
      ...(same && {
        restates: same.id,
        // To say "don't commit yet" twice does not make it last.
        weight: Math.min(TOP_WEIGHT, Math.max(weightOf(item), weightOf(same) + +(weightOf(same) >= LASTING_WEIGHT))),
        pin: item.pin || same.pin,
      }),
    });
    for (const old of outdated) this.replace(old, written.id);
    if (item.section === 'encountered') {
      for (const cause of byRule) this.replace(cause, this.put(asWrongTurn(cause, item)).id);
    }
    return written;
  }

  private change(change: Change, fields: Partial<Item>): void {
    this.changes.push(change);
    this.known = this.known.map((item) => (item.id === change.item.id ? { ...item, ...fields } : item));
  }
}

const isTrial = ({ text, branch = 'main' }: Item): boolean =>
  !TRUNKS.includes(branch) && /\bfor this (?:spike|experiment|prototype|poc)\b|\bon this branch\b/i.test(text);

/** Pins, typed lines and later facts are never overruled. Only the person overrules a note, or another branch. */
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

/** What the item shows to be out of date. What holds only for the moment overrules nothing. */
function outdatedBy(item: Item, live: readonly Item[], known: readonly Item[]): Item[] {
  if (item.by === 'tool' || item.kind === 'environment') return [];
  if (item.section === 'decided') {
    if (weightOf(item) < LASTING_WEIGHT) return [];
    const decisions = live.filter((old) => mayOverrule(item, old) && turnOf(old.id) !== turnOf(item.id));
    return replacedDecisions(item.text, decisions, item.by, () => fromLastTurns(item, decisions, known));
  }
  if (item.section !== 'encountered') return [];
  const causes = live.filter((old) => old.kind === 'cause' && mayOverrule(item, old));
  const overturned = causes.length > 0 && overturnedCause(item, causes, fromLastTurns(item, causes, known));
  return overturned ? [overturned] : [];
}

/** An overturned diagnosis is kept as a wrong turn, so that nobody makes it again. */
function asWrongTurn(cause: Item, finding: Item): Item {
  const claim = cause.text.replace(/^(?:(?:found it|root cause|cause)[:.!] )+/i, '');
  return {
    ...finding,
    id: passageId(turnOf(finding.id), `overturns ${cause.id}`),
    text: alreadyRedacted(`Wrong turn: ${cut(claim, CLAIM_LIMIT)} A later finding overturned this.`),
    kind: 'wrong-turn',
    weight: weightOf(cause),
    pin: undefined,
    replaces: [cause.id],
    sources: [cause.id, finding.id],
  };
}
