// The first release gave each worktree of a bare clone a memory of its own. This makes them one, in git's folder.
import { cpSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Folder } from '../../core/store/folder.ts';
import { askGit, lacksMainWorktree } from '../../core/store/git.ts';
import { LEDGER, LOCAL, MEMORY_FOLDER } from '../../core/store/layout.ts';
import { isCommittedIn, type Project, projectAt, writeMarker } from '../../core/store/project.ts';
import { DEFINITIONS, isSettingKey, loadSettings, type Settings, saveSetting } from '../../core/store/settings.ts';
import { statOf, uniqueName } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { Problem } from '../../core/text/problem.ts';
import { migrateStore } from '../../features/migrate/migrate.ts';
import { kindOf } from '../../features/sync/files.ts';
import { mergeIncoming } from '../../features/sync/merge-store.ts';
import { ledgerOf } from '../../features/sync/outgoing.ts';

/** The values that spend, share and delete least. Each holds for all if one worktree had it. */
const CAUTIOUS: Partial<Settings> = {
  'curator.enabled': false,
  'sync.auto': false,
  'sync.share': 'knowledge',
  retentionDays: 0,
};

/** The folders of memory in this repository's worktrees, where there should be none. */
export function splitStores({ checkout, root }: Project): string[] {
  if (!checkout || !lacksMainWorktree(checkout)) return [];
  const worktrees = askGit(root, ['worktree', 'list', '--porcelain'])?.match(/(?<=^worktree ).*(?=\nHEAD)/gm) ?? [];
  const own = worktrees.filter((worktree) => worktree !== checkout.commonDir && !isCommittedIn(worktree));
  return own.map((worktree) => join(worktree, MEMORY_FOLDER)).filter((store) => statOf(store)?.isDirectory());
}

/** Otherwise the largest number that was set wins, or else the first value. Warns of each that gave way. */
function joinSettings(project: Project, places: readonly string[]): Problem[] {
  const all = places.map((place) => loadSettings(projectAt(project.root, place, project.checkout)).settings);
  const keys = Object.keys(DEFINITIONS).filter(isSettingKey);
  return keys.flatMap((key) => {
    const { fallback } = DEFINITIONS[key];
    const values = all.map((settings) => settings[key]);
    // The folder goes with the command that runs in it.
    const rivals = key === 'verify.folder' ? [all.find((each) => each['verify.command'])?.[key]] : values;
    const chosen = rivals.filter((each) => each !== fallback).sort((a, b) => Number(b) - Number(a) || 0);
    const value = values.find((each) => each === CAUTIOUS[key]) ?? chosen[0] ?? fallback;
    if (values.some((each) => each !== fallback) || key === 'curator.enabled') saveSetting(project, key, value);
    return values.flatMap((had, index) => {
      const cause = `${key} was ${JSON.stringify(had)} in ${places[index]}, and is now ${JSON.stringify(value)}.`;
      return had === value || had === fallback ? [] : new Problem(cause, `See \`carryover config ${key}\`.`);
    });
  });
}

/** Safe to repeat: a store is removed only once it has been merged, and kept whole among the backups. */
export function joinStores({ checkout, root }: Project, stores: readonly string[]): Problem[] {
  if (!checkout || stores.length === 0) return [];
  const project = projectAt(root, checkout.commonDir, checkout);
  const { memory, marker, base } = project;
  const worktrees = stores.map(dirname).sort((a, b) => Number(b === root) - Number(a === root));
  const warnings = joinSettings(project, [...(statOf(memory.root) ? [base] : []), ...worktrees]);
  const { settings } = loadSettings(project);
  // Or the joining would be taken for a move, which brings the settings of the one worktree that the marker names.
  if (marker) writeMarker(project, { ...marker, root: base });
  for (const other of stores.map((path) => new Folder(path))) {
    for (const folder of [memory, other]) migrateStore(folder, settings.longMemoryBytes);
    const mergeable = other.walk().filter(kindOf);
    const theirs = new Map(mergeable.map((name) => [name, other.read(name)?.text ?? '']));
    transact(memory, (store) => {
      const filter = (path: string): boolean => !path.startsWith(other.path(LOCAL.revisions));
      cpSync(other.root, memory.root, { recursive: true, force: false, filter });
      // Unlike a teammate's, this ledger is the same person's, so what it keeps out stays out.
      theirs.set(LEDGER, ledgerOf(theirs.get(LEDGER) ?? '', ['pruned']));
      mergeIncoming(store, project, settings, { base: new Map(), theirs });
      cpSync(other.root, memory.path(`${LOCAL.backups}/joined-${uniqueName()}`), { recursive: true });
    });
    rmSync(other.root, { recursive: true });
  }
  return warnings;
}
