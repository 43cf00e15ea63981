import { accessSync, constants } from 'node:fs';
import { curatorStatus } from '../../core/curator/status.ts';
import { allCursors } from '../../core/store/cursors.ts';
import { noteStrayCopies, readHealth } from '../../core/store/health.ts';
import { DAYS, dayFile, LOCAL_FOLDER, LONG_MEMORY } from '../../core/store/layout.ts';
import { personId } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { count } from '../../core/text/cut.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { byTime } from '../../core/text/time.ts';
import { missingDriver } from '../../features/sync/track.ts';
import { checkSetUp, type Finding, finding } from '../install/check.ts';
import { type JsonFlag, print, printJson, styled } from './output.ts';
import { openProject } from './project.ts';

const COLOURS = { error: 'red', warning: 'yellow', note: 'dim' } as const;

export async function run({ json }: JsonFlag): Promise<void> {
  const warnings: Problem[] = [];
  const { project, settings } = await openProject('write', (ignored) => warnings.push(...ignored));
  const store = new Store(project.memory);
  const sizeOf = (name: string): number => store.tolerate(() => store.folder.stat(name)?.size) ?? 0;
  const dates = store.tolerate(() => store.dates()) ?? [];
  const items = store.tolerate(() => store.allItems()) ?? [];
  const [last] = items.filter(({ section, time }) => section === 'done' && time).sort((a, b) => byTime(b, a));
  const cursors = store.tolerate(() => allCursors(project.memory)) ?? [];
  noteStrayCopies(project);
  const health = readHealth(project).sort((a, b) => (a.at < b.at ? 1 : -1));
  const open = health.filter(
    ({ area, resolved, shown }) => !resolved && !(shown && ['restored', 'input'].includes(area)),
  );
  const findings = [...checkSetUp(project)];
  try {
    for (const name of ['', DAYS, LOCAL_FOLDER])
      if (store.folder.stat(name)) accessSync(`${store.folder.path(name)}/.`, constants.W_OK);
  } catch (error) {
    findings.push(finding('error', asProblem(error)));
  }
  const isCapturing = !findings.some(({ level }) => level === 'error') && !open.some(({ area }) => stopsCapture(area));
  for (const { area, cause, fix } of open) {
    const isError = stopsCapture(area) || (area === 'curator' && settings['curator.enabled']);
    findings.push({ level: isError ? 'error' : 'warning', cause, fix });
  }
  findings.push(...[...missingDriver(project), ...warnings, ...store.warnings].map((it) => finding('warning', it)));
  const distinct = findings.filter(({ cause }, place) => findings.findIndex((it) => it.cause === cause) === place);
  const listed = (wanted: Finding['level']): object[] =>
    distinct.flatMap(({ level, cause, fix }) => (level === wanted ? { cause, fix } : []));
  const curator = curatorStatus(project, settings);
  const report = {
    ok: listed('error').length === 0,
    root: project.root,
    hosts: project.marker?.hosts ?? [],
    paused: store.tolerate(() => store.ledger.wasPaused(personId(project), Infinity)) ?? false,
    lastCapture: last ? `${last.date} ${last.time}` : null,
    lastError: health.map(({ at, cause, fix, resolved }) => ({ at, cause, fix, resolved }))[0] ?? null,
    days: dates.length,
    items: items.length,
    logBytes: dates.reduce((sum, date) => sum + sizeOf(dayFile(date)), 0),
    longMemoryBytes: sizeOf(LONG_MEMORY),
    longMemoryCap: settings.longMemoryBytes,
    skippedLines: cursors.reduce((sum, { skippedLines }) => sum + skippedLines, 0),
    curator: curator.figures,
  };
  if (!report.ok) process.exitCode = 1;
  if (json) return printJson({ ...report, errors: listed('error'), warnings: listed('warning') });
  const { at, cause, resolved } = report.lastError ?? {};
  const capture = isCapturing ? styled('green', report.paused ? 'paused' : 'working') : styled('red', 'broken');
  print(
    `Project      ${report.root}`,
    `Capture      ${capture} (${report.hosts.join(', ') || 'plugin'})`,
    `Last capture ${report.lastCapture ?? 'none yet'}`,
    `Last error   ${at ? `${at}: ${cause}` : 'none'}${resolved ? ' It has recovered since.' : ''}`,
    `Daily logs   ${count(report.items, 'item')} on ${count(report.days, 'day')}, ${report.logBytes} bytes`,
    `Long memory  ${report.longMemoryBytes} of ${report.longMemoryCap} bytes`,
    `Transcripts  ${count(report.skippedLines, 'line')} skipped`,
    `Curator      ${curator.summary}`,
    ...distinct.map(({ level, cause, fix }) => `${styled(COLOURS[level], `${level}:`)} ${cause} ${fix}`),
  );
}

const stopsCapture = (area: string): boolean => area === 'capture' || area === 'transcript';
