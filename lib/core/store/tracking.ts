// A memory that is committed with the code is also git's to overwrite: by a reset, a clean, or a teammate's first commit.
// Only what git itself no longer holds counts as lost. Putting back more would dirty the tree, and so block git.
import { join } from 'node:path';
import { turnsIn } from '../memory/day.ts';
import { Ledger } from '../memory/ledger.ts';
import { copyOf } from './copy.ts';
import type { Folder } from './folder.ts';
import { askGit, mainCheckout } from './git.ts';
import { dayFile, HANDOFFS, IGNORE_FILE, LEDGER, MEMORY_FOLDER } from './layout.ts';
import { Memory } from './memory.ts';
import { type Project, personId } from './project.ts';
import { statOf } from './system.ts';

export const IGNORE_ALL = /^\*[ \t\r]*(?:\n|$)/m;
/** While one of these is in git's folder, git may have put changes aside that it is going to bring back. */
const UNDER_WAY = ['rebase-merge', 'rebase-apply', 'MERGE_AUTOSTASH'];

function isLeftToGit(folder: Folder): boolean {
  const rules = folder.read(IGNORE_FILE)?.text;
  return rules !== undefined && !IGNORE_ALL.test(rules);
}

export const isTracking = ({ memory, checkout }: Project): boolean => checkout !== undefined && isLeftToGit(memory);

/** What only the copy in git's folder still has. */
export interface Overwritten {
  /** The memory was private until git brought a tracked one. */
  wasPrivate: boolean;
  /** By date, the turns that are absent too, but safe in a commit or a stash. */
  days: Map<string, string[]>;
  handoffs: string[];
}

export function findOverwritten(project: Project): Overwritten | undefined {
  const { checkout, marker, memory } = project;
  const copy = marker && isTracking(project) ? copyOf(project) : undefined;
  if (!checkout || !copy?.stat(IGNORE_FILE)) return undefined;
  if (UNDER_WAY.some((name) => statOf(join(mainCheckout(checkout).gitDir, name)))) return undefined;
  const wasPrivate = !isLeftToGit(copy);
  const { ledger } = new Memory(memory);
  const days = lostDays(project, copy, ledger, wasPrivate);
  const handoffs = lostHandoffs(project, copy);
  const isLost = wasPrivate || days.size + handoffs.length > 0 || wasPrivacyUndone(project, copy, ledger);
  return isLost ? { wasPrivate, days, handoffs } : undefined;
}

function lostHandoffs(project: Project, copy: Folder): string[] {
  const { memory } = project;
  const filesIn = (folder: Folder): string[] =>
    folder.list(HANDOFFS).flatMap((name) => (name.endsWith('.md') ? `${HANDOFFS}/${name}` : []));
  const present = filesIn(memory);
  const wasRenamed = (name: string): boolean =>
    present.some((other) => memory.read(other)?.text === copy.read(name)?.text);
  return filesIn(copy).filter(
    (name) => !present.includes(name) && !wasRenamed(name) && everyVersion(project, name) === '',
  );
}

const isUnedited = ({ root }: Project, name: string): boolean =>
  askGit(root, ['ls-files', '--modified', '--others', '--', `${MEMORY_FOLDER}/${name}`]) === '';

/** Without parsing the day, since every hook asks. */
function turnsOf(day: string): string[] {
  const listed = turnsIn(/<!-- turns[\s\w]*/.exec(day)?.[0] ?? '');
  return listed.length > 0 ? listed : (day.match(/(?<= id=)\w+/g) ?? []);
}

function lostDays(project: Project, copy: Folder, ledger: Ledger, wasPrivate: boolean): Overwritten['days'] {
  const days: Overwritten['days'] = new Map();
  for (const date of new Memory(copy).dates().reverse()) {
    const name = dayFile(date);
    const text = project.memory.read(name)?.text ?? '';
    const missing = turnsOf(copy.read(name)?.text ?? '').filter(
      (turn) => !text.includes(turn) && !ledger.isSealed(turn),
    );
    const isGitsDoing =
      missing.length > 0 && date >= ledger.prunedBefore && (wasPrivate || !text || isUnedited(project, name));
    const inGit = isGitsDoing ? everyVersion(project, name) : '';
    const safe = missing.filter((turn) => inGit.includes(turn));
    if (isGitsDoing && safe.length < missing.length) days.set(date, safe);
    // What was never committed is the newest.
    else if (!wasPrivate) break;
  }
  return days;
}

/** A pause holds whatever git does. For the rest a stash does not count: what was forgotten must not wait in memory. */
function wasPrivacyUndone(project: Project, copy: Folder, ledger: Ledger): boolean {
  const copied = new Ledger(copy.read(LEDGER)?.text ?? '');
  const isPaused = (some: Ledger): boolean => some.wasPaused(personId(project), Infinity);
  const pausesIn = (some: Ledger): number => some.entries('paused').length + some.entries('resumed').length;
  if (isPaused(copied) !== isPaused(ledger) && pausesIn(copied) > pausesIn(ledger)) return true;
  const missing = (['forgotten', 'skipped'] as const).flatMap((op) =>
    [...copied.idsOf(op)].flatMap((id) => (ledger.has(op, id) ? [] : `"${op}","id":"${id}"`)),
  );
  const committed = missing.length > 0 ? changesTo(project, LEDGER, []) : '';
  return missing.some((entry) => !committed.includes(entry));
}

const everyVersion = (project: Project, name: string): string =>
  changesTo(project, name, askGit(project.root, ['rev-list', '-g', 'refs/stash', '--'])?.split('\n') ?? []);

/** Every line that the file has had, on any branch and in these commits. */
function changesTo({ root }: Project, name: string, commits: readonly string[]): string {
  const asLines = ['--full-history', '-m', '-U0', '--format=', '--no-ext-diff', '--no-textconv', '--no-color'];
  const places = ['HEAD', '--branches', '--remotes', '--tags', ...commits];
  return askGit(root, ['--literal-pathspecs', 'log', ...asLines, ...places, '--', `${MEMORY_FOLDER}/${name}`]) ?? '';
}
