// Whether each host's settings run our hooks, whether those work, and whether they ran in its latest sessions.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { listTurns } from '../../core/capture/kept-out.ts';
import type { HookEntry, HostSetup, Wiring } from '../../core/hosts/host.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { HooksOff } from '../../core/hosts/launch.ts';
import { SETUPS, setupNamed } from '../../core/hosts/setups.ts';
import { readCursor } from '../../core/store/cursors.ts';
import { Folder } from '../../core/store/folder.ts';
import { LOCAL, MEMORY_FOLDER, PROGRAM_FOLDER } from '../../core/store/layout.ts';
import { INERT_VARIABLE, installedProgram } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import { ifPossible, realPath, statOf } from '../../core/store/system.ts';
import { count, listSome } from '../../core/text/cut.ts';
import { readInstalled } from './installed.ts';
import { treeOf } from './json-edit.ts';
import { holdsProgram, outdatedIn, readProgram } from './program-files.ts';
import { hasEntry, hookedEvents } from './settings-file.ts';

const INIT = 'Run `carryover init`.';
const SESSIONS_COMPARED = 10;
const [PROMPT, REPLY] = ['Rename the sample helper', 'The sample helper has its new name.'];

/** An `error` stops capture, a `warning` may not, and a `note` is what the host's version rules out. */
export interface Finding {
  level: 'error' | 'warning' | 'note';
  cause: string;
  fix: string;
}

export const finding = (level: Finding['level'], { message, fix }: { message: string; fix: string }): Finding => ({
  level,
  cause: message,
  fix,
});

export function* checkSetUp(project: Project): Generator<Finding> {
  const root = new Folder(project.root);
  const isVendored = holdsProgram(root);
  const setups = SETUPS.filter(({ host }) => project.marker?.hosts.includes(host.name));
  // With no host wired, the hooks are the plugin's.
  for (const { obstacles } of setups.length > 0 ? setups : [setupNamed(DEFAULT_HOST.name)])
    for (const problem of obstacles?.(root.root) ?? [])
      yield finding(problem instanceof HooksOff ? 'error' : 'warning', problem);
  if (setups.length === 0) return;
  const folder = isVendored ? root.path(PROGRAM_FOLDER) : installedProgram();
  const outdated = outdatedIn(folder, readProgram()).filter((name) => !(isVendored && name.endsWith('.cjs')));
  const missing = outdated.filter((name) => !statOf(join(folder, name)));
  if (missing.length > 0) yield { level: 'error', cause: `${folder} lacks ${listSome(missing, 3)}.`, fix: INIT };
  else if (outdated.length > 0)
    yield { level: 'warning', cause: 'The hooks here are of another version than this command.', fix: INIT };
  for (const setup of setups) {
    const wirings = setup.wiring({ isLocal: readInstalled(project).isLocal, isVendored });
    yield* checkWiring(root, setup, wirings);
    yield* checkSessions(project, setup);
  }
}

function* checkWiring(root: Folder, setup: HostSetup, wirings: Wiring[]): Generator<Finding> {
  const files = wirings.map((wiring) => {
    const text = ifPossible(() => root.read(wiring.path)?.text.trim() || '{}') ?? '';
    const hooked = ifPossible(() => treeOf(text, !!wiring.allowsComments) && hookedEvents(text));
    const main = wiring.entries.filter(({ hook }) => hook === 'stop' || hook === 'session-start');
    const present = hooked ? wiring.entries.filter((entry) => hasEntry(text, entry)) : [];
    return { ...wiring, hooked, main, present, isWired: main.every(({ event }) => hooked?.includes(event)) };
  });
  const level = files.some(({ isWired }) => isWired) ? 'warning' : 'error';
  for (const { path, entries, shortfall, hooked, present, isWired } of files) {
    const isCurrent =
      present.length === entries.length && hooked?.every((name) => entries.some(({ event }) => event === name));
    if (!hooked) yield { level, cause: `${path} is not valid JSON.`, fix: 'Correct the file.' };
    else if (!isWired)
      yield { level, cause: `${path} has no Carryover hook to save turns and hand them back.`, fix: INIT };
    else if (!isCurrent)
      yield {
        level,
        cause: `${path} has our hooks as registered for another version of Carryover or ${setup.title}.`,
        fix: INIT,
      };
    if (shortfall) yield finding('note', shortfall);
  }
  // Only commands that we would write are run: whoever can commit can put others in the settings.
  const trusted = files.find(({ main, present }) => main.every((entry) => present.includes(entry)));
  const started = trusted ? tryHooks(root.root, setup, trusted.main) : PROMPT;
  const fix = /"systemMessage":"(.*?)"}/.exec(started)?.[1] ?? 'Run `carryover init`, and check that `node -v` works.';
  if (!started.includes(PROMPT))
    yield { level: 'error', cause: `${setup.title}'s hooks did not save a sample turn and hand it back.`, fix };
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
    scratch.write('turn.jsonl', lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    run('stop', { transcript_path: scratch.path('turn.jsonl') });
    return run('session-start', { source: 'startup' });
  } finally {
    rmSync(scratch.root, { recursive: true, force: true });
  }
}

/** A host can have many reasons not to run the hooks, and tells us none. */
function* checkSessions({ memory, root, worktree }: Project, setup: HostSetup): Generator<Finding> {
  const { host, title, nextStep, pastTranscripts } = setup;
  const setUpAt = memory.stat(LOCAL.marker)?.mtimeMs ?? Infinity;
  const cursors = pastTranscripts([root, worktree])
    .map((path) => ({ path, changedAt: statOf(path)?.mtimeMs ?? 0 }))
    .filter(({ changedAt }) => changedAt > setUpAt)
    .sort((a, b) => b.changedAt - a.changedAt)
    .slice(0, SESSIONS_COMPARED)
    .filter(({ path }) => readCursor(memory, path) || listTurns(host.name, path).length > 0)
    .map(({ path }) => readCursor(memory, path));
  const missed = cursors.filter((cursor) => !cursor).length;
  const latest = `${title}'s latest ${count(cursors.length, 'session')} here`;
  if (missed > 0) {
    const fix = `${nextStep} Node 20.19 or later must be on its PATH. \`carryover import\` adds what was missed.`;
    yield { level: cursors[0] ? 'warning' : 'error', cause: `No hook ran in ${missed} of ${latest}.`, fix };
  } else if (cursors.length > 1 && cursors.every((cursor) => cursor?.isOff)) {
    const fix = 'If that was not meant, unset the variable where you start it.';
    yield { level: 'warning', cause: `${latest} all ran with CARRYOVER=0, and were not recorded.`, fix };
  }
}
