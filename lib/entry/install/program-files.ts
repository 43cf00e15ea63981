// Putting the program in place: once for each person, where `git clean` and linters do not reach, or in the project.
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { claudeHome } from '#hosts';
import type { Project } from '#store';
import { BUNDLES, CODE_CACHE, Folder, HINT_SCRIPT, INSTALLED_PROGRAM, LOCAL, PROGRAM_FOLDER } from '#system';
import { ifPossible, Problem, shortHash } from '#text';
import { modFiles } from '../../core/hosts/claude/plugin.ts';
import { pathsIn, realPath, renameWithRetry, statOf, uniqueName } from '../../core/system/files.ts';
import { installedProgram, otherProgramFolders, ownScript, VERSION } from '../../core/system/program.ts';

type Files = Map<string, Buffer>;

const PROGRAM_FILE = /\.(?:cjs|packed)$/;
const isScript = (name: string): boolean => name.endsWith('.cjs');

export function readProgram(): Files {
  const script = ownScript();
  const folder = isScript(script) ? dirname(script) : join(dirname(script), '../../../dist');
  const names = pathsIn(folder).flatMap((path) => (PROGRAM_FILE.test(path) ? basename(path) : []));
  if (!Object.values(BUNDLES).every((name) => names.includes(name)))
    throw new Problem(`The program is incomplete in ${folder}.`, 'Reinstall Carryover, or run `npm run build`.');
  // Every script is the loader, though a vendored program has a project's scripts in their place.
  const read = (name: string): Buffer => readFileSync(join(folder, isScript(name) ? BUNDLES.loader : name));
  return new Map(names.map((name) => [name, read(name)]));
}

/** Teammates may have no other copy of a program that was committed, so it stays until someone removes it. */
export const holdsProgram = (root: Folder): boolean => !!root.stat(`${PROGRAM_FOLDER}/${BUNDLES.loader}`);

export function projectFiles(program: Files, isVendored: boolean): Files {
  const scripts = [...program.keys()].filter(isScript).map((name) => [name, SCRIPT] as const);
  const texts = [...scripts, ...Object.entries(LAUNCHER_FILES)];
  return new Map([...(isVendored ? program : []), ...texts.map(([name, text]) => [name, Buffer.from(text)] as const)]);
}

const outdatedIn = (folder: string, files: Files): string[] =>
  [...files].flatMap(([name, bytes]) => (ifPossible(() => readFileSync(join(folder, name)).equals(bytes)) ? [] : name));

export function hooksAreOutdated(root: Folder): boolean {
  const folder = holdsProgram(root) ? root.path(PROGRAM_FOLDER) : installedProgram();
  return !outdatedIn(folder, readProgram()).every(isScript);
}

/** Leaves exactly `files` in the project's folder for the program. Returns that folder, if it changed. */
export function placeInProject(root: Folder, files: Files): string[] {
  const outdated = outdatedIn(root.path(PROGRAM_FOLDER), files);
  const isOurs = (name: string): boolean => PROGRAM_FILE.test(name) || name in LAUNCHER_FILES;
  const stale = root.list(PROGRAM_FOLDER).filter((name) => isOurs(name) && !files.has(name));
  for (const [name, bytes] of files) if (outdated.includes(name)) root.write(`${PROGRAM_FOLDER}/${name}`, bytes);
  for (const name of [...stale, CODE_CACHE]) root.remove(`${PROGRAM_FOLDER}/${name}`);
  return outdated.length + stale.length > 0 ? [`${PROGRAM_FOLDER}/`] : [];
}

export function installForPerson(program: Files): void {
  const link = installedProgram();
  for (const other of otherProgramFolders())
    for (const [name, bytes] of projectFiles(program, false)) new Folder(other).write(name, bytes);
  if (outdatedIn(link, program).length === 0) return;
  const versions = new Folder(realPath(dirname(link)));
  const version = `${VERSION}-${shortHash([...program.values()].join(), 8)}`;
  for (const [name, bytes] of program) versions.write(`${version}/${name}`, bytes);
  // A worker of the last version may still be running.
  const last = basename(realPath(link));
  const draft = `${link}.${uniqueName()}`;
  // Windows lets anyone make a junction, but will not rename over one.
  symlinkSync(version, draft, 'junction');
  if (process.platform === 'win32' || statOf(link)?.isDirectory()) rmSync(link, { recursive: true, force: true });
  renameWithRetry(draft, link);
  for (const name of versions.list('')) if (name !== version && name !== last) versions.remove(name);
}

