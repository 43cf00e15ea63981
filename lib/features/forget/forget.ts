// Forgetting: plan, write the tombstones, erase what they name, and look again.
import { keepOutEverywhere, listTurns } from '../../core/capture/kept-out.ts';
import { pastTranscripts } from '../../core/capture/pause.ts';
import type { Turn } from '../../core/diary/turn.ts';
import type { Work } from '../../core/diary/work.ts';
import { allCursors } from '../../core/store/cursors.ts';
import { LONG_MEMORY } from '../../core/store/layout.ts';
import { type Project, personalStore } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { Store } from '../../core/store/store.ts';
import { type Transaction, transact } from '../../core/store/transaction.ts';
import { editAllWork } from '../../core/store/work-state.ts';
import { cut, oneLine, printable } from '../../core/text/cut.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { type Checked, checkFiles } from './check.ts';
import { eraseForgotten, markForgetting } from './finish.ts';
import { type FoundTurn, fold, holding, type Plan, planFor, type Target } from './plan.ts';

/** The texts of its items and passages are redacted. */
export interface Outcome extends Plan {
  /** The host's files that are known to hold it. */
  transcripts: string[];
  /** Files that could not be read or edited. */
  problems: Problem[];
  /** Absent from a preview. */
  checked?: Checked;
}

export class NothingToForget extends Problem {}

const wordsIn = (value: unknown, key = ''): string[] => {
  if (typeof value === 'string') return key === 'kind' || key === 'reason' ? [] : [value];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => wordsIn(inner, name));
};

/** Turns that memory could still read: not captured yet, or open to `show` and the curator. By session, it gives all. */
function findTurns(project: Project, store: Store, { by, value }: Target): (FoundTurn & { path: string })[] {
  const known = by === 'id' ? [] : [...pastTranscripts(project), ...allCursors(project.memory)];
  const holds = holding(value);
  const isWanted = (turn: Turn): boolean => by === 'session' || wordsIn([turn.request, turn.steps]).some(holds);
  const byPath = new Map(known.map((each) => [each.path, { session: '', ...each }]));
  return [...byPath.values()].flatMap(({ host, path, session }) => {
    const turns = store.tolerate(() => listTurns(host, path, project.root, isWanted)) ?? [];
    return turns.map((turn) => ({ id: turn.id, session: turn.session ?? session, path }));
  });
}

/** No tombstone names this state, so it is cleaned while the text is still known. */
function withoutMeant(work: Work, { holds, items }: Plan): Work | undefined {
  if (work.branch && holds(work.branch)) return undefined;
  const isKept = (path: string): boolean => !holds(path) && !items.some(({ files }) => files?.includes(path));
  const checks = work.checks.filter(({ command, summary, folder }) => ![command, summary, folder].some(holds));
  return { ...work, checks, files: work.files.filter(isKept), uncommitted: work.uncommitted.filter(isKept) };
}

function writeTombstones(store: Transaction, { tombstones }: Plan): void {
  for (const id of tombstones) store.record('forgotten', id);
  store.saveLog();
}

export async function forget(project: Project, settings: Settings, given: Target, isSure: boolean): Promise<Outcome> {
  const target = { by: given.by, value: oneLine(printable(given.value)) };
  if (!fold(target.value))
    throw new UsageProblem(`The ${target.by} to forget is empty.`, 'Give an id, --text <text> or --session <id>.');
  const [reader, personal] = [new Store(project.memory), new Store(personalStore())];
  // Transcripts can be long, so they are read before the lock is taken.
  const found = findTurns(project, reader, target);
  const planIn = (store: Store): Plan => {
    const plan = planFor(target, store, personal, found);
    if (target.by === 'text' || plan.tombstones.length > 0 || store.ledger.has('forgotten', target.value)) return plan;
    const fix = 'Find it with `carryover search <words>` or `carryover log --all --json`, or forget by --text.';
    throw store.warnings[0] ?? new NothingToForget(`No ${target.by === 'id' ? 'item' : 'session'} has that id.`, fix);
  };
  const begin = (store: Transaction): Plan => {
    const plan = planIn(store);
    markForgetting(project);
    editAllWork(store.folder, (work) => withoutMeant(work, plan));
    writeTombstones(store, plan);
    if (personal.folder.stat(LONG_MEMORY)) transact(personal.folder, (own) => writeTombstones(own, plan));
    keepOutEverywhere(plan.turns);
    return plan;
  };
  const plan = isSure ? transact(project.memory, begin) : planIn(reader);
  const problems = isSure ? await eraseForgotten(project, settings) : [];
  const { redact } = reader;
  return {
    ...plan,
    items: plan.items.map((item) => ({ ...item, text: redact(item.text), body: item.body && redact(item.body) })),
    passages: plan.passages.map((passage) => ({ ...passage, text: cut(oneLine(redact(passage.text)), 600) })),
    transcripts: [...new Set(found.flatMap(({ id, path }) => (plan.turns.includes(id) ? path : [])))],
    problems: [...problems, ...reader.warnings, ...personal.warnings],
    checked: isSure ? checkFiles(project, settings, plan, target) : undefined,
  };
}
