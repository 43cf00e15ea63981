// Whether each host's settings run our hooks, whether those work and did run, and how the memory and the curator stand.
import { accessSync, constants, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { type HookEntry, type HostSetup, listTurns, pastTranscripts, type Wiring } from '#hosts';
import { allCursors, type Project, readCursor, readQueue } from '#store';
import { DAYS, dayFile, Folder, LOCAL, LOCAL_FOLDER, LONG_MEMORY, MEMORY_FOLDER, PROGRAM_FOLDER } from '#system';
import { byTime, count, formatJsonLines, listSome, stampOf, uniqueBy } from '#text';
import { dollars, isRunning, readState, retryTime } from '../../core/curator/state.ts';
import { HooksOff, setupNamed } from '../../core/hosts/setups.ts';
import { modifiedAt, realPath, statOf } from '../../core/system/files.ts';
import { INERT_VARIABLE, installedProgram } from '../../core/system/program.ts';
import { asProblem, ifPossible, Problem, problemLine } from '../../core/text/problem.ts';
import { missingDriver } from '../../features/sync/track.ts';
import { readInstalled } from '../install/installed.ts';
import { holdsProgram, outdatedIn, readProgram } from '../install/program-files.ts';
import { hasEntry, hookedEvents, treeOf, withWiring } from '../install/settings-file.ts';
import { type JsonFlag, print, printJson, styled } from './shared.ts';

const COLOURS = { error: 'red', warning: 'yellow', note: 'dim' } as const;
const INIT = 'Run `carryover init`.';
const SESSIONS_COMPARED = 10;
const [PROMPT, REPLY] = ['Rename the sample helper', 'The sample helper has its new name.'];

/** It stops capture, which a plain problem may not. */
class Broken extends Problem {}
class NoCurator extends Problem {}
/** What the host's version rules out. */
class Limit extends Problem {}

const levelOf = (problem: Problem): keyof typeof COLOURS =>
  problem instanceof Broken || problem instanceof NoCurator ? 'error' : problem instanceof Limit ? 'note' : 'warning';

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
  const kinds: Record<string, typeof Problem> = { capture: Broken, transcript: Broken };
  if (settings['curator.enabled']) kinds.curator = NoCurator;
  const current = health.filter(({ area, resolved, shown }) => !resolved && !(shown && /restored|input/.test(area)));
  problems.push(...current.map(({ area, cause, fix }) => new (kinds[area] ?? Problem)(cause, fix)));
  const distinct = uniqueBy(problems, ({ message }) => message);
  const listed = (level: string): object[] =>
    distinct.flatMap((problem) => (levelOf(problem) === level ? { cause: problem.message, fix: problem.fix } : []));
  const curator = curatorStatus(project);
  const report = {
    ok: listed('error').length === 0,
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
    ...distinct.map((it) => `${styled(COLOURS[levelOf(it)], `${levelOf(it)}:`)} ${problemLine(it)}`),
  ];
  json ? printJson({ ...report, errors: listed('error'), warnings: listed('warning') }) : print(...lines);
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
  const isVendored = holdsProgram(root);
  const setups = (project.marker?.hosts ?? []).map(setupNamed);
  // With no host wired, the hooks are the plugin's.
  for (const { obstacles } of setups.length > 0 ? setups : [setupNamed('claude')])
    yield* obstacles(root.root).map((it) => (it instanceof HooksOff ? new Broken(it.message, it.fix) : it));
  if (setups.length === 0) return;
  const folder = isVendored ? root.path(PROGRAM_FOLDER) : installedProgram();
  const outdated = outdatedIn(folder, readProgram()).filter((name) => !(isVendored && name.endsWith('.cjs')));
  const missing = outdated.filter((name) => !statOf(join(folder, name)));
  if (missing.length > 0) yield new Broken(`${folder} lacks ${listSome(missing, 3)}.`, INIT);
  else if (outdated.length > 0) yield new Problem('The hooks here are of another version than this command.', INIT);
  for (const setup of setups) {
    yield* checkWiring(root, setup, setup.wiring({ isLocal: readInstalled(project).isLocal, isVendored }));
    yield* checkSessions(project, setup);
  }
}

