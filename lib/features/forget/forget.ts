// Forgetting: plan, write the tombstones, erase what they name, and look again.
import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { keepOutEverywhere } from '#capture';
import type { Turn } from '#diary';
import { unescapeText } from '#format';
import { claudeHome, codexHome, geminiHome, listTurns, pastTranscripts, projectsFolder, slugOf } from '#hosts';
import type { Project, Store, Transaction, Work } from '#store';
import { allCursors, editAllWork, OverCap, settingsPath } from '#store';
import { decode, FILE_LIMIT, homeFolder, LOCAL, LONG_MEMORY, pathsIn, pathWithin, readText } from '#system';
import { asProblem, count, counts, cut, errorCode, oneLine, Problem, printable, UsageProblem, unique } from '#text';
import { renewDerived } from '../report/views.ts';
import { applyTombstones } from './erase.ts';
import { type FoundTurn, fold, holding, type Line, type Plan, planFor, type Target } from './plan.ts';

/** `transcripts` are the host's files that hold it. A preview has no `checked`. Texts are redacted. */
export type Outcome = ReturnType<typeof forget>;

const FINDING = 'Find it with `carryover search <words>` or `carryover log --all --json`, or forget by --text.';
export const HOW_TO_NAME = 'Give an id, --text <text> or --session <id>.';

const wordsIn = (value: unknown, key = ''): string[] => {
  if (typeof value === 'string') return key === 'kind' || key === 'reason' ? [] : [value];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => wordsIn(inner, name));
};

