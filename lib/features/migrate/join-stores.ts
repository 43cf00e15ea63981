// The first release gave each worktree of a bare clone a memory of its own. This makes them one, in git's folder.
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEntries } from '../../core/format/ledger.ts';
import { Folder } from '../../core/store/folder.ts';
import { askGit, lacksMainWorktree } from '../../core/store/git.ts';
import { LEDGER, LOCAL, LOCAL_FOLDER, MEMORY_FOLDER } from '../../core/store/layout.ts';
import { isCommittedIn, type Project, projectAt, writeMarker } from '../../core/store/project.ts';
import {
  DEFINITIONS,
  isSettingKey,
  loadSettings,
  type SettingKey,
  type Settings,
  saveSetting,
} from '../../core/store/settings.ts';
import { statOf, uniqueName } from '../../core/store/system.ts';
import { Problem } from '../../core/text/problem.ts';
import { transact } from '../../old/store/transaction.ts';
import { kindOf } from '../sync/files.ts';
import { mergeIncoming } from '../sync/incoming.ts';

const LOCAL_STATE = [
  LOCAL.key,
  LOCAL.fingerprints,
  LOCAL.installed,
  LOCAL.cursors,
  LOCAL.endedCursors,
  LOCAL.work,
  LOCAL.queue,
];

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
  return worktrees
    .filter((worktree) => worktree !== checkout.commonDir && !isCommittedIn(worktree))
    .map((worktree) => join(worktree, MEMORY_FOLDER))
    .filter((store) => statOf(store)?.isDirectory());
}

/** Otherwise a value that was set beats the default: the largest number, or else the first. */
function joinedValue(key: SettingKey, all: readonly Settings[]): Settings[SettingKey] {
  const { fallback } = DEFINITIONS[key];
  // The folder goes with the command that runs in it.
  if (key === 'verify.folder') return all.find((settings) => settings['verify.command'])?.[key] ?? fallback;
  const values = all.map((settings) => settings[key]);
  const chosen = values.filter((value) => value !== fallback).sort((a, b) => Number(b) - Number(a) || 0);
  return values.find((value) => value === CAUTIOUS[key]) ?? chosen[0] ?? fallback;
}

/** Returns a warning for each value that gave way. */
function joinSettings(project: Project, stores: readonly string[]): Problem[] {
  const { root, base, checkout, memory } = project;
  const worktrees = stores.map(dirname).sort((a, b) => Number(b === root) - Number(a === root));
  const places = [...(statOf(memory.root) ? [base] : []), ...worktrees];
  const all = places.map((place) => loadSettings(projectAt(root, place, checkout)).settings);
  const before = loadSettings(project).settings;
  return Object.keys(DEFINITIONS)
    .filter(isSettingKey)
    .flatMap((key) => {
      const value = joinedValue(key, all);
      // One is always saved, so that a personal file that cannot be read stops the joining.
      if (value !== before[key] || key === 'curator.enabled') saveSetting(project, key, value);
      return all.flatMap(({ [key]: had }, index) => {
        if (had === value || had === DEFINITIONS[key].fallback) return [];
        const cause = `${key} was ${JSON.stringify(had)} in ${places[index]}, and is now ${JSON.stringify(value)} in all worktrees.`;
        return new Problem(cause, `To change it: \`carryover config ${key} VALUE\`.`);
      });
    });
}

/** Safe to repeat: a store is removed only once it has been merged, and kept whole among the backups. */
export function joinStores({ checkout, root }: Project, stores: readonly string[]): Problem[] {
  if (!checkout || stores.length === 0) return [];
  const project = projectAt(root, checkout.commonDir, checkout);
  const { memory, marker, base } = project;
  const warnings = joinSettings(project, stores);
  // Or the joining would be taken for a move, which brings the settings of the one worktree that the marker names.
  if (marker) writeMarker(project, { ...marker, root: base });
  for (const store of stores.map((path) => new Folder(path))) {
    const names = store.list('').filter((name) => name !== LOCAL_FOLDER);
    const mergeable = names.flatMap((name) => store.walk(name)).filter(kindOf);
    const theirs = new Map(mergeable.map((name) => [name, store.read(name)?.text ?? '']));
    transact(memory, (opened) => {
      for (const name of [...names, ...LOCAL_STATE].filter((each) => store.stat(each))) {
        cpSync(store.path(name), memory.path(name), { recursive: true, force: false });
      }
      // Unlike a teammate's, this ledger is the same person's, so what it keeps out stays out.
      opened.adoptMissing(parseEntries(theirs.get(LEDGER) ?? '').filter(({ op }) => op !== 'pruned'));
      mergeIncoming(opened, project, loadSettings(project).settings, { base: new Map(), theirs });
      cpSync(store.root, memory.path(`${LOCAL.backups}/joined-${uniqueName()}`), { recursive: true });
    });
    new Folder(join(store.root, '..')).remove(MEMORY_FOLDER);
  }
  return warnings;
}
