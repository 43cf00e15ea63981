// Setting a project up, upgrading it, and taking Carryover out again. All edits are worked out before any is written.
import { rmdirSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { commandPaths, type HostSetup, isForeign, SIGNATURE, type Wiring, type WiringOptions } from '#hosts';
import { DEFINITIONS, type Project, restoreIfVanished } from '#store';
import { Folder, readText, selfAndParents, type TextFile, VERSION } from '#system';
import { cut, formatJson, ifPossible, joinSome, oneLine, Problem, unique } from '#text';
import { DEFAULT_CRITERIA } from '../../core/curator/prompts.ts';
import { SETUPS } from '../../core/hosts/setups.ts';
import { fingerprintKey } from '../../core/store/redactor.ts';
import { CONFIG, CRITERIA, IGNORE_FILE, LOCAL, PROGRAM_FOLDER } from '../../core/system/layout.ts';
import { noteUpgrade, readInstalled } from './installed.ts';
import { installForPerson, placeInProject, projectFiles, readProgram, uninstallMod } from './program-files.ts';
import { emptyKeysIn, indentIn, treeOf, withWiring } from './settings-file.ts';

/** Without `text`, it removes the file. `found` is what of the file `uninstall` would otherwise take for ours. */
type Edit = { path: string; before?: TextFile; text?: string; found?: string[] };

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
  const commands = commandsOf(setups, project.root);
  const shields = shieldsFor(commands.flatMap(({ path, rival }) => (rival ? [] : path)));
  const mayUseBiome2 = formatterFiles(project.root) !== '' && !usesBiome1(project.root);
  const settings = wirings.map((wiring) => settingsEdit(root, wiring, found));
  const files = ownEdits(root, [
    ...commands.map(({ path, text, rival }) => ({ path, text: rival ? undefined : text })),
    ...shields.map((path) => ({ path, text: mayUseBiome2 ? `// ${SIGNATURE}\n${IGNORE_ALL}` : undefined })),
  ]);
  const edits = [...settings, ...files];
  const foundNow = [...found, ...emptyFolders(root, edits), ...settings.flatMap((edit) => edit.found ?? [])];

  if (!isVendored) installForPerson(program);
  setUpStore(project, setups);
  noteUpgrade(project, '');
  project.memory.writeState(LOCAL.installed, { isLocal, found: unique(foundNow), version: VERSION });
  const personal = wirings.flatMap(({ path, isPersonal }) => (isPersonal || isLocal ? path : []));
  const ours = [PROGRAM_FOLDER, ...files.flatMap(({ path, text }) => (text ? path : []))];
  excludeFromGit(project, isLocal || setups.length === 0 ? [...personal, ...ours] : personal);
  return [...placeInProject(root, projectFiles(program, isVendored)), ...applyEdits(root, edits)];
}

/** Returns the paths that changed. The memory stays, and so does the program that the person's other projects run. */
export function uninstall(project: Project): string[] {
  // The copy in git's folder is about to go, and may be all that is left.
  restoreIfVanished(project);
  const root = new Folder(project.root);
  const { found } = readInstalled(project);
  const commands = commandsOf(SETUPS, project.root).map(({ path }) => path);
  const settingsFiles = SETUPS.flatMap((setup) => setup.settingsFiles);
  const wired = settingsFiles.filter(({ path }) => root.read(path)?.text.includes('/carryover/'));
  const files = [...commands, ...shieldsFor(commands)].map((path) => ({ path }));
  const edits = [...wired.map((file) => settingsEdit(root, { ...file, entries: [] }, found)), ...ownEdits(root, files)];
  const changed = [...placeInProject(root, new Map()), ...applyEdits(root, edits)];
  const made = edits.filter(({ path }) => changed.includes(path));
  // A folder that holds anything is refused.
  for (const folder of foldersAbove(made)) if (!found.includes(folder)) ifPossible(() => rmdirSync(root.path(folder)));
  excludeFromGit(project, []);
  project.gitFolder?.remove('');
  uninstallMod(project);
  project.setMarker(undefined);
  project.memory.remove(LOCAL.installed);
  return changed;
}

/** Hosts may share a command's file. Ours gives way to a `rival` of the same name that the user wrote. */
function commandsOf(setups: readonly HostSetup[], root: string): (Edit & { rival?: string })[] {
  const files = new Map(setups.flatMap((setup) => Object.entries(setup.commandFiles())));
  return [...files].map(([path, text]) => {
    const name = basename(path.replace('/SKILL.md', ''), '.md');
    const readers = setups.filter((setup) => path in setup.commandFiles());
    const elsewhere = readers.flatMap(({ host }) => commandPaths(host.name, name, root));
    return { path, text, rival: [join(root, path), ...elsewhere].find(isForeign) };
  });
}