/** Turns that memory could still read: not captured yet, or open to `show` and the curator. By session, it gives all. */
function findTurns(project: Project, store: Store, { by, value }: Target): (FoundTurn & { path: string })[] {
  const known = by === 'id' ? [] : [...pastTranscripts(project.root, project.worktree), ...allCursors(project.memory)];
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

function begin(project: Project, store: Transaction, plan: Plan): Plan {
  markForgetting(project);
  editAllWork(store.folder, (work) => withoutMeant(work, plan));
  store.seal('forgotten', plan.tombstones);
  if (project.personal.stat(LONG_MEMORY)) project.personal.transact((own) => own.seal('forgotten', plan.tombstones));
  keepOutEverywhere(plan.turns);
  return plan;
}

export function forget(project: Project, given: Target, isSure: boolean) {
  const target = { by: given.by, value: oneLine(printable(given.value)) };
  if (!fold(target.value)) throw new UsageProblem(`The ${target.by} to forget is empty.`, HOW_TO_NAME);
  const [reader, personal] = [project.memory.open(), project.personal.open()];
  const knownProblems = project.warnings.length;
  // Transcripts can be long, so they are read before the lock is taken.
  const found = findTurns(project, reader, target);
  const planIn = (store: Store): Plan => {
    const plan = planFor(target, store, personal, found);
    if (target.by === 'text' || plan.tombstones[0] || store.ledger.has('forgotten', target.value)) return plan;
    throw new Problem(`No ${target.by === 'id' ? 'item' : 'session'} has that id.`, FINDING);
  };
  const plan = isSure ? project.memory.transact((store) => begin(project, store, planIn(store))) : planIn(reader);
  if (isSure) eraseForgotten(project);
  const { redact } = reader;
  return {
    ...plan,
    items: plan.items.map((item) => ({ ...item, text: redact(item.text), body: item.body && redact(item.body) })),
    passages: plan.passages.map((passage) => ({ ...passage, text: cut(oneLine(redact(passage.text)), 600) })),
    transcripts: unique(found.flatMap(({ id, path }) => (plan.turns.includes(id) ? path : []))),
    isIncomplete: project.warnings.slice(knownProblems).some((problem) => !(problem instanceof OverCap)),
    checked: isSure ? checkFiles(project, plan, target) : undefined,
  };
}

/** Call it under the lock, before the tombstones. While it is there, every command and session start goes on erasing. */
export const markForgetting = ({ memory }: Project): void => memory.write(LOCAL.forgetting, '');

/** A file that cannot be edited is a warning. */
export function eraseForgotten(project: Project): void {
  const { memory, personal } = project;
  memory.transact((store) => {
    applyTombstones(store, true);
    if (personal.stat(LONG_MEMORY)) personal.transact((own) => applyTombstones(own, true));
    project.health.erase();
    renewDerived(project, store);
    memory.remove(LOCAL.forgetting);
  });
}

/** Completes a forget that was interrupted. If it cannot, the command that came upon it still runs. */
export function finishForgetting(project: Project): void {
  try {
    eraseForgotten(project);
  } catch (error) {
    const { message, fix } = asProblem(error);
    project.health.report('files', new Problem(`An interrupted forget is not finished yet: ${message}`, fix));
  }
}

const INSTRUCTIONS = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', 'AGENTS.override.md', 'GEMINI.md'];

const filesIn = (folder: string): string[] => pathsIn(folder, { recursive: true });

/** What the hosts read as their own memory: the notes that they write themselves, and their instructions. */
function hostFiles({ root, worktree, git }: Project): { notes: string[]; instructions: string[] } {
  const claudeFolders = [claudeHome(), join(root, '.claude'), join(worktree, '.claude')];
  const inClaude = (...names: string[]): string[] => claudeFolders.flatMap((top) => names.map((it) => join(top, it)));
  const settings = inClaude('settings.json', 'settings.local.json').reduce((all, path) => all + readText(path), '');
  const chosen = settings.match(/(?<="autoMemoryDirectory"\s*:\s*")[^"]+/g) ?? [];
  const usual = [join(projectsFolder(), slugOf(root), 'memory'), join(codexHome(), 'memories')];
  const patterns = INSTRUCTIONS.map((name) => `*/${name}`);
  const nested = git('ls-files', '-coz', '--exclude-standard', '--', ...patterns)?.split('\0') ?? [];
  const homes = [root, worktree, codexHome(), geminiHome(), ...claudeFolders];
  const named = homes.flatMap((home) => INSTRUCTIONS.map((name) => join(home, name)));
  return {
    notes: [...usual, ...chosen.map((folder) => resolve(root, folder.replace(/^~/, homeFolder)))].flatMap(filesIn),
    instructions: [...named, ...nested.map((name) => join(worktree, name)), ...inClaude('rules').flatMap(filesIn)],
  };
}

/** Every file is read again, so that the report is true. `mayHold`: an agent's own notes, which may reword it. */
function checkFiles(project: Project, { holds }: Plan, { by }: Target) {
  const { notes, instructions } = hostFiles(project);
  // The name of a file of ours may hold it too.
  const names = new Map([...notes, ...instructions].map((path) => [path, '']));
  for (const folder of [project.memory, project.personal, project.gitFolder ?? []].flat())
    for (const name of folder.walk()) names.set(folder.path(name), name);
  const checked = { files: 0, holding: [] as string[], mayHold: [] as string[], unread: [] as string[] };
  for (const [path, name] of names) {
    try {
      const stats = statSync(path);
      if (!stats.isFile()) continue;
      if (stats.size > FILE_LIMIT) checked.unread.push(path);
      else if (holds(`${name}\n${unescapeText(decode(readFileSync(path)).text)}`)) checked.holding.push(path);
      else if (by !== 'text' && notes.includes(path)) checked.mayHold.push(path);
      checked.files++;
    } catch (error) {
      // Locks and cursors come and go, and most of the hosts' files do not exist.
      if (!['ENOENT', 'ENOTDIR'].includes(errorCode(error))) checked.unread.push(path);
    }
  }
  // The values are searched, since the file escapes them and holds other projects' settings too.
  const commands = Object.entries(project.settings).filter(([key]) => /\.(?:command|folder|model)$/.test(key));
  if (commands.some(([, value]) => holds(`${value}`))) checked.holding.push(settingsPath(project, 'own'));
  return checked;
}

export const CANNOT_ERASE = [
  "the host's own transcripts and notes",
  'git history (the next `carryover sync` drops unpushed memory commits, never pushed ones)',
  'exported files, other clones until they sync, and shared days that were pruned here',
];

/** `confirm`: how to go ahead. `quotes`: whether a preview shows the texts. `most`: the length at which lists are cut. */
type Wording = { confirm: string; quotes: boolean; most: number };

export function describe(root: string, outcome: Outcome, { confirm, quotes, most }: Wording): string {
  const { items, related, passages, labels, files, turns, transcripts, checked } = outcome;
  const what = counts({ item: items.length, passage: passages.length, 'handoff file': files.length, label: labels });
  if (what.length + turns.length === 0 && !checked) return 'Nothing in memory matches.';
  const list = (title: string, all: readonly string[]): string[] => {
    const shown = all.length > most ? [...all.slice(0, most), `and ${all.length - most} more`] : all;
    return all.length > 0 ? [title, ...shown.map((line) => `  ${line}`)] : [];
  };
  const quote = (text: string): string => (quotes && !checked ? `  ${cut(text, 160)}` : '');
  const placeOf = ({ id, date, section, isPersonal }: Line): string =>
    `${id}  ${date || 'long memory'} ${section}${isPersonal ? ', in all your projects' : ''}`;
  const short = (path: string): string => pathWithin(root, path) ?? path;
  const itemLines = items.map((item) => placeOf(item) + quote(item.text));
  const going = [...itemLines, ...passages.map(({ file, text }) => file + quote(text)), ...files];
  const { holding = [], mayHold = [], unread = [] } = checked ?? {};
  const isClean = [holding, mayHold, unread, related].flat().length === 0;
  const lines = [
    what.length > 0 ? `${checked ? 'Forgot' : 'This would forget'} ${what.join(', ')}:` : 'No line of memory matches.',
    ...list('', unique(going)),
    turns.length > 0 && `${count(turns.length, 'turn')} ${checked ? 'will' : 'would'} never be read again.`,
    checked && "Rebuilt the views and the copy in git's folder. Cleared caches, backups and diagnostics.",
    checked && `Checked ${count(checked.files, 'file')} again${isClean ? ': no trace' : ''}.`,
    ...list('It is still in these, which are yours to edit:', holding.map(short)),
    ...list('These lines of the same turns stay, and may say it in other words:', related.map(placeOf)),
    ...list("The host's own memory may say it in other words:", mayHold.map(short)),
    ...list('These could not be checked:', unread.map(short)),
    ...list('Carryover cannot erase it from:', CANNOT_ERASE),
    ...list('It is in these transcripts:', transcripts.map(short)),
    !checked && `Nothing was erased yet. ${confirm}`,
  ];
  return printable(lines.filter(Boolean).join('\n'));
}
