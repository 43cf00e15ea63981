// The files that wire hosts to Carryover. Everything is worked out before anything is written.
import { basename, dirname } from 'node:path';
import type { HookEntry, HostSetup } from '../../core/hosts/host.ts';
import { SIGNATURE } from '../../core/hosts/slash-commands.ts';
import type { Folder, TextFile } from '../../core/store/folder.ts';
import { Problem } from '../../core/text/problem.ts';
import { containersIn, withEntries } from './hook-entries.ts';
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

/** The host would ignore the whole file, and our hooks with it. */
export function refuseComments(root: Folder, path: string): void {
  inSettings(root, path, (text) => treeOf(text, { allowsComments: false }));
}

export const allSettingsPaths = (setup: HostSetup): string[] => [
  ...new Set([false, true].flatMap((local) => setup.settingsFiles({ local }).map(({ path }) => path))),
];

export function settingsEdit(
  root: Folder,
  path: string,
  entries: readonly HookEntry[],
  found: readonly string[],
): Edit {
  const kept = found.flatMap((name) => (name.startsWith(`${path}#`) ? name.slice(path.length + 1) : []));
  return inSettings(root, path, (original, before) => {
    const text = withEntries(original, entries, kept);
    if (text === original) return { path, before, text: before?.text };
    return { path, before, text: text.trim() === '{}' && !found.includes(path) ? undefined : text };
  });
}

export const isForeign = (root: Folder, path: string): boolean => root.read(path)?.text.includes(SIGNATURE) === false;

/** `commands/recall.md` and `skills/recall/SKILL.md` both hold `recall`. */
export const commandNameOf = (path: string): string =>
  basename(path) === 'SKILL.md' ? basename(dirname(path)) : basename(path, '.md');

export function foldersAbove(paths: readonly string[]): string[] {
  const above = (path: string): string[] => (dirname(path) === '.' ? [] : [dirname(path), ...above(dirname(path))]);
  return [...new Set(paths.flatMap(above))].sort((a, b) => b.length - a.length);
}

/** What exists before a host is first wired. */
export function surveyBefore(root: Folder, setup: HostSetup, alsoAbove: string): string[] {
  const settings = allSettingsPaths(setup);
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
