// Sorts what memory holds into what is finished, under way, wrong, and still to do.
import { describeState, openWork, type Present } from '../../core/briefing/present.ts';
import { headlineOf } from '../../core/diary/exchange.ts';
import { type Item, isLive, OPEN_DAYS, turnOf } from '../../core/format/item.ts';
import { code } from '../../core/text/cut.ts';
import { daysBetween } from '../../core/text/time.ts';
import type { HandoffStatus, Summary } from '../handoff/handoff.ts';
import { bullet, itemBullet, section, view } from './markdown.ts';

const LATEST_SHOWN = 20;
const RESOLVED_DAYS = 30;

/** Each list is newest first. */
export interface Progress {
  state: string[];
  lists: Record<'completed' | 'inProgress' | 'knownIssues' | 'nextSteps', Item[]>;
  handoffs: Summary[];
}

const isUnfinished = (entry: Item): boolean => !!entry.partial || headlineOf(entry).outcome.startsWith('Interrupted ');

export function progressOf(present: Present, newestFirst: readonly Item[], handoffs: readonly Summary[]): Progress {
  const { today } = present.store;
  const open = openWork(present).reverse();
  const openTurns = new Set(open.map(({ id }) => turnOf(id)));
  const entries = newestFirst.filter(
    ({ section, by, replacedBy }) => section === 'done' && by !== 'tool' && !replacedBy,
  );
  const lastOfBranches = [...new Map(entries.toReversed().map((entry) => [entry.branch, entry])).values()];
  const brokenOff = lastOfBranches.filter(
    (entry) => isUnfinished(entry) && daysBetween(entry.date, today) <= OPEN_DAYS,
  );
  const finished = new Set(entries.filter((entry) => !isUnfinished(entry)));
  // A check that passes again is told by the turn that made it pass.
  const completed = newestFirst.filter((item) => finished.has(item) || (item.ticked && item.kind !== 'check'));
  const findings = newestFirst
    .filter((item) => item.section === 'encountered' && item.kind !== 'wrong-turn' && isLive(item, today))
    .filter(({ id, by, isFact }) => isFact || by === 'hand' || openTurns.has(turnOf(id)));
  return {
    state: describeState(present),
    lists: {
      completed: completed.slice(0, LATEST_SHOWN),
      inProgress: [...brokenOff, ...open.filter(({ kind }) => kind === 'task')],
      knownIssues: [...open.filter(({ kind }) => kind === 'check'), ...findings.slice(0, LATEST_SHOWN)],
      nextSteps: open.filter(({ kind }) => kind !== 'task' && kind !== 'check'),
    },
    handoffs: handoffs.filter(({ status, date }) => status !== 'RESOLVED' || daysBetween(date, today) <= RESOLVED_DAYS),
  };
}

export function progressMarkdown({ head: { branch, commit } }: Present, { state, lists, handoffs }: Progress): string {
  const lines = (items: readonly Item[], wanted?: HandoffStatus): string[] => [
    ...handoffs
      .filter(({ status }) => status === wanted)
      .map((each) =>
        bullet(`**${each.date}** Handoff: ${each.description} (${code(each.path)}${each.stale ? ', stale' : ''})`),
      ),
    ...items.map((item) => itemBullet(item, item.ticked ? `Closed: ${item.text}` : item.text, branch)),
  ];
  const place = [branch && `branch ${branch}`, commit && `commit ${commit.slice(0, 7)}`].filter(Boolean).join(' at ');
  return view('Progress', [
    section('Current state', [...(place ? [`Checked out: ${place}.`] : []), ...state].map(bullet)),
    section('Completed', lines(lists.completed, 'RESOLVED')),
    section('In progress', lines(lists.inProgress, 'IN PROGRESS')),
    section('Known issues', lines(lists.knownIssues)),
    section('Next steps', lines(lists.nextSteps, 'PLANNED')),
  ]);
}
