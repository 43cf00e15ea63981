// A project: where its memory is, and whether this person has opted in to it.
import { dirname, join, sep } from 'node:path';
import * as v from 'valibot';
import { Problem, shortHash } from '../text/index.ts';
import { Folder, personalFolder, realPath, statOf } from './folder.ts';
import { type Checkout, findCheckout, lacksMainWorktree, selfAndParents } from './git.ts';
import { LOCAL, MEMORY_FOLDER } from './layout.ts';

export const personalData = (): Folder => new Folder(personalFolder('data'));
/** One person's notes for all of their projects. It has the same layout as a project's `.memory/`. */
export const personalStore = (): Folder => new Folder(join(personalFolder('data'), 'memory'));

const GIT_MARKER = 'marker.json';
/** Its `root` is the project's base when it was written. */
const markerSchema = v.object({ root: v.string(), author: v.string(), hosts: v.array(v.string()) });
type Marker = v.InferOutput<typeof markerSchema>;

export interface Project {
  root: string;
  /** The working tree that we were called from: the root, or a linked worktree. */
  worktree: string;
  /** The folder that holds .memory/: the root, or git's own folder where no worktree is the main one. */
  base: string;
  checkout?: Checkout;
  memory: Folder;
  /** Our folder inside git's, which `git clean` does not reach. */
  gitFolder?: Folder;
  /** Present once this person has run `init`. */
  marker?: Marker;
}

export const hasMemory = (folder: string): boolean => !!statOf(join(folder, MEMORY_FOLDER));

/** Without git, the second copy of the marker is kept in the person's own folder, so that .local/ may be deleted. */
const spareMarker = (root: string): string => `markers/${shortHash(root, 16)}.json`;
const hasSpareMarker = (root: string): boolean => hasMemory(root) && !!personalData().stat(spareMarker(root));
const isSetUp = (root: string): boolean => !!statOf(join(root, MEMORY_FOLDER, LOCAL.marker)) || hasSpareMarker(root);

export function locateProject(from: string): Project {
  const start = realPath(from);
  const checkout = findCheckout(start);
  // A folder that was set up before a repository grew around it keeps its own memory.
  const own = [...selfAndParents(start)].find((folder) => folder === checkout?.worktree || isSetUp(folder));
  if (own !== checkout?.worktree || !checkout) {
    const project = projectAt(own ?? start);
    if (project.marker || !checkout) return project;
  }
  const project = projectAt(checkout.main, baseOf(checkout), checkout);
  // A folder of several repositories can be set up as one project.
  const around = project.marker ? undefined : [...selfAndParents(dirname(checkout.worktree))].find(isSetUp);
  const holder = around && !findCheckout(around) ? projectAt(around) : undefined;
  return holder?.marker ? holder : project;
}

function baseOf(checkout: Checkout): string {
  const { main, commonDir } = checkout;
  // `init --track` writes .gitattributes. Such a memory is each worktree's own, and git is what joins them.
  if (commonDir === join(main, '.git') || statOf(join(main, MEMORY_FOLDER, '.gitattributes'))) return main;
  if (hasMemory(commonDir)) return commonDir;
  if (hasMemory(main) || !lacksMainWorktree(checkout)) return main;
  // A submodule's memory, or one that the first release made and `init` has yet to move.
  const first = new Folder(join(commonDir, 'carryover')).readState(GIT_MARKER, markerSchema)?.root;
  return first && hasMemory(first) && findCheckout(first)?.commonDir === commonDir ? first : commonDir;
}

function projectAt(root: string, base = root, checkout?: Checkout): Project {
  const memory = new Folder(join(base, MEMORY_FOLDER));
  const gitFolder = checkout && new Folder(join(checkout.commonDir, 'carryover'));
  const project = { root, worktree: checkout?.worktree ?? root, base, checkout, memory, gitFolder };
  return { ...project, marker: readMarker(project) };
}

function readMarker({ base: root, memory, gitFolder, checkout }: Project): Marker | undefined {
  const inGit = gitFolder?.readState(GIT_MARKER, markerSchema);
  if (inGit) return inGit;
  const local = memory.readState(LOCAL.marker, markerSchema);
  // A marker that came with a clone names another folder, and is nobody's consent.
  if (local) return local.root === root || (!checkout && !findCheckout(root)) ? local : undefined;
  const spare = !checkout && hasSpareMarker(root) && personalData().readState(spareMarker(root), markerSchema);
  if (spare) return spare;
  // A damaged marker still shows that `init` was run.
  const damaged = gitFolder ? join(gitFolder.root, GIT_MARKER) : join(memory.root, LOCAL.marker);
  return statOf(damaged)?.isFile() ? { root, author: '', hosts: [] } : undefined;
}

export function writeMarker(project: Project, marker: Marker): void {
  if (project.gitFolder) project.gitFolder.writeState(GIT_MARKER, marker);
  else personalData().writeState(spareMarker(project.root), marker);
  project.memory.writeState(LOCAL.marker, marker);
  project.marker = marker;
}

export function removeMarker({ root, memory }: Project): void {
  memory.remove(LOCAL.marker);
  personalData().remove(spareMarker(root));
}

export function requireSetUp({ marker, root }: Project): void {
  if (!marker) throw new Problem(`Carryover is not set up in ${root}.`, 'Run `carryover init` there first.');
}

/** How an agent can reach the memory. A linked worktree has none of its own. */
export const memoryPath = ({ base, worktree, memory }: Project): string =>
  base === worktree ? MEMORY_FOLDER : memory.root.replaceAll(sep, '/');

/** Names this person in the ledger, which teammates may share. */
export const personId = (project: Project): string => shortHash(project.marker?.author ?? '', 8);

export const isInProject = ({ worktree }: Project, path: string): boolean =>
  !/^[/\\~]|\.\./.test(path) && statOf(join(worktree, path)) !== undefined;
