// Setting a project up, upgrading it, and taking Carryover out again.
import { rmdirSync } from 'node:fs';
import { join } from 'node:path';
import type { HostSetup, Wiring, WiringOptions } from '../../core/hosts/host.ts';
import { SETUPS } from '../../core/hosts/setups.ts';
import { isForeign } from '../../core/hosts/slash-commands.ts';
import { Folder } from '../../core/store/folder.ts';
import { LOCAL, PROGRAM_FOLDER } from '../../core/store/layout.ts';
import { type Project, removeMarker } from '../../core/store/project.ts';
import { BIOME_SHIELD, mayUseBiome2, shieldsFor } from './biome.ts';
import { excludeFromGit } from './exclude.ts';
import { readInstalled, writeInstalled } from './installed.ts';
import { installForPerson, placeInProject, projectFiles, readProgram } from './program-files.ts';
import { setUpStore } from './store-setup.ts';
import {
  applyEdits,
  commandNameOf,
  type Edit,
  foldersAbove,
  settingsEdit,
  settingsPaths,
  surveyBefore,
} from './wiring.ts';

const A_SCRIPT = `${PROGRAM_FOLDER}/cli.cjs`;

export interface Installation {
  changed: string[];
  wirings: Wiring[];
  /** Commands and skills of the user's own that have the name of one of ours, which gives way. */
  rivals: string[];
}

/** `setups` are all the hosts to have wired: none, if the plugin runs the hooks. */
export function install(project: Project, setups: readonly HostSetup[], options: WiringOptions): Installation {
  const { isLocal, isVendored } = options;
  const root = new Folder(project.root);
  const program = readProgram();
  const found = foundBefore(project, root, setups);
  const wirings = setups.flatMap((setup) => setup.wiring(options));
  const commands = commandsOf(setups, project.root);
  const written = commands.flatMap(({ path, rival }) => (rival ? [] : path));
  const shields = shieldsFor(written).filter((path) => !isForeign(root.path(path)));
  const edits: Edit[] = [
    ...wirings.map((wiring) => settingsEdit(root, wiring, found)),
    ...commands
      .filter(({ path, rival }) => rival !== join(project.root, path))
      .map(({ path, text, rival }) => ({ path, text: rival ? undefined : text, before: root.read(path) })),
    ...shields.map((path) => ({
      path,
      text: mayUseBiome2(project.root) ? BIOME_SHIELD : undefined,
      before: root.read(path),
    })),
  ];

  if (!isVendored) installForPerson(program);
  setUpStore(
    project,
    setups.map(({ host }) => host.name),
  );
  const foreignCommands = commands.flatMap(({ path, rival }) => (rival ? commandNameOf(path) : []));
  writeInstalled(project, { isLocal, found, foreignCommands });
  const personal = wirings.flatMap(({ path, isPersonal }) => (isPersonal || isLocal ? path : []));
  const ours = [PROGRAM_FOLDER, ...written, ...shields];
  excludeFromGit(project, isLocal || setups.length === 0 ? [...personal, ...ours] : personal);
  const hasNewScripts = placeInProject(root, projectFiles(program, isVendored));
  return {
    changed: [...(hasNewScripts ? [`${PROGRAM_FOLDER}/`] : []), ...applyEdits(root, edits)],
    wirings,
    rivals: commands.flatMap(({ rival }) => rival ?? []),
  };
}

/** The folders, files and keys that were there before us, and that `uninstall` is to leave. */
function foundBefore(project: Project, root: Folder, setups: readonly HostSetup[]): string[] {
  const isWired = ({ host }: HostSetup): boolean => project.marker?.hosts.includes(host.name) === true;
  const pathsOf = (setup: HostSetup): string[] => [
    ...settingsPaths(setup),
    ...Object.keys(setup.commandFiles()),
    A_SCRIPT,
  ];
  const ourFolders = foldersAbove(SETUPS.filter(isWired).flatMap(pathsOf));
  const surveyed = setups.flatMap((setup) => (isWired(setup) ? [] : surveyBefore(root, setup, A_SCRIPT)));
  return [...new Set([...readInstalled(project).found, ...surveyed.filter((path) => !ourFolders.includes(path))])];
}

/** Hosts may share a command's file. */
function commandsOf(setups: readonly HostSetup[], root: string): { path: string; text: string; rival?: string }[] {
  const files = new Map(setups.flatMap((setup) => Object.entries(setup.commandFiles())));
  return [...files].map(([path, text]) => {
    const readers = setups.filter((setup) => path in setup.commandFiles());
    const elsewhere = readers.flatMap((setup) => setup.rivalCommands(commandNameOf(path), root));
    return { path, text, rival: [join(root, path), ...elsewhere].find(isForeign) };
  });
}

/** Returns the paths that changed. The memory stays, and so does the program that the person's other projects run. */
export function uninstall(project: Project): string[] {
  const root = new Folder(project.root);
  const { found } = readInstalled(project);
  const commands = [...new Set(SETUPS.flatMap((setup) => Object.keys(setup.commandFiles())))];
  const changed = applyEdits(root, [
    ...SETUPS.flatMap(({ settingsFiles }) => settingsFiles)
      .filter(({ path }) => root.read(path)?.text.includes('/carryover/'))
      .map((file) => settingsEdit(root, { ...file, entries: [] }, found)),
    ...[...commands, ...shieldsFor(commands)]
      .filter((path) => !isForeign(root.path(path)))
      .map((path) => ({ path, before: root.read(path) })),
  ]);
  const hadScripts = root.list(PROGRAM_FOLDER).length > 0;
  placeInProject(root, new Map());
  for (const folder of foldersAbove([...changed, A_SCRIPT])) {
    if (!found.includes(folder) && root.stat(folder) && root.list(folder).length === 0) rmdirSync(root.path(folder));
  }
  excludeFromGit(project, []);
  if (project.checkout) new Folder(project.checkout.commonDir).remove('carryover');
  removeMarker(project);
  project.memory.remove(LOCAL.installed);
  return [...(hadScripts ? [`${PROGRAM_FOLDER}/`] : []), ...changed];
}