/** Before a command converts the memory, which the hooks of an older program could then not read. */
export function upgradeHooksProgram({ root, marker }: Project): void {
  const folder = new Folder(root);
  if (marker && holdsProgram(folder) && hooksAreOutdated(folder)) {
    const cause = `The memory needs converting, and the hooks in ${PROGRAM_FOLDER}/ are of another version.`;
    throw new Problem(cause, 'Run `carryover init` to upgrade both.');
  }
  if (statOf(installedProgram())) installForPerson(readProgram());
}

const MOD_NAME = 'carryover-mod';
/** People link Claude Code's folders into their dotfiles; that is theirs to do. */
const modFolder = (): Folder => new Folder(join(realPath(join(claudeHome(), 'skills')), MOD_NAME));
const modUser = ({ base }: Project): string => `projects/${shortHash(base, 16)}`;

/** In the home folder, since a project's mods do not load in its subfolders. It notes which projects use it. */
export function installMod(project: Project): string {
  const description = "Runs Carryover's curator on the session's own login, in projects where `carryover init` was run";
  const loader = JSON.stringify(join(installedProgram(), BUNDLES.loader));
  const files = {
    ...modFiles({ name: MOD_NAME, version: VERSION, description }),
    'hooks/cli.cjs': `require(${loader})('cli');\n`,
    'hooks/slash-command.cjs': `require(${loader})('slash-command');\n`,
    [modUser(project)]: '',
  };
  const mod = modFolder();
  for (const [name, text] of Object.entries(files)) mod.write(name, text);
  return mod.root;
}

export function uninstallMod(project: Project): void {
  const mod = modFolder();
  if (!mod.stat(modUser(project))) return;
  mod.remove(modUser(project));
  if (mod.list('projects').length === 0) mod.remove('');
}

// The few readable files that `init` leaves in a project, through which people, agents and hooks reach the program.

/** No formatting suits every formatter, so the code is in a file that they do not take for theirs. */
const SCRIPT = `/* eslint no-undef: off */
// biome-ignore format: written by \`carryover init\`
// prettier-ignore
module.require("./launcher")(__filename);
`;

const LAUNCHER = `// Written by \`carryover init\`. Each .cjs file here calls this, to start the part of Carryover that has its name:
// from this folder if \`init --vendor\` put the program here, or else from your home folder.
const { existsSync } = require('fs');
const { basename, join } = require('path');

module.exports = (script) => {
  const name = basename(script, '.cjs');
  const vendored = join(__dirname, '${BUNDLES.loader}');
  const loader = existsSync(vendored) ? vendored : join(require('os').homedir(), '${INSTALLED_PROGRAM}/${BUNDLES.loader}');
  if (existsSync(loader)) require(loader)(name);
  else if (name === 'cli') {
    console.error('error: Carryover is not installed for you.\\nInstall it, then run \`carryover init\` in this project.');
    process.exitCode = 1;
  }
};
`;

const HINT = `# Written by \`carryover init\`. Says why Carryover's hook could not run as a session started:
# every time to someone who has set it up here, and once to a teammate who has not.
say() { printf '{"systemMessage":"%s"}\\n' "$1"; }

git=$(git rev-parse --git-common-dir)
if [ -f "$git/carryover/marker.json" ] || [ -f .memory/${LOCAL.marker} ]; then
  if command -v node >/dev/null; then
    say 'Carryover is recording nothing: its program is missing or damaged. Run \`carryover init\` to put it back.'
  else
    say 'Carryover is recording nothing: there is no Node on the PATH. Start the agent where \`node -v\` works.'
  fi
elif [ -d "$git" ] && [ ! -e "$git/carryover/hinted" ] && mkdir -p "$git/carryover" && : >"$git/carryover/hinted"; then
  say 'This project uses Carryover for session memory. You are not being recorded; to join, install it and run \`carryover init\`.'
fi
`;

const ATTRIBUTES = '* text eol=lf\n*.packed binary linguist-vendored\n';
const LAUNCHER_FILES = { launcher: LAUNCHER, [HINT_SCRIPT]: HINT, '.gitattributes': ATTRIBUTES };
