// Setting a project up, upgrading it, and taking Carryover out again.
import { rmdirSync } from 'node:fs';
import type { HostSetup } from '../../core/hosts/host.ts';
import { SETUPS } from '../../core/hosts/setups.ts';
import { Folder } from '../../core/store/folder.ts';
import { LOCAL, PROGRAM_FOLDER } from '../../core/store/layout.ts';
import { type Project, removeMarker } from '../../core/store/project.ts';
import { placeBundles, readBundles } from './bundles.ts';
import { excludeFromGit } from './exclude.ts';
import { readInstalled, writeInstalled } from './installed.ts';
import { setUpStore } from './store-setup.ts';
import {
  allSettingsPaths,
  applyEdits,
  commandNameOf,
  type Edit,
  foldersAbove,
  isForeign,
  refuseComments,
  settingsEdit,
  surveyBefore,
} from './wiring.ts';

const A_BUNDLE = `${PROGRAM_FOLDER}/cli.cjs`;

export interface Installation {
  changed: string[];
  /** Command files of the project's own, which were left alone. */
  skipped: string[];
}

/** `setups` are all the hosts to have wired: none, if the plugin runs the hooks. */
export function install(project: Project, setups: readonly HostSetup[], local: boolean): Installation {
  const root = new Folder(project.root);
  const bundles = readBundles();
  const wired = project.marker?.hosts ?? [];
  const known = readInstalled(project).found;
  const added = setups.filter(({ host }) => !wired.includes(host.name));
  const ourFolders = foldersAbove(SETUPS.filter(({ host }) => wired.includes(host.name)).flatMap(pathsOf));
  const surveyed = added.flatMap((setup) => surveyBefore(root, setup, A_BUNDLE));
  const found = [...new Set([...known, ...surveyed.filter((path) => !ourFolders.includes(path))])];
  const settings = setups.flatMap((setup) => setup.settingsFiles({ local }).map((file) => ({ ...file, setup })));
  const commands = Object.entries(
    Object.assign({}, ...setups.map((setup) => setup.commandFiles())) as Record<string, string>,
  );
  const skipped = commands.flatMap(([path]) => (isForeign(root, path) ? path : []));
  for (const file of settings) if (!file.allowsComments) refuseComments(root, file.path);
  const ours = commands.filter(([path]) => !skipped.includes(path));
  const edits: Edit[] = [
    ...settings.map(({ path, setup }) => settingsEdit(root, path, setup.hookEntries(), found)),
    ...ours.map(([path, text]) => ({ path, text, before: root.read(path) })),
  ];

  setUpStore(
    project,
    setups.map(({ host }) => host.name),
  );
  writeInstalled(project, { isLocal: local, found, foreignCommands: skipped.map(commandNameOf) });
  const personal = settings.flatMap(({ path, isPersonal }) => (isPersonal || local ? path : []));
  excludeFromGit(
    project,
    local || setups.length === 0 ? [...personal, PROGRAM_FOLDER, ...ours.map(([path]) => path)] : personal,
  );
  const hasNewBundles = placeBundles(root, bundles);
  return { changed: [...(hasNewBundles ? [`${PROGRAM_FOLDER}/`] : []), ...applyEdits(root, edits)], skipped };
}

const pathsOf = (setup: HostSetup): string[] => [
  ...allSettingsPaths(setup),
  ...Object.keys(setup.commandFiles()),
  A_BUNDLE,
];

/** Returns the paths that changed. The memory stays. */
export function uninstall(project: Project): string[] {
  const root = new Folder(project.root);
  const { found } = readInstalled(project);
  const mentionsUs = (path: string): boolean => root.read(path)?.text.includes(PROGRAM_FOLDER) === true;
  const commands = new Set(SETUPS.flatMap((setup) => Object.keys(setup.commandFiles())));
  const changed = applyEdits(root, [
    ...SETUPS.flatMap(allSettingsPaths)
      .filter(mentionsUs)
      .map((path) => settingsEdit(root, path, [], found)),
    ...[...commands].filter((path) => !isForeign(root, path)).map((path) => ({ path, before: root.read(path) })),
  ]);
  const hadBundles = root.list(PROGRAM_FOLDER).length > 0;
  placeBundles(root, new Map());
  for (const folder of foldersAbove([...changed, A_BUNDLE])) {
    if (!found.includes(folder) && root.stat(folder) && root.list(folder).length === 0) rmdirSync(root.path(folder));
  }
  excludeFromGit(project, []);
  if (project.checkout) new Folder(project.checkout.commonDir).remove('carryover');
  removeMarker(project);
  project.memory.remove(LOCAL.installed);
  return [...(hadBundles ? [`${PROGRAM_FOLDER}/`] : []), ...changed];
}