function* checkWiring(root: Folder, setup: HostSetup, wirings: Wiring[]): Generator<Problem> {
  const files = wirings.map((wiring) => {
    const text = ifPossible(() => root.read(wiring.path)?.text.trim()) || '{}';
    const isValid = ifPossible(() => treeOf(text, !!wiring.allowsComments));
    const main = wiring.entries.filter(({ hook }) => hook === 'stop' || hook === 'session-start');
    return { ...wiring, text, main, isWired: isValid && main.every(({ event }) => hookedEvents(text).includes(event)) };
  });
  const Kind = files.some(({ isWired }) => isWired) ? Problem : Broken;
  for (const { path, text, isWired, shortfall, ...wanted } of files) {
    if (!isWired) yield new Kind(`${path} has no Carryover hook to save turns, or is not valid JSON.`, INIT);
    else if (ifPossible(() => withWiring(text, wanted, [])) !== text)
      yield new Problem(`${path} has hooks for another version of Carryover or ${setup.title}.`, INIT);
    if (shortfall) yield new Limit(shortfall.message, shortfall.fix);
  }
  // Only commands that we would write are run: whoever can commit can put others in the settings.
  const trusted = files.find(({ text, main, isWired }) => isWired && main.every((entry) => hasEntry(text, entry)));
  const started = trusted ? tryHooks(root.root, setup, trusted.main) : PROMPT;
  const fix = /"systemMessage":"(.*?)"}/.exec(started)?.[1] ?? 'Run `carryover init`, and check that `node -v` works.';
  if (!started.includes(PROMPT)) yield new Broken(`${setup.title}'s hooks did not save a sample turn.`, fix);
}

/** Runs the registered commands on one turn in a scratch folder, and returns what the next start prints. */
function tryHooks(root: string, setup: HostSetup, entries: readonly HookEntry[]): string {
  const scratch = new Folder(realPath(mkdtempSync(join(tmpdir(), 'carryover-doctor-'))));
  const run = (name: string, fields: object): string => {
    const { event, command = '' } = entries.find(({ hook }) => hook === name) ?? {};
    const input = JSON.stringify({ hook_event_name: event, session_id: name, cwd: scratch.root, ...fields });
    const env = { CLAUDE_PROJECT_DIR: root, CARRYOVER: undefined, [INERT_VARIABLE]: undefined };
    const shell = process.platform === 'win32' ? 'powershell' : '/bin/sh';
    return execaSync(shell, ['-c', command], { cwd: root, env, input, timeout: 30_000, reject: false }).stdout ?? '';
  };
  try {
    scratch.writeState(`${MEMORY_FOLDER}/${LOCAL.marker}`, { root: scratch.root, author: '', hosts: [] });
    const lines = setup.sampleTurn(PROMPT, REPLY, new Date().toISOString());
    scratch.write('turn.jsonl', formatJsonLines(lines));
    run('stop', { transcript_path: scratch.path('turn.jsonl') });
    return run('session-start', { source: 'startup' });
  } finally {
    rmSync(scratch.root, { recursive: true, force: true });
  }
}

/** A host can have many reasons not to run the hooks, and tells us none. */
function* checkSessions({ memory, root, worktree }: Project, { host, title, nextStep }: HostSetup): Generator<Problem> {
  const setUpAt = memory.stat(LOCAL.marker)?.mtimeMs ?? Infinity;
  const cursors = pastTranscripts(root, worktree)
    .filter((transcript) => transcript.host === host.name && modifiedAt(transcript.path) > setUpAt)
    .sort((a, b) => modifiedAt(b.path) - modifiedAt(a.path))
    .slice(0, SESSIONS_COMPARED)
    .filter(({ path }) => readCursor(memory, path) || listTurns(host.name, path).length > 0)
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
