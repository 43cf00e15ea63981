// Finds this project's past sessions, and imports one file: a transcript or notes.
import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { capture } from '../../core/capture/capture.ts';
import { codexHome } from '../../core/hosts/codex/config.ts';
import { geminiHome } from '../../core/hosts/gemini/host.ts';
import { readBytes } from '../../core/hosts/lines.ts';
import { chatFolders, HEAD_BYTES, namesIn } from '../../core/hosts/past.ts';
import { SETUPS } from '../../core/hosts/setups.ts';
import { readCursor } from '../../core/store/cursors.ts';
import { askGit } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { realPath } from '../../core/store/system.ts';
import { count } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { importNotes } from './notes.ts';

export interface Imported {
  file: string;
  turns: number;
  items: number;
  /** What was left out, and why. */
  skipped: string[];
  remarks?: string[];
}

const UNREADABLE = [
  [/\.jsonl\.zst$/, 'compressed with zstd', 'Unpack it with `zstd -d`'],
  [/[\\/]session-[^\\/]*\.json$/, "in Gemini CLI's older format", 'Resume it once in a current Gemini CLI'],
] as const;

/** One problem for each form that a host keeps sessions in, and that cannot be read. */
const whyUnreadable = (paths: readonly string[]): Problem[] =>
  UNREADABLE.flatMap(([name, cause, fix]) => {
    const [first, ...others] = paths.filter((path) => name.test(path));
    const more = others.length > 0 ? ` So are ${count(others.length, 'more session')}.` : '';
    return first ? new Problem(`${first} was not imported: it is ${cause}.${more}`, `${fix}, and import again.`) : [];
  });

/** Oldest first, so that later work can end what earlier work left open. */
export function pastSessions({ root, checkout }: Project, warn: (problems: Problem[]) => void): string[] {
  const worktrees = (checkout && askGit(root, ['worktree', 'list', '--porcelain'])?.match(/(?<=^worktree ).*/gm)) || [];
  const roots = [...new Set([root, ...worktrees.map((path) => resolve(path))])];
  // Older versions of Gemini CLI named a project's folder by this hash.
  const hashed = roots.map((path) => join(geminiHome(), 'tmp', hash('sha256', path), 'chats'));
  const folders = ['sessions', 'archived_sessions']
    .map((name) => join(codexHome(), name))
    .concat(chatFolders(roots), hashed);
  const all = new Set(folders.flatMap((at) => namesIn(at, { recursive: true }).map((name) => join(at, name))));
  warn(whyUnreadable([...all].filter((path) => !all.has(path.replace(/\.jsonl\.zst$|\.json$/, '.jsonl')))));
  const paths = [...new Set(SETUPS.flatMap((setup) => setup.pastTranscripts(roots)))];
  return paths.sort((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs);
}

export function importFile(
  project: Project,
  settings: Settings,
  path: string,
  { shouldCurate, onProgress }: { shouldCurate: boolean; onProgress(share: number): void },
): Imported {
  const stats = statSync(path, { throwIfNoEntry: false });
  const fix = 'Give Markdown notes, a transcript of Claude Code, Codex or Gemini CLI, or a folder of them.';
  if (!stats?.isFile())
    throw new Problem(`${path} ${stats ? 'holds no notes or transcripts' : 'does not exist'}.`, fix);
  const [unreadable] = whyUnreadable([path]);
  if (unreadable) throw unreadable;
  const head = readBytes(path, 0, HEAD_BYTES).toString();
  const isNotes = !head.trim() || !(/\.jsonl?$/i.test(path) || /^\s*\{\s*"/.test(head));
  if (isNotes) return { file: path, turns: 0, ...importNotes(project, path) };
  const host = SETUPS.find((setup) => setup.recognises(head))?.host.name;
  if (!host) throw new Problem(`${path} is not a transcript that Carryover can read.`, fix);
  const known = readCursor(project.memory, path) ?? readCursor(project.memory, realPath(path));
  const { session = '', worktree = project.root, isOff = false } = known ?? {};
  const transcript = { host, path: known?.path ?? path, session, worktree, isOff };
  const options = { hasEnded: true, shouldCurate, onProgress: (bytes: number) => onProgress(bytes / stats.size) };
  const { turns, items, reader } = capture(project, settings, transcript, { ...options, mode: 'import' });
  const lines = reader?.skippedLines ?? 0;
  return { file: path, turns, items, skipped: lines > 0 ? [`${count(lines, 'line')} could not be read`] : [] };
}
