// Setting a project up, upgrading it, and taking Carryover out again. All edits are worked out before any is written.
import { rmdirSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename, dirname } from 'node:path';
import { commandPaths, isForeign, SIGNATURE } from '#hosts';
import { DEFINITIONS, type Project, restoreIfVanished } from '#store';
import { Folder, readText, selfAndParents, type TextFile, VERSION } from '#system';
import { cut, formatJson, groupBy, ifPossible, joinSome, oneLine, Problem, unique } from '#text';
import { DEFAULT_CRITERIA } from '../../core/curator/prompts.ts';
import { PERSONAL_SETTINGS } from '../../core/hosts/claude/host.ts';
import { allowsComments, type HostSetup, SETUPS, type Wiring, type WiringOptions } from '../../core/hosts/setups.ts';
import { fingerprintKey } from '../../core/store/redactor.ts';
import { CONFIG, CRITERIA, IGNORE_FILE, LOCAL, PROGRAM_FOLDER } from '../../core/system/layout.ts';
import { noteUpgrade, readInstalled } from './installed.ts';
import { installForPerson, placeInProject, projectFiles, readProgram, uninstallMod } from './program-files.ts';
import { emptyKeysIn, indentIn, treeOf, withWiring } from './settings-file.ts';

/** Without `text`, it removes the file. */
type Edit = { path: string; before?: TextFile; text?: string };

const IGNORE_ALL = '{ "root": false, "files": { "includes": ["!**"] } }\n';
const STARTING_FILES = {
  // First of all, so that nothing can be staged in between.
  [IGNORE_FILE]: '*\n',
  [CRITERIA]: DEFAULT_CRITERIA,
  [CONFIG]: formatJson({ longMemoryBytes: DEFINITIONS.longMemoryBytes.fallback }),
  // Formatters would reword the memory. Prettier passes over Markdown that does not ask, so all is called Markdown.
  '.prettierrc': '{ "parser": "markdown", "requirePragma": true }\n',
  'biome.json': IGNORE_ALL,
};

/** `setups` are all the hosts to have wired: none, if the plugin runs the hooks. Returns the paths that changed. */
export function install(project: Project, setups: HostSetup[], wirings: Wiring[], options: WiringOptions): string[] {
  const { isLocal, isVendored } = options;
  const root = new Folder(project.root);
  const program = readProgram();
  const { found } = readInstalled(project);
  const settings = wirings.map((wiring) => settingsEdit(root, wiring, found));
  const files = commandEdits(root, setups);

  if (!isVendored) installForPerson(program);
  setUpStore(project, setups);
  noteUpgrade(project, '');
  const foundNow = unique([...found, ...settings.flatMap(emptyPartsOf)]);
  project.memory.writeState(LOCAL.installed, { isLocal, found: foundNow, version: VERSION });
  const personal = wirings.flatMap(({ path }) => (path === PERSONAL_SETTINGS || isLocal ? path : []));
  const ours = [PROGRAM_FOLDER, ...files.flatMap(({ path, text }) => (text ? path : []))];
  excludeFromGit(project, isLocal || setups.length === 0 ? [...personal, ...ours] : personal);
  return [...placeInProject(root, projectFiles(program, isVendored)), ...applyEdits(root, [...settings, ...files])];
}

/** Returns the paths that changed. The memory stays, and so does the program that the person's other projects run. */
export function uninstall(project: Project): string[] {
  // The copy in git's folder is about to go, and may be all that is left.
  restoreIfVanished(project);
  const root = new Folder(project.root);
  const { found } = readInstalled(project);
  const settings = [PERSONAL_SETTINGS, ...SETUPS.map(({ settingsFile }) => settingsFile)]
    .filter((path) => root.read(path)?.text.includes('/carryover/'))
    .map((path) => settingsEdit(root, { path, hooks: {} }, found));
  const files = commandEdits(root, SETUPS).map(({ path, before }) => ({ path, before }));
  const changed = [...placeInProject(root, new Map()), ...applyEdits(root, [...settings, ...files])];
  // The folders that are left empty go too. Any other is refused.
  for (const path of changed.flatMap(selfAndParents)) if (path !== '.') ifPossible(() => rmdirSync(root.path(path)));
  excludeFromGit(project, []);
  project.gitFolder?.remove('');
  uninstallMod(project);
  project.setMarker(undefined);
  project.memory.remove(LOCAL.installed);
  return changed;
}

/** Hosts may share a command's file. Ours gives way to a `rival` of the same name that the user wrote. */
function commandsOf(setups: readonly HostSetup[], root: string): (Edit & { rival?: string })[] {
  const files = new Map(setups.flatMap((setup) => Object.entries(setup.commandFiles)));
  return [...files].map(([path, text]) => {
    const name = basename(path.replace('/SKILL.md', ''), '.md');
    const readers = setups.filter((setup) => path in setup.commandFiles);
    const elsewhere = readers.flatMap((host) => commandPaths(host.name, name, root));
    const rival = elsewhere.find(isForeign);
    return rival ? { path, rival } : { path, text };
  });
}

