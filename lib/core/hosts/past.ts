// Finding a project's past sessions among all that a host has kept.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible, realPath } from '../store/system.ts';
import { projectsFolder, slugOf } from './claude/host.ts';
import { codexHome } from './codex/config.ts';
import { asText, parseJson } from './fields.ts';
import { geminiHome } from './gemini/host.ts';
import { readBytes } from './lines.ts';

export const HEAD_BYTES = 256 * 1024;

/** None where there is no such folder. */
export const namesIn = (folder: string, { recursive = false } = {}): string[] =>
  ifPossible(() => readdirSync(folder, { recursive, encoding: 'utf8' })) ?? [];

/** Empty for what cannot be read: one such file must not hide all the others. */
export const headOf = (path: string): string => ifPossible(() => readBytes(path, 0, HEAD_BYTES).toString()) ?? '';

/** The first `cwd` in JSON that may be cut short. */
const firstFolderIn = (head: string): string =>
  asText(parseJson(Buffer.from(/"cwd":\s*("(?:[^"\\]|\\.)*")/.exec(head)?.[1] ?? '')));

const isInside = (path: string, folders: readonly string[]): boolean =>
  path !== '' &&
  [path, realPath(path)].some((form) => folders.some((folder) => join(form, '/').startsWith(join(folder, '/'))));

const transcriptsIn = (folder: string, options = {}): string[] =>
  namesIn(folder, options).flatMap((name) => (name.endsWith('.jsonl') ? join(folder, name) : []));

/** Sessions started in a subfolder have a longer slug; so have those of `shop-2` beside `shop`. */
export function claudeTranscripts(roots: readonly string[]): string[] {
  const ownFolders = roots.map((root) => join(projectsFolder(), slugOf(root)));
  const wasInside = (path: string): boolean => {
    const cwd = firstFolderIn(headOf(path));
    return cwd ? isInside(cwd, roots) : isInside(path, ownFolders);
  };
  return namesIn(projectsFolder())
    .filter((name) => roots.some((root) => name.startsWith(slugOf(root).slice(0, 200))))
    .flatMap((name) => transcriptsIn(join(projectsFolder(), name)).filter(wasInside));
}

/** All projects' sessions are filed together, by day. A subagent's prompts are not a person's. */
export function codexTranscripts(roots: readonly string[]): string[] {
  const isOurs = (path: string): boolean => {
    const [meta = ''] = headOf(path).split('\n', 1);
    return isInside(firstFolderIn(meta), roots) && !/"source":\s*\{\s*"(?:subagent|internal)"/.test(meta);
  };
  const folders = ['sessions', 'archived_sessions'].map((name) => join(codexHome(), name));
  return folders.flatMap((folder) => transcriptsIn(folder, { recursive: true })).filter(isOurs);
}

/** Where Gemini CLI keeps the sessions that were started inside these folders. */
export const chatFolders = (roots: readonly string[]): string[] =>
  namesIn(join(geminiHome(), 'tmp'))
    .map((name) => join(geminiHome(), 'tmp', name))
    .flatMap((folder) => (isInside(headOf(join(folder, '.project_root')).trim(), roots) ? join(folder, 'chats') : []));

/** Subagents' sessions lie a level deeper. */
export const geminiTranscripts = (roots: readonly string[]): string[] =>
  chatFolders(roots).flatMap((chats) => transcriptsIn(chats));
