// Whether each host's settings run our hooks, whether those work and did run, and how the memory and the curator stand.
import { accessSync, constants, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { type HookName, listTurns, pastTranscripts } from '#hosts';
import { allCursors, type Project, readCursor, readQueue } from '#store';
import { Folder, INERT_VARIABLE, modifiedAt, realPath } from '#system';
import { asProblem, byTime, count, formatJsonLines, ifPossible, Problem, problemLine, stampOf, uniqueBy } from '#text';
import { dollars, isRunning, readState, retryTime } from '../../core/curator/state.ts';
import { Broken, type HostSetup, launchCommand, setupNamed, type Wiring, wiringsOf } from '../../core/hosts/setups.ts';
import { DAYS, dayFile, LOCAL, LOCAL_FOLDER, LONG_MEMORY, MEMORY_FOLDER } from '../../core/system/layout.ts';
import { missingDriver } from '../../features/sync/track.ts';
import { settingsEdit } from '../install/install.ts';
import { readInstalled } from '../install/installed.ts';
import { holdsProgram, hooksAreOutdated } from '../install/program-files.ts';
import { type JsonFlag, print, printJson, styled } from './shared.ts';

const INIT = 'Run `carryover init`.';
const SESSIONS_COMPARED = 10;
const SAMPLE = 'Rename the sample helper';

export function run(project: Project, { json }: JsonFlag): void {
  const { memory, settings } = project;
  const store = memory.open();
  const sizeOf = (name: string): number => store.tolerate(() => memory.stat(name)?.size) ?? 0;
  const [dates = [], items = []] = [store.tolerate(() => store.dates()), store.tolerate(() => store.allItems())];
  const [last] = items.filter(({ section, time }) => section === 'done' && time).sort((a, b) => byTime(b, a));
  const cursors = store.tolerate(() => allCursors(memory)) ?? [];
  project.health.noteStrayCopies();
  const health = project.health.read().sort((a, b) => (a.at < b.at ? 1 : -1));
  const problems = [...missingDriver(project), ...memory.warnings.splice(0)];
  try {
    for (const name of ['', DAYS, LOCAL_FOLDER])
      if (memory.stat(name)) accessSync(`${memory.path(name)}/.`, constants.W_OK);
    problems.unshift(...checkSetUp(project));
  } catch (error) {
    problems.push(new Broken(asProblem(error).message, asProblem(error).fix));
  }
  const current = health.filter(({ area, resolved, shown }) => !resolved && !(shown && /restored|input/.test(area)));
  for (const { area, cause, fix } of current)
    problems.push(area === 'capture' || area === 'transcript' ? new Broken(cause, fix) : new Problem(cause, fix));
  const curatorFailure = settings['curator.enabled'] && current.find(({ area }) => area === 'curator')?.cause;
  const distinct = uniqueBy(problems, ({ message }) => message);
  const errors = distinct.filter((problem) => problem instanceof Broken || problem.message === curatorFailure);
  const warnings = distinct.filter((problem) => !errors.includes(problem));
  const curator = curatorStatus(project);
  const report = {
    ok: errors.length === 0,
    root: project.root,
    hosts: project.marker?.hosts ?? [],
    paused: store.tolerate(() => store.ledger.isPaused(project.personId)) ?? false,
    lastCapture: last ? `${last.date} ${last.time}` : null,
    lastError: health.map(({ at, cause, fix, resolved }) => ({ at, cause, fix, resolved }))[0] ?? null,
    days: dates.length,
    items: items.length,
    logBytes: dates.reduce((sum, date) => sum + sizeOf(dayFile(date)), 0),
    longMemoryBytes: sizeOf(LONG_MEMORY),
    longMemoryCap: settings.longMemoryBytes,
    skippedLines: cursors.reduce((sum, { skippedLines }) => sum + (skippedLines ?? 0), 0),
    curator: curator.figures,
    errors: errors.map(({ message, fix }) => ({ cause: message, fix })),
    warnings: warnings.map(({ message, fix }) => ({ cause: message, fix })),
  };
  if (!report.ok) process.exitCode = 1;
  const { at, cause, resolved } = report.lastError ?? {};
  const isBroken = problems.some((problem) => problem instanceof Broken);
  const capture = isBroken ? styled('red', 'broken') : styled('green', report.paused ? 'paused' : 'working');
  const lines = [
    `Project      ${report.root}`,
    `Capture      ${capture} (${report.hosts.join(', ') || 'plugin'})`,
    `Last capture ${report.lastCapture ?? 'none yet'}`,
    `Last error   ${at ? `${at}: ${cause}` : 'none'}${resolved ? ' It has recovered since.' : ''}`,
    `Daily logs   ${count(report.items, 'item')} on ${count(report.days, 'day')}, ${report.logBytes} bytes`,
    `Long memory  ${report.longMemoryBytes} of ${report.longMemoryCap} bytes`,
    `Transcripts  ${count(report.skippedLines, 'line')} skipped`,
    `Curator      ${curator.summary}`,
    ...errors.map((problem) => `${styled('red', 'error:')} ${problemLine(problem)}`),
    ...warnings.map((problem) => `${styled('yellow', 'warning:')} ${problemLine(problem)}`),
  ];
  json ? printJson(report) : print(...lines);
}

function curatorStatus({ memory, settings }: Project): { summary: string; figures: object } {
  const { 'curator.enabled': enabled, 'curator.dailyCalls': dailyCalls } = settings;
  const state = readState(memory);
  const { callsToday, calls, costToday, cost, turnsSetAside, consolidatedOn = null } = state;
  const running = isRunning(state);
  const retry = running ? undefined : retryTime(state);
  const queue = readQueue(memory);
  const historyWaiting = queue.filter(({ isHistory }) => isHistory).length;
  const parts = [
    running ? 'running' : enabled ? 'on' : 'off',
    `${callsToday} of ${dailyCalls} calls today (cost ${dollars(costToday)}), ${calls} in all (${dollars(cost)})`,
    enabled && `${count(queue.length, 'turn')} waiting`,
    historyWaiting > 0 && `${historyWaiting} of history left`,
    turnsSetAside > 0 && `${count(turnsSetAside, 'turn')} set aside`,
    enabled && retry && `${count(state.failures, 'failure')} in a row, next try after ${stampOf(retry).time}`,
  ];
  const spent = { callsToday, dailyCalls, calls, costToday, cost };
  const progress = { turnsWaiting: queue.length, historyWaiting, consolidatedOn, turnsSetAside };
  const retryAt = retry ? new Date(retry).toISOString() : null;
  return { summary: parts.filter(Boolean).join('; '), figures: { enabled, running, ...spent, ...progress, retryAt } };
}

function* checkSetUp(project: Project): Generator<Problem> {
  const root = new Folder(project.root);
  const setups = (project.marker?.hosts ?? []).map(setupNamed);
  // With no host wired, the hooks are the plugin's.
  yield* (setups.length > 0 ? setups : [setupNamed('claude')]).flatMap((setup) => setup.obstacle(root.root) ?? []);
  if (setups.length > 0 && hooksAreOutdated(root))
    yield new Problem('The program that the hooks run is incomplete, or of another version than this command.', INIT);
  const options = { isLocal: readInstalled(project).isLocal, isVendored: holdsProgram(root) };
  for (const setup of setups) {
    yield* checkWiring(root, setup, wiringsOf(setup, options));
    yield* checkSessions(project, setup);
  }
}

function* checkWiring(root: Folder, setup: HostSetup, wirings: Wiring[]): Generator<Problem> {
  const edits = wirings.map((wiring) => ifPossible(() => settingsEdit(root, wiring, [])) ?? { path: wiring.path });
  if (!edits.some(({ before }) => before?.text.includes('/stop.cjs')))
    return yield new Broken(`${edits[0]?.path} has no Carryover hook to save turns, or is not valid JSON.`, INIT);
  for (const { path } of edits.filter(({ before, text }) => !before || before.text !== text))
    yield new Problem(`${path} lacks hooks, or has some for another version of Carryover or ${setup.title}.`, INIT);
  const started = tryHooks(root, setup);
  const fix = /"systemMessage":"(.*?)"}/.exec(started)?.[1] ?? 'Run `carryover init`, and check that `node -v` works.';
  if (!started.includes(SAMPLE)) yield new Broken(`${setup.title}'s hooks did not save a sample turn.`, fix);
}

