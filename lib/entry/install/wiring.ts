// The files that wire hosts to Carryover. Everything is worked out before anything is written.
import { basename, dirname, join } from 'node:path';
import type { HostSetup, Wiring } from '../../core/hosts/host.ts';
import type { Folder, TextFile } from '../../core/store/folder.ts';
import { readIfPresent } from '../../core/store/system.ts';
import { Problem } from '../../core/text/problem.ts';
import { containersIn, withWiring } from './hook-entries.ts';
import { treeOf } from './json-edit.ts';

export interface Edit {
  path: string;
  before?: TextFile;
  /** Undefined removes the file. */
  text?: string;
}

const EMPTY = '{}\n';

function inSettings<Result>(root: Folder, path: string, use: (text: string, file?: TextFile) => Result): Result {
  const file = root.read(path);
  try {
    return use(file?.text.trim() ? file.text : EMPTY, file);
  } catch (error) {
    const cause = `${root.path(path)} ${(error as Error).message}; nothing was changed.`;
    throw new Problem(cause, 'Correct the file, then run the command again.');
  }
}

export const settingsPaths = (setup: HostSetup): string[] => setup.settingsFiles.map(({ path }) => path);

/** A new file is indented like the project's own JSON, which is how the project's formatter wants it. */
function indentIn({ root }: Folder): string {
  const samples = ['biome.json', 'biome.jsonc', 'package.json', 'tsconfig.json', 'deno.json'];
  return /^[ \t]+(?=")/m.exec(samples.map((name) => readIfPresent(join(root, name))).join('\n'))?.[0] ?? '  ';
}

export function settingsEdit(root: Folder, wiring: Wiring, found: readonly string[]): Edit {
  const { path, allowsComments = false } = wiring;
  const kept = found.flatMap((name) => (name.startsWith(`${path}#`) ? name.slice(path.length + 1) : []));
  return inSettings(root, path, (original, before) => {
    // The host would ignore a file with comments that it does not allow, and our hooks with it.
    if (wiring.entries.length > 0) treeOf(original, { allowsComments });
    const text = withWiring(original, wiring, kept);
    if (text === original) return { path, before, text: before?.text };
    if (!before) return { path, text: `${JSON.stringify(JSON.parse(text), null, indentIn(root))}\n` };
    return { path, before, text: text.trim() === '{}' && !found.includes(path) ? undefined : text };
  });
}

/** `commands/recall.md` and `skills/recall/SKILL.md` both hold `recall`. */
export const commandNameOf = (path: string): string =>
  basename(path) === 'SKILL.md' ? basename(dirname(path)) : basename(path, '.md');

export function foldersAbove(paths: readonly string[]): string[] {
  const above = (path: string): string[] => (dirname(path) === '.' ? [] : [dirname(path), ...above(dirname(path))]);
  return [...new Set(paths.flatMap(above))].sort((a, b) => b.length - a.length);
}

/** What exists before a host is first wired. */
export function surveyBefore(root: Folder, setup: HostSetup, alsoAbove: string): string[] {
  const settings = settingsPaths(setup);
  const folders = foldersAbove([...settings, ...Object.keys(setup.commandFiles()), alsoAbove]);
  return [
    ...[...folders, ...settings].filter((path) => root.stat(path)),
    ...settings.flatMap((path) => inSettings(root, path, containersIn).map((key) => `${path}#${key}`)),
  ];
}

/** Returns the paths that changed. */
export function applyEdits(root: Folder, edits: readonly Edit[]): string[] {
  const changes = edits.filter(({ before, text }) => before?.text !== text);
  for (const { path, before, text } of changes) {
    if (text === undefined) root.remove(path);
    else root.rewrite(path, text, before);
  }
  return changes.map(({ path }) => path);
}
