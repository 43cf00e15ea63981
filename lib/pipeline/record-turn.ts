// One turn into the log: select, compare with what is known, write.
import { type Activity, activityOf } from '../capture/activity.ts';
import { type Progress, progressOn } from '../capture/closing.ts';
import { readDialogue } from '../capture/dialogue.ts';
import type { Draft } from '../capture/draft.ts';
import { recallOf } from '../capture/repeats.ts';
import { select } from '../capture/select.ts';
import { taskChanges } from '../capture/tasks.ts';
import { isAnswered, type Turn } from '../capture/turn.ts';
import type { Day } from '../memory/day.ts';
import { ITEM_LIMIT, type Item, isLive, isReworded, passageId, sessionPrefix, turnOf } from '../memory/item.ts';
import type { Transaction } from '../store/transaction.ts';
import { cut, oneLine } from '../text/cut.ts';
import { addDays, DAY_MS, type Stamp, stampOf } from '../text/time.ts';
import { fileItem, knownAround } from './file-item.ts';

export interface Recorded {
  date: string;
  activity: Activity;
  added: number;
}

/** Open work that this turn could finish: of its own branch, and not from a later day. */
const isWaiting = (item: Item, turn: Turn, date: string): boolean =>
  item.section === 'pending' &&
  item.date !== '' &&
  item.date <= date &&
  isLive(item, date) &&
  (!item.branch || item.branch === turn.branch);

export class TurnRecorder {
  private readonly store: Transaction;
  private readonly root: string;
  private readonly author?: string;
  private known?: { date: string; items: Item[]; uses: number };

  constructor(store: Transaction, root: string, author: string | undefined) {
    this.store = store;
    this.root = root;
    this.author = author || undefined;
  }

  /** Undefined if the turn is already there, or earns nothing. */
  record(turn: Turn): Recorded | undefined {
    const { store } = this;
    if (store.ledger.isSealed(turn.id)) return undefined;
    const stamp = this.stampFor(turn);
    if (stamp.date < store.ledger.prunedBefore) return undefined;
    const day = store.dayWithTurn(stamp.date, turn.id);
    const before = day.find(`${turn.id}.0`);
    const hasGrown =
      before &&
      (turn.steps.length > (before.steps ?? Infinity) ||
        (before.partial && !turn.isInProgress && turn.steps.length === before.steps));
    if (day.turns.has(turn.id) && !hasGrown) return undefined;

    const activity = activityOf(turn, this.root);
    const dialogue = readDialogue(turn);
    const known = this.knownOn(stamp.date);
    const earlier = before ? known.filter(({ id }) => !id.startsWith(turn.id)) : [...known];
    const facts = earlier.filter(({ section, kind, ticked }) => section !== 'done' && kind !== 'offer' && !ticked);
    const [done, ...drafts] = select(turn, activity, dialogue, recallOf(facts));
    if (!done) return undefined;
    if (isAnswered(turn)) this.withdrawOffers(turn, earlier);
    const waiting = earlier.filter((item) => isWaiting(item, turn, stamp.date));
    const tasks = taskChanges(turn, waiting);
    drafts.push(...tasks.open);
    const closes = [
      ...(before?.closes ?? []),
      ...this.closeFinished(progressOn(waiting, turn, dialogue, activity, tasks.finished), stamp.date),
    ];
    const toItem = (draft: Draft): Item => this.toItem(draft, turn, before ?? stamp);
    const progress = { steps: turn.steps.length, partial: turn.isInProgress, closes };
    const written = this.rewrite(day, { ...toItem(done), ...progress });

    const items = drafts.map((draft) => ({ draft, item: toItem(draft) }));
    if (before)
      this.dropStaleOpenWork(
        day,
        turn,
        items.map(({ item }) => item.id),
        known,
      );
    let added = before ? 0 : 1;
    for (const { draft, item } of items) {
      if (day.find(item.id)) this.rewrite(day, item);
      // What came from steps that were selected from before, and is absent now, was deleted by a person.
      else if (draft.step >= (before?.steps ?? -1) && !this.isRepeat(item, earlier)) {
        fileItem(store, item, known);
        added++;
      }
    }
    if (!before) known.push(written);
    return { date: stamp.date, activity, added };
  }

  /** The day whose log already has the turn. */
  dayOf(turn: Turn): string | undefined {
    if (this.store.ledger.isSealed(turn.id)) return undefined;
    const { date } = this.stampFor(turn);
    return this.store.day(date).find(`${turn.id}.0`) && date;
  }