function tryHooks(root: Folder, setup: HostSetup): string {
  const scratch = new Folder(realPath(mkdtempSync(join(tmpdir(), 'carryover-doctor-'))));
  const run = (hook: HookName, fields: object): string => {
    // Not the command in the settings, which whoever can commit can change.
    const args = ['-c', launchCommand(setup, hook, holdsProgram(root))];
    const input = JSON.stringify({ session_id: hook, cwd: scratch.root, ...fields });
    const env = { CLAUDE_PROJECT_DIR: root.root, CARRYOVER: undefined, [INERT_VARIABLE]: undefined };
    const shell = process.platform === 'win32' ? 'powershell' : '/bin/sh';
    return execaSync(shell, args, { cwd: root.root, env, input, timeout: 30_000, reject: false }).stdout ?? '';
  };
  try {
    scratch.writeState(`${MEMORY_FOLDER}/${LOCAL.marker}`, { root: scratch.root, author: '', hosts: [] });
    const lines = setup.sampleLines(SAMPLE).map((line) => ({ timestamp: new Date(), ...line }));
    scratch.write('turn.jsonl', formatJsonLines(lines));
    run('stop', { transcript_path: scratch.path('turn.jsonl'), last_assistant_message: 'It has its new name.' });
    return run('session-start', { hook_event_name: 'SessionStart' });
  } finally {
    rmSync(scratch.root, { recursive: true, force: true });
  }
}

/** A host can have many reasons not to run the hooks, and tells us none. */
function* checkSessions({ memory, root, worktree }: Project, { name, title, nextStep }: HostSetup): Generator<Problem> {
  const setUpAt = memory.stat(LOCAL.marker)?.mtimeMs ?? Infinity;
  const cursors = pastTranscripts(root, worktree)
    .filter((transcript) => transcript.host === name && modifiedAt(transcript.path) > setUpAt)
    .sort((a, b) => modifiedAt(b.path) - modifiedAt(a.path))
    .slice(0, SESSIONS_COMPARED)
    .filter(({ path }) => readCursor(memory, path) || listTurns(name, path).length > 0)
    .map(({ path }) => readCursor(memory, path));
  const missed = cursors.filter((cursor) => !cursor).length;
  const latest = `${title}'s latest ${count(cursors.length, 'session')} here`;
  if (missed > 0) {
    const fix = `${nextStep} Node 20.19 or later must be on its PATH. \`carryover import\` adds what was missed.`;
    yield new (cursors[0] ? Problem : Broken)(`No hook ran in ${missed} of ${latest}.`, fix);
  } else if (cursors.length > 1 && cursors.every((cursor) => cursor?.isOff)) {
    const fix = 'If that was not meant, unset the variable where you start it.';
    yield new Problem(`${latest} all ran with CARRYOVER=0, and were not recorded.`, fix);
  }
}
