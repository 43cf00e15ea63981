import { dirname } from 'node:path';
import type { HostSetup } from '../../core/hosts/host.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { setupNamed } from '../../core/hosts/setups.ts';
import { isTracking } from '../../core/store/backup.ts';
import { Folder } from '../../core/store/folder.ts';
import { INSTALLED_PROGRAM, PROGRAM_FOLDER } from '../../core/store/layout.ts';
import { followMove } from '../../core/store/move.ts';
import { locateProject, memoryPath, type Project } from '../../core/store/project.ts';
import { loadSettings, type Settings, saveSetting } from '../../core/store/settings.ts';
import { homeFolder, realPath } from '../../core/store/system.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { joinStores, splitStores } from '../install/join-stores.ts';
import { retireLocalBranch } from '../../features/sync/remote.ts';
import { restoreOverwritten } from '../../features/sync/restore.ts';
import { startTracking } from '../../features/sync/track.ts';
import { biomeWarnings } from '../install/biome.ts';
import { type Installation, install } from '../install/install.ts';
import { readInstalled } from '../install/installed.ts';
import { holdsProgram } from '../install/program-files.ts';
import { folderFrom } from './arguments.ts';
import { print, printWarnings, styled } from './output.ts';

interface Flags {
  model: boolean;
  local?: boolean;
  track?: boolean;
  vendor?: boolean;
  host?: string;
  plugin?: boolean;
}

export async function run(dir: string | undefined, flags: Flags): Promise<void> {
  if (flags.local && flags.track) throw new UsageProblem('--local and --track contradict each other.', 'Choose one.');
  let project = locateProject(folderFrom(dir));
  if (project.root === realPath(homeFolder())) {
    const cause = 'This is your home folder, where the hosts keep the settings for all your projects.';
    throw new Problem(cause, "Run `carryover init` in a project's own folder.");
  }
  if (flags.track && !project.checkout) throw new Problem('--track needs a git repository.', 'Run `git init` first.');
  const split = splitStores(project);
  const overruled = joinStores(project, split);
  if (split.length > 0) project = locateProject(project.worktree);
  if (flags.track && project.base !== project.root) {
    throw new Problem(
      'The worktrees of this repository share one memory, which is in none of them.',
      'Share it with `carryover sync`.',
    );
  }
  followMove(project);
  const isFirstTime = !project.marker;
  const wired = project.marker?.hosts ?? [];
  const usual = wired.length > 0 || flags.plugin ? [] : [DEFAULT_HOST.name];
  const named = flags.host?.split(',').map((name) => name.trim().toLowerCase()) ?? usual;
  // All hosts share the program, so those that were wired before are renewed too.
  const setups = [...new Set([...wired, ...named])].map(setupNamed);
  const local = flags.local ?? (readInstalled(project).isLocal && !flags.track);
  const isVendored = flags.vendor || holdsProgram(new Folder(project.root));

  // An upgrade never turns the curator back on.
  if (isFirstTime || !flags.model) saveSetting(project, 'curator.enabled', flags.model);
  const installation = install(project, setups, { isLocal: local, isVendored });
  const { settings, warnings } = loadSettings(project);
  retireLocalBranch(project);
  const mended = await restoreOverwritten(project, settings);
  if (flags.track || (!local && isTracking(project))) await startTracking(project);
  printWarnings([
    ...warnings,
    ...overruled,
    ...mended,
    ...installation.rivals.map(rivalCommand),
    ...biomeWarnings(project.root),
  ]);
  print(
    styled('bold', `Carryover is ${isFirstTime ? 'set up' : 'up to date'} in ${project.root}`),
    ...[
      changesOf(installation, local),
      programOf(isVendored),
      ...limitsOf(installation),
      ...split.map(
        (store) => `Joined ${store} to the memory that all worktrees share. Run \`carryover init\` there too.`,
      ),
      privacyOf(project),
      curatorOf(settings),
    ].map((line) => `  ${line}`),
    ...nextSteps(setups),
  );
}

const rivalCommand = (path: string): Problem =>
  new Problem(`${path} is your own, and was left as it is.`, 'For ours, rename it and run `carryover init` again.');

function changesOf({ changed }: Installation, local: boolean): string {
  const places = [...new Set(changed.map((path) => path.replace(/(?<=\/(?:commands|skills)\/).*/, '')))];
  if (places.length === 0) return 'No hook or command needed changing.';
  return `Wrote ${places.join(', ')}${local ? ' (git ignores them all)' : ''}`;
}

const programOf = (isVendored: boolean): string =>
  isVendored
    ? `The program is kept in ${PROGRAM_FOLDER}/. To drop it from the repository: \`git rm -rf ${PROGRAM_FOLDER}\`, then \`carryover init\`.`
    : `The program is in ~/${dirname(INSTALLED_PROGRAM)}/, for all your projects.`;

const limitsOf = ({ wirings }: Installation): string[] =>
  wirings.flatMap(({ path, allowed, shortfall }) => [
    ...(allowed ? [`The agent may run \`search\`, \`show\` and \`open\` without asking, by rules in ${path}.`] : []),
    ...(shortfall ? [`${shortfall.message} ${shortfall.fix}`] : []),
  ]);

const privacyOf = (project: Project): string =>
  isTracking(project)
    ? 'Memory goes to .memory/, which git now tracks: whoever can read the repository can read it.'
    : `Memory goes to ${memoryPath(project)}/. Git ignores it: it is private until you choose to share it (\`carryover sync\`).`;

const curatorOf = (settings: Settings): string =>
  settings['curator.enabled']
    ? `The curator is on: in the background, a model refines the memory from redacted turns, through your agent's login, at most ${settings['curator.dailyCalls']} calls a day. To stop it: \`carryover config curator.enabled false\`.`
    : 'No model is called. To have one refine the memory: `carryover config curator.enabled true`.';

const nextSteps = (setups: readonly HostSetup[]): string[] => [
  ...setups.map(({ nextStep }) => `Next: ${nextStep}`),
  'From then on each turn is saved, and each session starts with a briefing. `carryover import` adds past sessions.',
];
