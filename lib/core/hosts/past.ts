// Where each host keeps its files, and a project's past sessions among them.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { homeFolder, ifPossible, realPath } from '../store/folder.ts';
import { codexHome } from './codex/config.ts';
import { asText, parseJson } from './fields.ts';
import { readBytes } from './lines.ts';

export const claudeHome = (): string => process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude');
export const geminiHome = (): string => join(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini');
export const projectsFolder = (): string => join(claudeHome(), 'projects');
export const slugOf = (folder: string): string => folder.replace(/[^A-Za-z0-9]/g, '-');

/** None where there is no such folder. */
export const namesIn = (folder: string, { recursive = false } = {}): string[] =>
  ifPossible(() => readdirSync(folder, { recursive, encoding: 'utf8' })) ?? [];
export const pathsIn = (folder: string, options = {}) => namesIn(folder, options).map((name) => join(folder, name));

/** Empty for what cannot be read: one such file must not hide all the others. */
export const headOf = (path: string): string => ifPossible(() => readBytes(path, 0, 256 * 1024).toString()) ?? '';

/** The first `cwd` in JSON that may be cut short. */
const firstFolderIn = (head: string): string => asText(parseJson(/"cwd":\s*("(?:[^"\\]|\\.)*")/.exec(head)?.[1] ?? ''));
const isTranscript = (path: string): boolean => path.endsWith('.jsonl');

const isInside = (path: string, folders: readonly string[]): boolean =>
  path !== '' &&
  [path, realPath(path)].some((form) => folders.some((folder) => join(form, '/').startsWith(join(folder, '/'))));

/** Sessions started in a subfolder have a longer slug; so have those of `shop-2` beside `shop`. */
export function claudeTranscripts(roots: readonly string[]): string[] {
  const ownFolders = roots.map((root) => join(projectsFolder(), slugOf(root)));
  const wasInside = (path: string, cwd: string): boolean => (cwd ? isInside(cwd, roots) : isInside(path, ownFolders));
  return namesIn(projectsFolder())
    .filter((name) => roots.some((root) => name.startsWith(slugOf(root).slice(0, 200))))
    .flatMap((name) => pathsIn(join(projectsFolder(), name)))
    .filter((path) => isTranscript(path) && wasInside(path, firstFolderIn(headOf(path))));
}

/** All projects' sessions are filed together, by day. */
export const codexFiles = (): string[] =>
  ['sessions', 'archived_sessions'].flatMap((name) => pathsIn(join(codexHome(), name), { recursive: true }));

/** A subagent's prompts are not a person's. */
export const codexTranscripts = (roots: readonly string[]): string[] =>
  codexFiles().filter((path) => {
    const [meta = ''] = isTranscript(path) ? headOf(path).split('\n', 1) : [];
    return isInside(firstFolderIn(meta), roots) && !/"source":\s*\{\s*"(?:subagent|internal)"/.test(meta);
  });

/** Of the sessions that were started inside these folders. Subagents' sessions lie a level deeper. */
export const geminiFiles = (roots: readonly string[]): string[] =>
  pathsIn(join(geminiHome(), 'tmp'))
    .filter((folder) => isInside(headOf(join(folder, '.project_root')).trim(), roots))
    .flatMap((folder) => pathsIn(join(folder, 'chats')));
export const geminiTranscripts = (roots: readonly string[]): string[] => geminiFiles(roots).filter(isTranscript);
