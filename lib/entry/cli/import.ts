import { basename, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { pruneOldDays } from '../../core/capture/prune.ts';
import { callsFor, queueHistory } from '../../core/curator/turns.ts';
import { pathsIn } from '../../core/hosts/past.ts';
import { noteOpenDays } from '../../core/store/open-lines.ts';
import { startWorker } from '../../core/store/program.ts';
import { transact } from '../../core/store/transaction.ts';
import { asProblem, count } from '../../core/text/index.ts';
import { type Imported, importFile, pastSessions } from '../../features/import/files.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { refreshIndex } from '../../features/search/search-index.ts';
import { type JsonFlag, type Opened, openProject, print, printJson, printProblem, printWarnings } from './shared.ts';

const READABLE = /\.(?:md|markdown|txt|jsonl|jsonl\.zst)$|^session-.*\.json$/i;

export async function run(files: string[], { json, curate = false }: JsonFlag & { curate?: boolean }): Promise<void> {
  // Left to itself, V8 adds 40 MB for the garbage of parsing, and is no faster for it.
  setFlagsFromString('--semi-space-growth-factor=1');
  const opened = await openProject('write');
  const { project, settings } = opened;
  const paths = files.length > 0 ? files.flatMap(filesAt) : pastSessions(project, printWarnings);
  const results = paths.flatMap((path, index) => {
    const onProgress = (share: number): void => showProgress((index + share) / paths.length, `${paths.length} files`);
    try {
      return importFile(project, path, { settings, shouldCurate: curate, onProgress });
    } catch (error) {
      showProgress(1, '');
      printProblem(asProblem(error));
      process.exitCode = 1;
      return [];
    }
  });
  showProgress(1, '');
  const isNew = results.some(({ items }) => items > 0);
  if (isNew) {
    transact(project.memory, (store) => {
      pruneOldDays(store, settings.retentionDays);
      store.save(settings.longMemoryBytes);
      noteOpenDays(store);
      printWarnings(store.warnings);
    });
    await refreshDerived(project);
    await refreshIndex(project);
  }
  const offer = '`carryover import --curate` has a model draw your habits, decisions and lessons from this history.';
  const advice = curate ? startCurating(opened) : isNew ? [offer] : [];
  if (json) printJson(results);
  else if (paths.length === 0) print('No past sessions of this project were found.', ...advice);
  else if (results.length > 0) print(...summaryOf(results), ...advice);
}

function startCurating({ project, settings }: Opened): string[] {
  const turns = transact(project.memory, (store) => queueHistory(store, project.marker?.author));
  if (settings['curator.enabled']) startWorker(project, ['curate']);
  const how = settings['curator.enabled']
    ? 'It works through them in the background, within its daily limit; `carryover doctor` shows how far it is.'
    : 'It is off here: run `carryover config curator.enabled true`, then `carryover curate`.';
  const work = `${count(turns, 'turn')} of history to read, in about ${count(callsFor(turns), 'call')}`;
  return turns > 0 ? [`The curator has ${work}. ${how}`] : [];
}

/** A folder stands for the notes and transcripts directly in it, by name, which for daily files is by date. */
function filesAt(file: string): string[] {
  const paths = pathsIn(resolve(file)).filter((path) => READABLE.test(basename(path)));
  return paths.length > 0 ? paths.sort() : [resolve(file)];
}

function summaryOf(results: readonly Imported[]): string[] {
  const total = (key: 'turns' | 'items'): number => results.reduce((sum, result) => sum + result[key], 0);
  const turns = total('turns') > 0 ? `${count(total('turns'), 'turn')}, ` : '';
  const news = total('items') > 0 || turns ? `${turns}${count(total('items'), 'new item')}` : 'nothing new';
  const notesOn = ({ file, skipped, remarks = [] }: Imported) => [...remarks, ...skipped].map((it) => `${file}: ${it}`);
  return [`Read ${count(results.length, 'file')}: ${news}.`, ...results.flatMap(notesOn)];
}

const BAR_WIDTH = 30;

/** Draws on stderr; a share of 1 clears it. */
function showProgress(share: number, label: string): void {
  if (!process.stderr.isTTY) return;
  const filled = Math.round(share * BAR_WIDTH);
  const bar = `${'█'.repeat(filled)}${'░'.repeat(Math.max(0, BAR_WIDTH - filled))} ${Math.round(share * 100)}% ${label}`;
  process.stderr.write(`\r\u001b[K${share < 1 ? bar : ''}`);
}
