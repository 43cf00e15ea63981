import { accessSync, constants } from 'node:fs';
import { curatorStatus } from '../../core/curator/status.ts';
import { allCursors } from '../../core/store/cursors.ts';
import { readHealth } from '../../core/store/health.ts';
import { DAYS, dayFile, LOCAL_FOLDER, LONG_MEMORY } from '../../core/store/layout.ts';
import { type Project, personId } from '../../core/store/project.ts';
import { noteStrayCopies } from '../../core/store/stray-files.ts';
import { count } from '../../core/text/cut.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { byTime } from '../../core/text/time.ts';
import { missingDriver } from '../../features/sync/track.ts';
import { Memory } from '../../old/store/memory.ts';
import { checkCapture } from '../install/check-capture.ts';
import { checkWiring } from '../install/check-wiring.ts';
import { type JsonFlag, print, printJson, styled } from './output.ts';
import { openProject } from './project.ts';

export async function run({ json }: JsonFlag): Promise<void> {
  const ignored: Problem[] = [];
  const { project, settings } = await openProject('write', (warnings) => ignored.push(...warnings));
  const store = new Memory(project.memory);
  const sizeOf = (name: string): number => store.tolerate(() => store.folder.stat(name)?.size) ?? 0;
  const dates = store.tolerate(() => store.dates()) ?? [];
  const items = store.tolerate(() => store.allItems()) ?? [];
  const last = items
    .filter(({ section, time }) => section === 'done' && time)
    .sort(byTime)
    .at(-1);
  store.longItems();
  noteStrayCopies(project);
  const health = readHealth(project).sort((a, b) => (a.at < b.at ? 1 : -1));
  const reported = (isCapture: boolean): Problem[] =>
    health
      .filter(
        ({ area, resolved, shown }) =>
          !resolved &&
          ['capture', 'transcript'].includes(area) === isCapture &&
          !(shown && ['restored', 'input'].includes(area)),
      )
      .map(({ cause, fix }) => new Problem(cause, fix));
  const wiring = checkWiring(project);
  const sessions = checkCapture(project);
  const errors = [...wiring.broken, ...sessions.broken, ...unwritable(project), ...reported(true)];
  const warnings = [
    ...wiring.doubtful,
    ...sessions.doubtful,
    ...missingDriver(project),
    ...ignored,
    ...store.warnings,
    ...reported(false),
  ];
  const listed = (problems: Problem[]): { cause: string; fix: string }[] => [
    ...new Map(problems.map(({ message, fix }) => [message, { cause: message, fix }])).values(),
  ];
  const curator = curatorStatus(project, settings);
  const report = {
    ok: errors.length === 0,
    root: project.root,
    hosts: project.marker?.hosts ?? [],
    paused: store.tolerate(() => store.ledger.wasPaused(personId(project), Infinity)) ?? false,
    lastCapture: last ? `${last.date} ${last.time}` : null,
    lastError: health[0]
      ? { at: health[0].at, cause: health[0].cause, fix: health[0].fix, resolved: health[0].resolved }
      : null,
    days: dates.length,
    items: items.length,
    logBytes: dates.reduce((sum, date) => sum + sizeOf(dayFile(date)), 0),
    longMemoryBytes: sizeOf(LONG_MEMORY),
    longMemoryCap: settings.longMemoryBytes,
    skippedLines: (store.tolerate(() => allCursors(project.memory)) ?? []).reduce(
      (sum, cursor) => sum + cursor.skippedLines,
      0,
    ),
    curator: curator.figures,
    errors: listed(errors),
    warnings: listed(warnings.filter(({ message }) => !errors.some((error) => error.message === message))),
  };
  if (!report.ok) process.exitCode = 1;
  if (json) return printJson(report);
  const { lastError } = report;
  const rows = {
    Project: report.root,
    Capture: `${report.ok ? styled('green', report.paused ? 'paused' : 'working') : styled('red', 'broken')} (${report.hosts.join(', ') || 'plugin'})`,
    'Last capture': report.lastCapture ?? 'none yet',
    'Last error': lastError
      ? `${lastError.at}: ${lastError.cause}${lastError.resolved ? ' It has recovered since.' : ''}`
      : 'none',
    'Daily logs': `${count(report.items, 'item')} on ${count(report.days, 'day')}, ${report.logBytes} bytes`,
    'Long memory': `${report.longMemoryBytes} of ${report.longMemoryCap} bytes`,
    Transcripts: `${count(report.skippedLines, 'line')} skipped`,
    Curator: curator.summary,
  };
  print(
    ...Object.entries(rows).map(([name, value]) => `${name.padEnd(13)}${value}`),
    ...wiring.limits.map(({ message, fix }) => `note: ${message} ${fix}`),
    ...report.errors.map(({ cause, fix }) => `${styled('red', 'error:')} ${cause} ${fix}`),
    ...report.warnings.map(({ cause, fix }) => `${styled('yellow', 'warning:')} ${cause} ${fix}`),
  );
}

function unwritable({ memory }: Project): Problem[] {
  try {
    accessSync(memory.root, constants.W_OK);
    for (const name of [DAYS, LOCAL_FOLDER]) {
      if (memory.stat(name)) accessSync(`${memory.path(name)}/.`, constants.W_OK);
    }
    return [];
  } catch (error) {
    return [asProblem(error)];
  }
}
