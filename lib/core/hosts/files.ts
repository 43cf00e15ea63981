// Where the hosts keep their files, and how a transcript of any size is read.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { homeFolder, pathsIn, pathWithin, readBytes, realPath } from '#system';
import { asText, ifPossible, parseJson } from '#text';

const CHUNK = 256 * 1024;
const LINE_LIMIT = 64 * 1024 * 1024;
const NEWLINE = 10;

export const claudeHome = (): string => process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude');
export const codexHome = (): string => process.env.CODEX_HOME || join(homeFolder(), '.codex');
export const geminiHome = (): string => join(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini');
export const projectsFolder = (): string => join(claudeHome(), 'projects');
export const slugOf = (folder: string): string => folder.replace(/[^A-Za-z0-9]/g, '-');

/**
 * `bytes` is valid only until the next line is asked for, and undefined for a line over the limit. A last line without
 * its newline is left out unless it is whole JSON.
 */
export function* readLines(path: string, from: number): Generator<{ bytes?: Buffer; start: number; end: number }> {
  if (!transcriptSize(path)) return;
  const buffer = Buffer.allocUnsafe(CHUNK);
  // A line longer than the buffer is measured first, so that it is held once, or not at all.
  const longLine = (start: number, end: number) =>
    end - start <= LINE_LIMIT ? readBytes(path, start, Buffer.alloc(end - start)) : undefined;
  let [start, offset] = [from, from];
  for (let chunk = readBytes(path, offset, buffer); chunk.length > 0; chunk = readBytes(path, offset, buffer)) {
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
      const end = offset + at + 1;
      yield { bytes: start < offset ? longLine(start, end) : chunk.subarray(start - offset, at), start, end };
      start = end;
    }
    offset = start > offset ? start : offset + chunk.length;
  }
  const bytes = offset > start && longLine(start, offset);
  if (bytes && parseJson(bytes) !== undefined) yield { bytes, start, end: offset };
}

/** Empty for what cannot be read: one such file must not hide all the others. */
export const headOf = (path: string, from = 0): string =>
  ifPossible(() => readBytes(path, from, Buffer.allocUnsafe(CHUNK)).toString()) ?? '';

/** The last line near the end of a file that passes `test`, as far as it is there. Empty if there is none. */
export function recentLine(path: string, test: (line: string) => boolean): string {
  const tail = headOf(path, Math.max(0, (transcriptSize(path) ?? 0) - CHUNK));
  return tail.split('\n').findLast(test) ?? '';
}

export function transcriptSize(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : undefined;
}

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

export const pastTranscripts = (...roots: string[]): { host: string; path: string }[] => [
  ...claudeTranscripts(roots).map((path) => ({ host: 'claude', path })),
  ...codexTranscripts(roots).map((path) => ({ host: 'codex', path })),
  ...geminiFiles(roots).flatMap((path) => (isTranscript(path) ? { host: 'gemini', path } : [])),
];
