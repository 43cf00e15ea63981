// Sorts what memory holds into what is finished, under way, wrong, and still to do.

import type { CheckRecord, Work } from '../../core/diary/work.ts';
import { daysBetween } from '../../core/text/time.ts';
import { stateItemIn, stateLines, tellingChecks } from '../../old/briefing/stopped.ts';
import { DAYS_LEFT_ALONE, type Item, turnOf } from '../../old/memory/item.ts';
import { isUnfinished } from '../../old/work.ts';
import type { Handoff } from '../handoff/handoff.ts';
import type { History } from './history.ts';

const COMPLETED_SHOWN = 20;
const FINDINGS_SHOWN = 20;
const RESOLVED_DAYS = 30;
/** Often nothing tells when a failure or its cause was dealt with, so it is dropped with age. */
const FAILURE_DAYS = 7;

export interface Checkout {
  branch?: string;
  commit?: string;
  /** Where work stopped on this branch, or else on the latest. */
  work?: Work;
}

/** Each list is newest first. */
export interface Progress extends Checkout {
  /** In the briefing's words. */
  state: string[];
  completed: Item[];
  inProgress: Item[];
  knownIssues: Item[];
  nextSteps: Item[];
  /** Those that no known issue stands for, such as one that `verify` ran. */
  failingChecks: CheckRecord[];
  /** The active ones, and those that were resolved lately. */
  handoffs: Handoff[];
}

export function progressOf(history: History, checkout: Checkout, handoffs: readonly Handoff[]): Progress {
  const { today, stands, isDeleted } = history;
  const situation = { ...checkout, drift: [] };
  const items = history.items.filter((item) => !isDeleted(item)).reverse();
  const open = openWork(history);
  const blocking = open.filter(({ kind }) => kind === 'blocker' || kind === 'check');
  const isCompleted = (item: Item): boolean =>
    item.section === 'done'
      ? item.by !== 'tool' && item.kind !== 'state' && !isUnfinished(item) && stands(item)
      : !!item.ticked && !isNoAchievement(item);
  const isBrokenOff = (item: Item): boolean => isUnfinished(item) && daysBetween(item.date, today) <= DAYS_LEFT_ALONE;
  const hasItem = ({ turn }: CheckRecord): boolean => blocking.some(({ id, ref }) => ref && turnOf(id) === turn);
  return {
    ...checkout,
    state: stateLines(situation, history, stateItemIn(history.items.filter(stands), situation)).map(({ text }) => text),
    completed: firstOf(items, COMPLETED_SHOWN, isCompleted),
    inProgress: [...lastTurns(items).filter(isBrokenOff), ...open.filter(({ kind }) => kind === 'task')],
    knownIssues: [...blocking, ...firstOf(items, FINDINGS_SHOWN, unresolvedAmong(items, open, history))],
    nextSteps: open.filter((item) => item.kind !== 'task' && !blocking.includes(item)),
    failingChecks: tellingChecks(checkout.work, today).filter((check) => !check.passed && !hasItem(check)),
    handoffs: handoffs.filter(({ status, date }) => status !== 'RESOLVED' || daysBetween(date, today) <= RESOLVED_DAYS),
  };
}

/** Newest first, each in its latest wording. */
export function openWork({ items, stands }: History): Item[] {
  const pending = items.filter(({ section }) => section === 'pending');
  const restated = new Set(pending.map(({ restates }) => restates));
  return pending.filter((item) => stands(item) && !restated.has(item.id)).reverse();
}

/** A closed offer may have been declined, and a check that passes again is told by its turn. */
const isNoAchievement = ({ kind }: Item): boolean => kind === 'offer' || kind === 'check';

/** Of each branch. */
function lastTurns(newestFirst: readonly Item[]): Item[] {
  const last = new Map<string | undefined, Item>();
  for (const item of newestFirst) if (item.id.endsWith('.0') && !last.has(item.branch)) last.set(item.branch, item);
  return [...last.values()];
}

/** What was encountered stays an issue until memory has a sign that it was dealt with. */
function unresolvedAmong(
  newestFirst: readonly Item[],
  open: readonly Item[],
  { today, stands }: History,
): (item: Item) => boolean {
  const edits = newestFirst.filter(({ section, files, commit }) => section === 'done' && (files || commit));
  const lastEdit = new Map(edits.toReversed().map(({ session, date, time }) => [session, date + time]));
  const restated = new Set(newestFirst.map(({ restates }) => restates));
  return (item) => {
    if (item.section !== 'encountered' || item.kind === 'wrong-turn' || item.kind === 'excerpt') return false;
    if (!stands(item) || restated.has(item.id)) return false;
    const isRecent = daysBetween(item.date, today) <= FAILURE_DAYS;
    if (item.kind === 'cause')
      return !item.session || (isRecent && (lastEdit.get(item.session) ?? '') < item.date + item.time);
    if (item.by !== 'tool') return item.kind === 'note' || !item.session || isRecent;
    if (item.ref && item.kind === 'failure') return open.some(({ ref }) => ref === item.ref);
    return !/; passed /.test(item.text) && isRecent;
  };
}

/** Stops looking once it has enough. */
function firstOf(items: readonly Item[], most: number, isWanted: (item: Item) => boolean): Item[] {
  const found: Item[] = [];
  for (const item of items) if (isWanted(item) && found.push(item) === most) break;
  return found;
}