const ownEdits = (root: Folder, edits: readonly Edit[]): Edit[] =>
  edits.filter(({ path }) => !isForeign(root.path(path))).map((edit) => ({ ...edit, before: root.read(edit.path) }));

function settingsEdit(root: Folder, wiring: Wiring, foundBefore: readonly string[]): Edit {
  const { path, entries, allowsComments = false } = wiring;
  const before = root.read(path);
  const original = before?.text.trim() ? before.text : '{}\n';
  const kept = foundBefore.flatMap((name) => (name.startsWith(`${path}#`) ? name.slice(path.length + 1) : []));
  const isBare = (text: string): boolean => /^\s*\{\s*\}\s*$/.test(text);
  try {
    // The host would ignore a file with comments that it does not allow, and our hooks with it.
    treeOf(original, allowsComments || entries.length === 0);
    const text = withWiring(original, wiring, kept);
    // A new file is indented like the project's own JSON, which is how the project's formatter wants it.
    const indent = indentIn(formatterFiles(root.root));
    if (!before) return { path, text: `${JSON.stringify(JSON.parse(text), null, indent)}\n` };
    const found = [...(isBare(original) ? [path] : []), ...emptyKeysIn(original).map((key) => `${path}#${key}`)];
    return { path, before, found, text: isBare(text) && !foundBefore.includes(path) ? undefined : text };
  } catch (error) {
    const cause = `${root.path(path)} ${(error as Error).message}; nothing was changed.`;
    throw new Problem(cause, 'Correct the file, then run the command again.');
  }
}

/** The deepest first, with the program's folder. */
function foldersAbove(edits: readonly Edit[]): string[] {
  const folders = [PROGRAM_FOLDER, ...edits.map(({ path }) => dirname(path))].flatMap(selfAndParents);
  return unique(folders.filter((folder) => folder !== '.')).sort((a, b) => b.length - a.length);
}

const emptyFolders = (root: Folder, edits: readonly Edit[]): string[] =>
  foldersAbove(edits).filter((folder) => root.stat(folder) && root.names(folder).length === 0);

function applyEdits(root: Folder, edits: readonly Edit[]): string[] {
  const changes = edits.filter(({ before, text }) => before?.text !== text);
  for (const { path, before, text } of changes) {
    if (text === undefined) root.remove(path);
    else root.rewrite(path, text, before);
  }
  return changes.map(({ path }) => path);
}

/** Makes `.memory/`, and records this person's consent. */
function setUpStore(project: Project, setups: readonly HostSetup[]): void {
  const { memory, root, git } = project;
  restoreIfVanished(project);
  for (const [name, text] of Object.entries(STARTING_FILES)) if (!memory.stat(name)) memory.write(name, text);
  if (usesBiome1(root)) memory.remove('biome.json');
  fingerprintKey(memory);
  const inGit = git('var', 'GIT_AUTHOR_IDENT')?.split(' <')[0] || git('config', 'user.name');
  // Some containers run as a user who has no name.
  const author = project.author ?? cut(oneLine(inGit || ifPossible(() => userInfo().username) || ''), 60);
  project.setMarker({ root: project.base, author, hosts: setups.map(({ host }) => host.name) });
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

/** Biome takes a command's front matter for Markdown, and its formatter would break it. */
const shieldsFor = (commands: string[]): string[] => unique(commands.map((it) => `${dirname(it)}/biome.jsonc`));

const FORMATTER_FILES = ['biome.json', 'biome.jsonc', 'package.json', 'tsconfig.json', 'deno.json'];
const formatterFiles = (root: string): string => joinSome(FORMATTER_FILES.map((name) => readText(root, name)));

/** By the dependency, or else by the config's `$schema`. Version 2 takes a config in any folder; 1 rejects those. */
const usesBiome1 = (root: string): boolean =>
  /(?:"@biomejs\/biome":\s*"[~^]?|biomejs\.dev\/schemas\/)(\d+)/.exec(formatterFiles(root))?.[1] === '1';

/** What `init` has to leave to the person. */
export function* setUpWarnings(root: string, setups: readonly HostSetup[]): Generator<Problem> {
  const renaming = 'For ours, rename it and run `carryover init` again.';
  for (const { rival } of commandsOf(setups, root))
    if (rival) yield new Problem(`${rival} is your own, and was left as it is.`, renaming);
  if (usesBiome1(root) && !/"[*./]*\.memory[*/]*"/.test(formatterFiles(root)))
    yield new Problem('Biome 1 will report the files in .memory/.', 'Add ".memory" to `files.ignore` in biome.json.');
}