  /** The turn's own local time, or the day under which an earlier capture filed it. */
  private stampFor(turn: Turn): Stamp {
    const { store } = this;
    const redated = store.ledger.find('redated', turn.id)?.to;
    const isPlausible = turn.at > 0 && turn.at < Date.now() + DAY_MS;
    const stamp = stampOf(isPlausible ? turn.at : Date.now());
    if (redated) return { ...stamp, date: redated };
    if (!isPlausible) store.record('redated', turn.id, stamp.date);
    if (store.day(stamp.date).turns.has(turn.id)) return stamp;
    // It may have been captured in another time zone.
    const neighbour = [-1, 1]
      .map((days) => addDays(stamp.date, days))
      .find((date) => store.hasDay(date) && store.tolerate(() => store.day(date))?.turns.has(turn.id));
    return { ...stamp, date: neighbour ?? stamp.date };
  }

  /** Kept from turn to turn during an import, and trimmed now and then. */
  private knownOn(date: string): Item[] {
    if (this.known?.date !== date) this.known = { date, items: knownAround(this.store, date), uses: 0 };
    if (++this.known.uses % 100 === 0) this.known.items = this.known.items.slice(-300);
    return this.known.items;
  }

  private toItem(draft: Draft, turn: Turn, { date, time, tz }: Stamp): Item {
    const { source, step: _step, evidence: _evidence, ...fields } = draft;
    // Joining and unwrapping text can bring a name and its value together, so it is checked once more.
    const checked = this.store.redact(oneLine(draft.text));
    return {
      ...fields,
      id: draft.section === 'done' ? `${turn.id}.0` : passageId(turn.id, source ?? draft.text),
      date,
      time,
      tz,
      text: checked.length > ITEM_LIMIT ? this.store.redact(cut(checked, ITEM_LIMIT)) : checked,
      session: turn.session && sessionPrefix(turn.session),
      branch: turn.branch,
      author: this.author,
      scripted: turn.isScripted,
    };
  }

  /** Updates a line of a turn that has grown, unless a person has reworded it. */
  private rewrite(day: Day, item: Item): Item {
    const old = day.find(item.id);
    if (!old || !isReworded(old)) return day.put({ ...old, ...item });
    day.annotate(item.id, { steps: item.steps, partial: item.partial, closes: item.closes });
    return old;
  }

  /** What the turn had left open at a compaction, it may have finished since. */
  private dropStaleOpenWork(day: Day, turn: Turn, stillOpen: readonly string[], known: Item[]): void {
    for (const item of known) {
      const isStale = turnOf(item.id) === turn.id && item.section === 'pending' && !stillOpen.includes(item.id);
      if (!isStale || isReworded(item) || item.by === 'model') continue;
      day.tick(item.id);
      item.ticked = true;
    }
  }

  /** The person has seen the offer and answered, in words or by moving on. The answer is what memory keeps. */
  private withdrawOffers(turn: Turn, known: readonly Item[]): void {
    const session = turn.session && sessionPrefix(turn.session);
    for (const item of known) {
      if (item.kind !== 'offer' || item.session !== session || item.ticked || item.pin || isReworded(item)) continue;
      this.store.tolerate(() => this.store.day(item.date).remove(item.id));
      item.ticked = true;
    }
  }

  private closeFinished({ finished, touched }: Progress, date: string): string[] {
    for (const item of finished) {
      this.store.tolerate(() => this.store.close(item));
      item.ticked = true;
    }
    for (const item of touched) {
      if (item.date < date) this.store.tolerate(() => this.store.day(item.date).annotate(item.id, { touched: date }));
    }
    return finished.map(({ id }) => id);
  }

  /** The same failure or task again. */
  private isRepeat(item: Item, earlier: readonly Item[]): boolean {
    const isAlike = (old: Item): boolean => old.section === item.section && old.branch === item.branch && !old.ticked;
    if (item.ref && item.section === 'pending') return earlier.some((old) => isAlike(old) && old.ref === item.ref);
    if (item.by !== 'tool') return false;
    const withoutCount = (text: string): string => text.replace(/ failed \d+ times/, ' failed');
    return earlier.some(
      (old) => isAlike(old) && old.date === item.date && withoutCount(old.text) === withoutCount(item.text),
    );
  }
}
