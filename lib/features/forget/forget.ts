// Forgetting: plan, write the tombstones, erase what they name, and look again.
import { keepOutEverywhere } from '../../core/capture/kept-out.ts';
import type { Work } from '../../core/diary/work.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { editAllWork } from '../../core/store/work-state.ts';
import { cut, oneLine } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import type { Item } from '../../old/memory/item.ts';
import { Memory } from '../../old/store/memory.ts';
import { type Transaction, transact } from '../../old/store/transaction.ts';
import { recordTombstones } from './apply.ts';
import { type Checked, checkFiles } from './check.ts';
import { eraseForgotten, markForgetting, type Store, storesOf } from './finish.ts';
import { REPEAT } from './lineage.ts';
import { readContents } from './pages.ts';
import { type Plan, planFor } from './plan.ts';
import { fold, holding, type Target } from './target.ts';
import { findTurns } from './transcripts.ts';

/** A shorter text turns up in other files by chance, and its id is looked for anyway. */
const TELLING_LENGTH = 20;

/** Its texts are redacted. */
export interface Outcome {
  items: (Item & { isPersonal: boolean })[];
  passages: Plan['passages'];
  labels: number;
  turns: string[];
  /** Handoff files that go whole. */
  files: string[];
  /** The host's files that are known to hold it. */
  transcripts: string[];
  /** Files that could not be read or edited. */
  problems: Problem[];
  /** Absent from a preview. */
  checked?: Checked;
}

export class NothingToForget extends Problem {}

export async function forget(project: Project, settings: Settings, target: Target, isSure: boolean): Promise<Outcome> {
  const stores = storesOf(project, settings);
  const reader = new Memory(project.memory);
  // Transcripts can be long, so they are read before the lock is taken.
  const found = findTurns(project, reader, target);
  const outcome: Outcome = { items: [], passages: [], labels: 0, turns: [], files: [], transcripts: [], problems: [] };
  let isKnown = target.by === 'text';

  const planIn = (memory: Memory, { isPersonal }: Store): Plan => planFor(target, memory, isPersonal ? [] : found);
  const planned = stores.map((store) => {
    const memory = new Memory(store.folder);
    const plan = planIn(memory, store);
    isKnown ||= plan.tombstones.length > 0 || memory.ledger.has('forgotten', target.value);
    outcome.problems.push(...memory.warnings);
    return { store, plan };
  });
  if (!isKnown) throw outcome.problems[0] ?? nothingWith(target);

  for (const each of isSure ? planned : []) {
    // Planned again under the lock: a turn may have been captured meanwhile.
    each.plan = transact(each.store.folder, (store) => writeTombstones(project, store, planIn(store, each.store)));
  }
  for (const { store, plan } of planned) {
    const { isPersonal } = store;
    outcome.items.push(...plan.items.map((item) => ({ ...item, text: reader.redact(item.text), isPersonal })));
    for (const { file, text } of plan.passages) {
      outcome.passages.push({ file, text: cut(oneLine(reader.redact(text)), 600) });
    }
    outcome.labels += plan.labels;
    outcome.turns.push(...plan.turns);
    outcome.files.push(...plan.files);
  }
  const turns = new Set(outcome.turns);
  outcome.transcripts = [...new Set(found.flatMap(({ id, path }) => (turns.has(id) ? path : [])))];
  outcome.problems.push(...reader.warnings);
  if (!isSure) return outcome;

  keepOutEverywhere(outcome.turns);
  await eraseForgotten(project, settings);
  const folders = stores.map(({ folder }) => folder);
  return { ...outcome, checked: checkFiles(project, settings, folders, tracesOf(target, outcome.items)) };
}

function nothingWith({ by }: Target): Problem {
  return by === 'id'
    ? new NothingToForget('No item has that id.', 'Find it with `carryover search <words>`, or forget by --text.')
    : new NothingToForget('No session has that id.', 'See the sessions with `carryover log --all --json`.');
}

function writeTombstones(project: Project, store: Transaction, plan: Plan): Plan {
  markForgetting(project);
  // No tombstone names this state, so it is cleaned while the text is still known.
  editAllWork(store.folder, (work) => withoutMeant(work, plan));
  for (const id of plan.repeats) store.record('forgotten', id, REPEAT);
  recordTombstones(store, readContents(store).items, plan.tombstones);
  store.saveLog();
  return plan;
}

function withoutMeant(work: Work, { isMeant, items }: Plan): Work | undefined {
  if (work.branch && isMeant(work.branch)) return undefined;
  const erasedFiles = new Set(items.flatMap(({ files = [] }) => files));
  const isKeptFile = (path: string): boolean => !erasedFiles.has(path) && !isMeant(path);
  const goals = work.goals
    .filter(({ request }) => !isMeant(request))
    .map((goal) => ({ ...goal, constraints: goal.constraints.filter(({ text }) => !isMeant(text)) }));
  return {
    ...work,
    goals,
    checks: work.checks.filter(({ command, summary, folder }) => ![command, summary, folder].some(isMeant)),
    files: work.files.filter(isKeptFile),
    uncommitted: work.uncommitted.filter(isKeptFile),
  };
}

function tracesOf({ by, value }: Target, items: readonly Item[]): (text: string) => boolean {
  if (by === 'text') return holding(value);
  const statements = items.filter((item) => item.by !== 'tool' && item.text.length >= TELLING_LENGTH);
  const traces = [...items.map(({ id }) => `id=${id} `), ...statements.map(({ text }) => fold(text))];
  return (text) => {
    const folded = fold(text);
    return traces.some((trace) => folded.includes(trace));
  };
}
