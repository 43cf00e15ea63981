// The first release gave each worktree of a bare clone a memory of its own. This makes them one, in git's folder.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { parseEntries } from '../../core/memory/ledger.ts';
import { Folder } from '../../core/store/folder.ts';
import { askGit, lacksMainWorktree } from '../../core/store/git.ts';
import { LEDGER, LOCAL, LOCAL_FOLDER, MEMORY_FOLDER } from '../../core/store/layout.ts';
import { isCommittedIn, type Project, projectAt } from '../../core/store/project.ts';
import { loadSettings } from '../../core/store/settings.ts';
import { statOf, uniqueName } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { kindOf } from '../../features/sync/files.ts';
import { mergeIncoming } from '../../features/sync/incoming.ts';

const LOCAL_STATE = [
  LOCAL.key,
  LOCAL.fingerprints,
  LOCAL.installed,
  LOCAL.cursors,
  LOCAL.endedCursors,
  LOCAL.work,
  LOCAL.queue,
];

/** The folders of memory in this repository's worktrees, where there should be none. */
export function splitStores({ checkout, root }: Project): string[] {
  if (!checkout || !lacksMainWorktree(checkout)) return [];
  const worktrees = askGit(root, ['worktree', 'list', '--porcelain'])?.match(/(?<=^worktree ).*(?=\nHEAD)/gm) ?? [];
  return worktrees
    .filter((worktree) => worktree !== checkout.commonDir && !isCommittedIn(worktree))
    .map((worktree) => join(worktree, MEMORY_FOLDER))
    .filter((store) => statOf(store)?.isDirectory());
}

/** Safe to repeat: a store is removed only once it has been merged, and kept whole among the backups. */
export function joinStores({ checkout, root }: Project, stores: readonly string[]): void {
  if (!checkout) return;
  const project = projectAt(root, checkout.commonDir, checkout);
  const { memory } = project;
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
}
