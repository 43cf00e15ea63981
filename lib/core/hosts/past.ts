import { basename, join } from 'node:path';
import { homeFolder, pathsIn, pathWithin, realPath } from '#system';
import { asText, parseJson } from '#text';
import { headOf } from './lines.ts';

export const claudeHome = (): string => process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude');
export const codexHome = (): string => process.env.CODEX_HOME || join(homeFolder(), '.codex');
export const geminiHome = (): string => join(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini');
export const projectsFolder = (): string => join(claudeHome(), 'projects');
export const slugOf = (folder: string): string => folder.replace(/[^A-Za-z0-9]/g, '-');

/** The first `cwd` in JSON that may be cut short. */
const firstFolderIn = (head: string): string => asText(parseJson(/"cwd":\s*("(?:[^"\\]|\\.)*")/.exec(head)?.[1] ?? ''));
const isTranscript = (path: string): boolean => path.endsWith('.jsonl');

const isInside = (path: string, folders: readonly string[]): boolean =>
  !!path && folders.some((folder) => (pathWithin(folder, path) ?? pathWithin(folder, realPath(path))) !== undefined);

/** Sessions started in a subfolder have a longer slug; so have those of `shop-2` beside `shop`. */
function claudeTranscripts(roots: readonly string[]): string[] {
  const ownFolders = roots.map((root) => join(projectsFolder(), slugOf(root)));
  const wasInside = (path: string, cwd: string): boolean => (cwd ? isInside(cwd, roots) : isInside(path, ownFolders));
  return pathsIn(projectsFolder())
    .filter((folder) => roots.some((root) => basename(folder).startsWith(slugOf(root).slice(0, 200))))
    .flatMap((folder) => pathsIn(folder))
    .filter((path) => isTranscript(path) && wasInside(path, firstFolderIn(headOf(path))));
}

/** All projects' sessions are filed together, by day. */
export const codexFiles = (): string[] =>
  ['sessions', 'archived_sessions'].flatMap((name) => pathsIn(join(codexHome(), name), { recursive: true }));

/** A subagent's prompts are not a person's. */
const codexTranscripts = (roots: readonly string[]): string[] =>
  codexFiles().filter((path) => {
    const [meta = ''] = isTranscript(path) ? headOf(path).split('\n', 1) : [];
    return isInside(firstFolderIn(meta), roots) && !/"source":\s*\{\s*"(?:subagent|internal)"/.test(meta);
  });

/** Of the sessions that were started inside these folders. Subagents' sessions lie a level deeper. */
export const geminiFiles = (roots: readonly string[]): string[] =>
  pathsIn(join(geminiHome(), 'tmp'))
    .filter((folder) => isInside(headOf(join(folder, '.project_root')).trim(), roots))
    .flatMap((folder) => pathsIn(join(folder, 'chats')));
const geminiTranscripts = (roots: readonly string[]): string[] => geminiFiles(roots).filter(isTranscript);

const FINDERS = { claude: claudeTranscripts, codex: codexTranscripts, gemini: geminiTranscripts };

/** Of the sessions that ran inside these folders. */
export const pastTranscripts = (...roots: string[]): { host: string; path: string }[] =>
  Object.entries(FINDERS).flatMap(([host, find]) => find(roots).map((path) => ({ host, path })));
