// A project: where its memory is, whether this person has opted in to it, and on what settings.
import { dirname, join, sep } from 'node:path';
import * as v from 'valibot';
import { Folder, LOCAL, MEMORY_FOLDER, personalFolder, realPath, selfAndParents, statOf } from '#system';
import { type Problem, shortHash } from '#text';
import { askGit, type Checkout, findCheckout, isTrackedByGit } from '../system/git.ts';
import { Health } from './health.ts';
import { Memory, personalData } from './memory.ts';
import { readSettings, type SettingKey, type Settings, writeSetting } from './settings.ts';

const GIT_MARKER = 'marker.json';
/** Its `root` is the project's base when it was written. */
const markerSchema = v.object({ root: v.string(), author: v.string(), hosts: v.array(v.string()) });
type Marker = v.InferOutput<typeof markerSchema>;

export class Project {
  /** The working tree that we were called from: the root, or a linked worktree. */
  readonly worktree: string;
  readonly memory: Memory;
  /** How an agent can reach the memory. A linked worktree has none of its own. */
  readonly memoryPath: string;
  /** This person's notes for all of their projects. */
  readonly personal = new Memory(join(personalFolder('data'), 'memory'));
  readonly health: Health;
  /** Our folder inside git's, which `git clean` does not reach. */
  readonly gitFolder?: Folder;
  /** Present once this person has run `init`. */
  marker?: Marker;
  private loadedSettings?: Settings;

  /** `base` holds .memory/: it is the root, or git's own folder where no worktree is the main one. */
  constructor(
    readonly root: string,
    readonly base = root,
    readonly checkout?: Checkout,
  ) {
    this.worktree = checkout?.worktree ?? root;
    this.memory = new Memory(join(base, MEMORY_FOLDER), () => this.settings.longMemoryBytes);
    this.memoryPath = base === this.worktree ? MEMORY_FOLDER : this.memory.root.replaceAll(sep, '/');
    this.health = new Health(this.memory);
    this.gitFolder = checkout && new Folder(join(checkout.commonDir, 'carryover'));
    this.marker = readMarker(this);
  }

  get settings(): Settings {
    this.loadedSettings ??= readSettings(this).settings;
    return this.loadedSettings;
  }

  loadSettings(): Problem[] {
    const { settings, warnings } = readSettings(this);
    this.loadedSettings = settings;
    return warnings;
  }

  set(key: SettingKey, value: unknown): void {
    writeSetting(this, key, value);
    this.loadedSettings = undefined;
  }

  get author(): string | undefined {
    return this.marker?.author || undefined;
  }

  /** Names this person in the ledger, which teammates may share. */
  get personId(): string {
    return shortHash(this.author ?? '', 8);
  }

  get warnings(): Problem[] {
    return [...this.memory.warnings, ...this.personal.warnings];
  }

  get isTracking(): boolean {
    return !!this.checkout && isTrackedByGit(this.memory);
  }

  readonly hasFile = (path: string, top = this.worktree): boolean =>
    !/^[/\\~]|\.\./.test(path) && !!statOf(join(top, path));

  readonly git = (...args: string[]): string | undefined => askGit(this.worktree, args);

  /** Without a marker, it removes the copies that are outside git's folder. */
  setMarker(marker?: Marker): void {
    const [folder, name] = this.gitFolder ? [this.gitFolder, GIT_MARKER] : [personalData(), spareMarker(this.root)];
    if (marker) folder.writeState(name, marker);
    else personalData().remove(spareMarker(this.root));
    if (marker) this.memory.writeState(LOCAL.marker, marker);
    else this.memory.remove(LOCAL.marker);
    this.marker = marker;
  }
}

export const hasMemory = (folder: string): boolean => !!statOf(join(folder, MEMORY_FOLDER));

/** Without git, the second copy of the marker is kept in the person's own folder, so that .local/ may be deleted. */
const spareMarker = (root: string): string => `markers/${shortHash(root, 16)}.json`;
const hasSpareMarker = (root: string): boolean => hasMemory(root) && !!personalData().stat(spareMarker(root));
const isSetUp = (root: string): boolean => !!statOf(join(root, MEMORY_FOLDER, LOCAL.marker)) || hasSpareMarker(root);

export function locateProject(from = process.cwd()): Project {
  const start = realPath(from);
  const checkout = findCheckout(start);
  // A folder that was set up before a repository grew around it keeps its own memory.
  const own = selfAndParents(start).find((folder) => folder === checkout?.worktree || isSetUp(folder));
  if (!checkout) return new Project(own ?? start);
  const inner = own && own !== checkout.worktree ? new Project(own) : undefined;
  const project = inner?.marker ? inner : new Project(checkout.main, baseOf(checkout), checkout);
  // A folder of several repositories can be set up as one project.
  const around = project.marker ? undefined : selfAndParents(dirname(checkout.worktree)).find(isSetUp);
  const holder = around && !findCheckout(around) ? new Project(around) : undefined;
  return holder?.marker ? holder : project;
}

function baseOf({ main, gitDir, commonDir }: Checkout): string {
  // `init --track` writes .gitattributes. Such a memory is each worktree's own, and git is what joins them.
  if (commonDir === join(main, '.git') || statOf(join(main, MEMORY_FOLDER, '.gitattributes'))) return main;
  if (hasMemory(commonDir)) return commonDir;
  if (hasMemory(main) || realPath(gitDir) === commonDir) return main;
  // This is a linked worktree of a bare clone or of a submodule, and the worktree that was set up may hold the memory.
  const first = new Folder(join(commonDir, 'carryover')).readState(GIT_MARKER, markerSchema)?.root;
  return first && hasMemory(first) && findCheckout(first)?.commonDir === commonDir ? first : commonDir;
}

function readMarker({ base: root, memory, gitFolder, checkout }: Project): Marker | undefined {
  const inGit = gitFolder?.readState(GIT_MARKER, markerSchema);
  if (inGit) return inGit;
  const local = memory.readState(LOCAL.marker, markerSchema);
  // A marker that came with a clone names another folder, and is nobody's consent.
  if (local) return local.root === root || (!checkout && !findCheckout(root)) ? local : undefined;
  const spare = !checkout && hasSpareMarker(root) && personalData().readState(spareMarker(root), markerSchema);
  // A damaged marker still shows that `init` was run.
  const damaged = gitFolder ? join(gitFolder.root, GIT_MARKER) : join(memory.root, LOCAL.marker);
  return spare || (statOf(damaged)?.isFile() ? { root, author: '', hosts: [] } : undefined);
}
