// The `init` and `uninstall` commands.
import { dirname, resolve } from 'node:path';
import { followMove, locateProject } from '#store';
import { Folder, homeFolder, INSTALLED_PROGRAM, PROGRAM_FOLDER, realPath, statOf } from '#system';
import { ifPossible, listSome, Problem, UsageProblem, unique } from '#text';
import { setupNamed, wiringsOf } from '../../core/hosts/setups.ts';
import { migrate } from '../../features/migrate/migrate.ts';
import { memoryToFetch, retireLocalBranch } from '../../features/sync/sync.ts';
import { restoreOverwritten, startTracking, stopTracking } from '../../features/sync/track.ts';
import { install, setUpWarnings, uninstall } from '../install/install.ts';
import { readInstalled } from '../install/installed.ts';
import { holdsProgram, installMod } from '../install/program-files.ts';
import { print, printWarnings, styled } from './shared.ts';

type Flags = { model: boolean; local?: boolean; track?: boolean; vendor?: boolean; plugin?: boolean; host?: string };

export function run(dir: string | undefined, flags: Flags): void {
  if (flags.local && flags.track) throw new UsageProblem('--local and --track contradict each other.', 'Choose one.');
  const project = locateProject(folderFrom(dir));
  if (project.root === realPath(homeFolder())) {
    const cause = 'This is your home folder, where the hosts keep the settings for all your projects.';
    throw new Problem(cause, "Run `carryover init` in a project's own folder.");
  }
  if (flags.track && !project.checkout) throw new Problem('--track needs a git repository.', 'Run `git init` first.');
  if (flags.track && project.base !== project.root) {
    const cause = 'The worktrees of this repository share one memory, which is in none of them.';
    throw new Problem(cause, 'Share it with `carryover sync`.');
  }
  followMove(project);
  const isFirstTime = !project.marker;
  const wired = project.marker?.hosts ?? [];
  const usual = wired.length > 0 || flags.plugin ? [] : ['claude'];
  const named = flags.host?.split(',').map((name) => name.trim().toLowerCase()) ?? usual;
  // All hosts share the program, so those that were wired before are renewed too.
  const setups = unique([...wired, ...named]).map(setupNamed);
  const isLocal = flags.local ?? (readInstalled(project).isLocal && !flags.track);
  const isVendored = flags.vendor || holdsProgram(new Folder(project.root));
  const wirings = setups.flatMap((setup) => wiringsOf(setup, { isLocal, isVendored }));

  // An upgrade never turns the curator back on.
  if (isFirstTime || !flags.model) project.set('curator.enabled', flags.model);
  const changed = install(project, setups, wirings, { isLocal, isVendored });
  const hasClaude = setups.some(({ name }) => name === 'claude');
  const mod = hasClaude && !isVendored && ifPossible(() => installMod(project));
  const ignored = project.loadSettings();
  migrate(project);
  retireLocalBranch(project);
  restoreOverwritten(project);
  if (flags.track || (!isLocal && project.isTracking)) startTracking(project);
  printWarnings([...ignored, ...project.warnings, ...setUpWarnings(project.root, setups)]);
  const places = unique(changed.map((path) => path.replace(/(?<=\/(?:commands|skills)\/).*/, ''))).join(', ');
  const { 'curator.enabled': isOn, 'curator.command': command, 'curator.dailyCalls': calls } = project.settings;
  const payer = command ? 'Your `curator.command` is run' : 'The login that each session runs on pays (plan or key)';
  const lines = [
    places ? `Wrote ${places}${isLocal ? ' (git ignores them all)' : ''}` : 'No hook or command needed changing.',
    isVendored
      ? `The program is kept in ${PROGRAM_FOLDER}/. To drop it from the repository: \`git rm -rf ${PROGRAM_FOLDER}\`, then \`carryover init\`.`
      : `The program is in ~/${dirname(INSTALLED_PROGRAM)}/, for all your projects${mod ? `, and its mod for Claude Code in ${mod}` : ''}.`,
    ...wirings.flatMap(({ remarks }) => remarks ?? []),
    project.isTracking
      ? 'Memory goes to .memory/, which git now tracks: whoever can read the repository can read it.'
      : `Memory goes to ${project.memoryPath}/. Git ignores it: it is private until you choose to share it (\`carryover sync\`).`,
    isOn
      ? `The curator is on: in the background, a small model keeps what lasts from redacted turns. ${payer}: at most ${calls} calls a day. To stop it: \`carryover config curator.enabled false\`.`
      : 'No model is called. To have one keep what lasts: `carryover config curator.enabled true`.',
    ...memoryToFetch(project),
  ];
  print(
    styled('bold', `Carryover is ${isFirstTime ? 'set up' : 'up to date'} in ${project.root}`),
    ...lines.map((line) => `  ${line}`),
    ...setups.map(({ nextStep }) => `Next: ${nextStep}`),
    'From then on each turn is saved, and each session starts with a briefing. `carryover import` adds past sessions.',
  );
}

export { remove as uninstall };

function remove(dir: string | undefined): void {
  const project = locateProject(folderFrom(dir));
  const [wasSetUp, changed] = [!!project.marker, uninstall(project)];
  stopTracking(project);
  const report = [
    `Carryover was removed from ${project.root}${changed.length > 0 ? `: ${listSome(changed, 4)}` : ''}.`,
    `The memory is still in ${project.memoryPath}/; delete that folder to be rid of it.`,
    `Once no project uses Carryover, you can delete its program too: ~/${dirname(INSTALLED_PROGRAM)}/.`,
  ];
  print(changed.length > 0 || wasSetUp ? report.join('\n') : `Carryover was not set up in ${project.root}.`);
}

function folderFrom(value = '.'): string {
  const path = resolve(value);
  if (statOf(realPath(path))?.isDirectory()) return path;
  throw new UsageProblem(`${path} is not a folder.`, "Give the project's folder, or leave it out for this one.");
}