/** Biome takes a command's front matter for Markdown, and its formatter would break it, so each folder has a shield. */
function commandEdits(root: Folder, setups: readonly HostSetup[]): Edit[] {
  const commands = commandsOf(setups, root.root);
  const mayUseBiome2 = formatterFiles(root.root) !== '' && !usesBiome1(root.root);
  const shields = [...groupBy(commands, ({ path }) => dirname(path))].map(([folder, inside]) => {
    const isNeeded = mayUseBiome2 && inside.some(({ text }) => text);
    return { path: `${folder}/biome.jsonc`, text: isNeeded ? `// ${SIGNATURE}\n${IGNORE_ALL}` : undefined };
  });
  const ours = [...commands, ...shields].filter(({ path }) => !isForeign(root.path(path)));
  return ours.map((edit) => ({ ...edit, before: root.read(edit.path) }));
}

const isBare = (text: string): boolean => /^\s*(?:\{\s*\}\s*)?$/.test(text);

/** What `uninstall` would take for ours, unless it is noted that the person had it. */
function emptyPartsOf({ path, before }: Edit): string[] {
  if (!before) return [];
  return isBare(before.text) ? [path] : emptyKeysIn(before.text, path);
}

export function settingsEdit(root: Folder, wiring: Wiring, found: readonly string[]): Edit {
  const { path, hooks } = wiring;
  const before = root.read(path);
  const original = before?.text.trim() ? before.text : '{}\n';
  try {
    // Our hooks can be taken out of a file whose comments the host refuses, but would not run in it.
    treeOf(original, allowsComments(path) || Object.keys(hooks).length === 0);
    const text = withWiring(original, wiring, found);
    if (before) return { path, before, text: isBare(text) && !found.includes(path) ? undefined : text };
    // A new file is indented like the project's own JSON, which is how the project's formatter wants it.
    return { path, text: `${JSON.stringify(JSON.parse(text), null, indentIn(formatterFiles(root.root)))}\n` };
  } catch (error) {
    const cause = `${root.path(path)} ${(error as Error).message}; nothing was changed.`;
    throw new Problem(cause, 'Correct the file, then run the command again.');
  }
}

function applyEdits(root: Folder, edits: readonly Edit[]): string[] {
  const changes = edits.filter(({ before, text }) => before?.text !== text);
  for (const { path, before, text } of changes) {
    if (text === undefined) root.remove(path);
    else root.rewrite(path, text, before);
  }
  return changes.map(({ path }) => path);
}

function setUpStore(project: Project, setups: readonly HostSetup[]): void {
  const { memory, root, git } = project;
  restoreIfVanished(project);
  for (const [name, text] of Object.entries(STARTING_FILES)) if (!memory.stat(name)) memory.write(name, text);
  if (usesBiome1(root)) memory.remove('biome.json');
  fingerprintKey(memory);
  const inGit = git('var', 'GIT_AUTHOR_IDENT')?.split(' <')[0] || git('config', 'user.name');
  // Some containers run as a user who has no name.
  const author = project.author ?? cut(oneLine(inGit || ifPossible(() => userInfo().username) || ''), 60);
  project.setMarker({ root: project.base, author, hosts: setups.map(({ name }) => name) });
}

/** Through .git/info/exclude, which is itself never tracked. */
function excludeFromGit({ checkout }: Project, paths: readonly string[]): void {
  if (!checkout) return;
  const folder = new Folder(checkout.commonDir);
  const before = folder.read('info/exclude');
  const block = paths.length > 0 ? `# carryover\n${paths.map((path) => `/${path}\n`).join('')}# end carryover\n` : '';
  // Ours go first, so that the rest need not end in a newline.
  const text = block + (before?.text ?? '').replace(/^# carryover\n[\s\S]*?^# end carryover\n/m, '');
  if (text || before) applyEdits(folder, [{ path: 'info/exclude', before, text }]);
}

const FORMATTER_FILES = ['biome.json', 'biome.jsonc', 'package.json', 'tsconfig.json', 'deno.json'];
const formatterFiles = (root: string): string => joinSome(FORMATTER_FILES.map((name) => readText(root, name)));

/** By the dependency, or else by the config's `$schema`. Version 2 takes a config in any folder; 1 rejects those. */
const usesBiome1 = (root: string): boolean =>
  /(?:"@biomejs\/biome":\s*"[~^]?|biomejs\.dev\/schemas\/)(\d+)/.exec(formatterFiles(root))?.[1] === '1';

export function* setUpWarnings(root: string, setups: readonly HostSetup[]): Generator<Problem> {
  const renaming = 'For ours, rename it and run `carryover init` again.';
  for (const { rival } of commandsOf(setups, root))
    if (rival) yield new Problem(`${rival} is your own, and was left as it is.`, renaming);
  if (usesBiome1(root) && !/"[*./]*\.memory[*/]*"/.test(formatterFiles(root)))
    yield new Problem('Biome 1 will report the files in .memory/.', 'Add ".memory" to `files.ignore` in biome.json.');
}
