import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { capture } from '../../core/capture/capture.ts';
import { pruneOldDays } from '../../core/capture/prune.ts';
import { callsFor, queueHistory } from '../../core/curator/history.ts';
import { readBytes } from '../../core/hosts/lines.ts';
import { HEAD_BYTES } from '../../core/hosts/past.ts';
import { SETUPS } from '../../core/hosts/setups.ts';
import { unreadableSessions, whyUnreadable } from '../../core/hosts/unreadable.ts';
import { readCursor } from '../../core/store/cursors.ts';
import { askGit } from '../../core/store/git.ts';
import { DAYS } from '../../core/store/layout.ts';
import { startWorker } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import { realPath, statOf } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { count } from '../../core/text/cut.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { importNotes } from '../../features/notes/import-notes.ts';
import { refreshIndex } from '../../features/search/refresh.ts';
import { type JsonFlag, print, printJson, printProblem, printWarnings, showProgress } from './output.ts';
import { type Opened, openProject, refreshDerived } from './project.ts';

const DAYS_INDEXED_AT_ONCE = 500;

interface Imported {
  file: string;
  turns: number;
  items: number;
  /** What could not be read or placed. */
  skipped: string[];
  remarks?: string[];
}

export async function run(files: string[], { json, curate = false }: JsonFlag & { curate?: boolean }): Promise<void> {
  // Left to itself, V8 adds 40 MB for the garbage of parsing, and is no faster for it.
  setFlagsFromString('--semi-space-growth-factor=1');
  const opened = await openProject('write');
  const { project, settings } = opened;
  const paths = files.length > 0 ? files.flatMap((file) => filesAt(resolve(file))) : pastSessions(project);
  const results: Imported[] = [];
  for (const [index, path] of paths.entries()) {
    const onProgress = (share: number): void =>
      showProgress((index + Math.min(share, 0.99)) / paths.length, `file ${index + 1} of ${paths.length}`);
    try {
      results.push(await importFile(opened, path, curate, onProgress));
    } catch (error) {
      showProgress(1, '');
      printProblem(asProblem(error));
      process.exitCode = 1;
    }
  }
  showProgress(1, '');
  if (results.some(({ items }) => items > 0)) {
    transact(project.memory, (store) => {
      pruneOldDays(store, settings.retentionDays);
      store.save(settings.longMemoryBytes);
      printWarnings(store.warnings);
    });
    await refreshDerived(project);
    // The index of years would take more memory than all the rest, and search does not wait for it.
    if (project.memory.list(DAYS).length > DAYS_INDEXED_AT_ONCE) startWorker(project, ['index']);
    else await refreshIndex(project);
  }
  const advice = curate ? startCurating(opened) : !json && curatingAdvice(results);
  if (json) printJson(results);
  else if (paths.length === 0) print('No past sessions of this project were found.');
  else if (results.length > 0) print(...summaryOf(results));
  if (!json && advice) print(advice);
}

function startCurating({ project, settings }: Opened): string {
  const turns = transact(project.memory, (store) => queueHistory(store, project.marker?.author));
  const isOn = settings['curator.enabled'];
  if (isOn) startWorker(project, ['curate']);
  if (turns === 0) return '';
  const how = isOn
    ? 'It works through them in the background, within its daily limit; `carryover doctor` shows how far it is.'
    : 'It is off here: run `carryover config curator.enabled true`, then `carryover curate`.';
  return `The curator has ${count(turns, 'turn')} of history to read, in about ${count(callsFor(turns), 'call')}. ${how}`;
}

function curatingAdvice(results: readonly Imported[]): string {
  const turns = results.reduce((sum, result) => sum + result.turns, 0);
  if (turns === 0) return '';
  return `Long memory now holds only what was said outright. \`carryover import --curate\` has a model add your habits, decisions and lessons from ${count(turns, 'turn')}, in about ${count(callsFor(turns), 'call')}.`;
}

/** A folder stands for the notes and transcripts directly in it, by name, which for daily files is by date. */
function filesAt(path: string): string[] {
  if (!statOf(realPath(path))?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) =>
    /\.(?:md|markdown|txt|jsonl|jsonl\.zst)$|^session-.*\.json$/i.test(name),
  );
  return names.length > 0 ? names.sort().map((name) => join(path, name)) : [path];
}

/** Oldest first, so that later work can close and replace earlier items. */
function pastSessions({ root, checkout }: Project): string[] {
  const worktrees = (checkout && askGit(root, ['worktree', 'list', '--porcelain'])?.match(/(?<=^worktree ).*/gm)) || [];
  const roots = [...new Set([root, ...worktrees.map((path) => resolve(path))])];
  printWarnings(unreadableSessions(roots));
  return [...new Set(SETUPS.flatMap((setup) => setup.pastTranscripts(roots)))]
    .map((path) => ({ path, at: statSync(path).mtimeMs }))
    .sort((a, b) => a.at - b.at)
    .map(({ path }) => path);
}

async function importFile(
  { project, settings }: Opened,
  path: string,
  shouldCurate: boolean,
  onProgress: (share: number) => void,
): Promise<Imported> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    const cause = stats ? `${path} holds no notes or transcripts.` : `${path} does not exist.`;
    throw new Problem(cause, 'Give a transcript, a notes file, or a folder of them.');
  }
  const unreadable = whyUnreadable(path);
  if (unreadable) throw unreadable;
  onProgress(0);
  const head = readBytes(path, 0, HEAD_BYTES).toString();
  if (!/\.jsonl?$/i.test(path) && !/^\s*\{\s*"/.test(head)) {
    return { file: path, turns: 0, ...(await importNotes(project, settings, path)) };
  }
  if (head.trim() === '') return { file: path, turns: 0, items: 0, skipped: [] };
  const host = SETUPS.find((setup) => setup.recognises(head))?.host.name;
  if (!host) {
    const hosts = SETUPS.map(({ title }) => title).join(', ');
    throw new Problem(
      `${path} is not a transcript that Carryover can read.`,
      `It reads those of ${hosts}, and Markdown notes.`,
    );
  }
  const known = readCursor(project.memory, path) ?? readCursor(project.memory, realPath(path));
  const transcript = {
    host,
    path: known?.path ?? path,
    session: known?.session ?? '',
    worktree: known?.worktree ?? project.root,
    isOff: known?.isOff ?? false,
  };
  const { turns, items, reader } = capture(project, settings, transcript, {
    mode: 'import',
    hasEnded: true,
    shouldCurate,
    onProgress: (bytes) => onProgress(bytes / stats.size),
  });
  const lines = reader?.skippedLines ?? 0;
  return { file: path, turns, items, skipped: lines > 0 ? [`${count(lines, 'line')} could not be read`] : [] };
}

function summaryOf(results: readonly Imported[]): string[] {
  const total = (key: 'turns' | 'items'): number => results.reduce((sum, result) => sum + result[key], 0);
  const turns = total('turns') > 0 ? `${count(total('turns'), 'turn')}, ` : '';
  return [
    `Read ${count(results.length, 'file')}: ${total('items') > 0 || turns ? `${turns}${count(total('items'), 'new item')}` : 'nothing new'}.`,
    ...results.flatMap(({ file, remarks = [] }) => remarks.map((remark) => `${file}: ${remark}`)),
    ...results.flatMap(({ file, skipped }) =>
      skipped.length > 0 ? [`Not placed from ${file}:`, ...skipped.map((what) => `  ${what}`)] : [],
    ),
  ];
}
