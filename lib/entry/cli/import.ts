import { basename, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { pruneOldDays } from '#capture';
import { noteOpenDays, type Project } from '#store';
import { pathsIn, startWorker } from '#system';
import { asProblem, count, counts } from '#text';
import { queueHistory } from '../../core/curator/turns.ts';
import { type Imported, importFile, pastSessions } from '../../features/import/files.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { refreshIndex } from '../../features/search/search-index.ts';
import { type JsonFlag, print, printJson, printProblem } from './shared.ts';

const READABLE = /\.(?:md|markdown|txt|jsonl|jsonl\.zst)$|^session-.*\.json$/i;
/** In real sessions, with consolidations counted in. */
const TURNS_PER_CALL = 16;
const MOST_ITEMS_INDEXED_AT_ONCE = 500;
const BAR_WIDTH = 30;
const OFFER = '`carryover import --curate` has a model draw your habits, decisions and lessons from this history.';

export function run(project: Project, files: string[], { json, curate }: JsonFlag & { curate?: boolean }) {
  // Left to itself, V8 adds 40 MB for the garbage of parsing, and is no faster for it.
  setFlagsFromString('--semi-space-growth-factor=1');
  const paths = files.length > 0 ? files.flatMap(filesAt) : pastSessions(project);
  const results = paths.flatMap((path, index) => {
    try {
      return importFile(project, path, curate, (share) => showProgress((index + share) / paths.length));
    } catch (error) {
      printProblem(asProblem(error));
      process.exitCode = 1;
      return [];
    }
  });
  if (process.stderr.isTTY) process.stderr.clearLine(0);
  const added = totalOf(results, 'items');
  if (added > 0) {
    project.memory.change((store) => pruneOldDays(store, project.settings.retentionDays));
    noteOpenDays(project.memory.open());
    refreshDerived(project);
    // Meanwhile, search reads the days that the index lacks.
    if (added > MOST_ITEMS_INDEXED_AT_ONCE) startWorker(project, ['index']);
    else refreshIndex(project);
  }
  const advice = curate ? startCurating(project) : added > 0 ? [OFFER] : [];
  if (json) printJson(results);
  else if (paths.length === 0) print('No past sessions of this project were found.', ...advice);
  else if (results.length > 0) print(...summaryOf(results), ...advice);
}

/** Whatever is printed next takes its place. */
function showProgress(share: number): void {
  const bar = '█'.repeat(Math.min(1, share) * BAR_WIDTH).padEnd(BAR_WIDTH, '░');
  if (process.stderr.isTTY) process.stderr.write(`${bar} ${Math.round(share * 100)}%\r`);
}

function startCurating(project: Project): string[] {
  const turns = project.memory.transact((store) => queueHistory(store, project.author));
  if (project.settings['curator.enabled']) startWorker(project, ['curate']);
  const how = project.settings['curator.enabled']
    ? 'It works through them in the background, within its daily limit; `carryover doctor` shows how far it is.'
    : 'It is off here: run `carryover config curator.enabled true`, then `carryover curate`.';
  const calls = count(Math.ceil(turns / TURNS_PER_CALL), 'call');
  return turns > 0 ? [`The curator has ${count(turns, 'turn')} of history to read, in about ${calls}. ${how}`] : [];
}

/** A folder stands for the notes and transcripts directly in it, by name, which for daily files is by date. */
function filesAt(file: string): string[] {
  const paths = pathsIn(resolve(file)).filter((path) => READABLE.test(basename(path)));
  return paths.length > 0 ? paths.sort() : [resolve(file)];
}

const totalOf = (results: readonly Imported[], key: 'turns' | 'items'): number =>
  results.reduce((sum, result) => sum + result[key], 0);

function summaryOf(results: readonly Imported[]): string[] {
  const news =
    counts({ turn: totalOf(results, 'turns'), 'new item': totalOf(results, 'items') }).join(', ') || 'nothing new';
  const notesOn = ({ file, skipped, remarks = [] }: Imported) => [...remarks, ...skipped].map((it) => `${file}: ${it}`);
  return [`Read ${count(results.length, 'file')}: ${news}.`, ...results.flatMap(notesOn)];
}
