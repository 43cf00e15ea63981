// The curator without a mod: through the person's own command, or a host's program where that reaches the session's login.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { differingSetting, loginOf } from '#hosts';
import { enqueue, type Project, type QueuedTurn, readQueue } from '#store';
import { Folder, INERT_VARIABLE } from '#system';
import { ifPossible, Problem } from '#text';
import { type Answer, INSTRUCTIONS, type ModelCall, ModelUnavailable, modelCall } from '../hosts/model-calls.ts';
import type { Outcome } from './apply.ts';
import { SYSTEM } from './prompts.ts';
import { beginCall, finishCall, inOrder } from './run.ts';

const OUTPUT_LIMIT = 1024 * 1024;
/** The wait for output that is still in a pipe, which a process that left the group may hold open. */
const GRACE_MS = 1000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const LOGIN_FIX =
  'They wait for a session on that login (in Claude Code, 2.1.287 or later), or for `curator.command`. To have a key billed that the session did not use, set `curator.useApiKey`.';

/** Calls for as long as a request is due. With `onCall` the person is watching, and nothing is held back. */
export async function curate(project: Project, onCall?: (call: Outcome) => void): Promise<void> {
  const { memory, marker } = project;
  const hostOf = ({ host }: Partial<QueuedTurn>): string => host ?? marker?.hosts[0] ?? 'claude';
  const checks = new Map(['claude', 'codex', 'gemini'].map((host) => [host, loginCheck(project, host)]));
  const obstacleOf = (turn: Partial<QueuedTurn>) => checks.get(hostOf(turn))?.(turn.login);
  // With no turn waiting, the page may still be due.
  const reached = [...inOrder(readQueue(memory)), {}].filter((turn) => !obstacleOf(turn));
  for (const host of new Set(reached.map(hostOf))) {
    const takes = (turn: QueuedTurn): boolean => hostOf(turn) === host && !obstacleOf(turn);
    // A turn or two that came during a call are not worth another.
    for (let calls = 0; ; calls++) {
      const call = beginCall(project, { pid: process.pid, takes, pace: onCall ? 'typed' : calls ? 'batch' : 'any' });
      if (!call) break;
      const finished = finishCall(project, call.id, askModel(project, host, call.text));
      if (onCall) onCall(await finished);
      else if (!(await finished.catch(() => false))) return;
    }
  }
  // Each is reported once, so that turns left by one login do not make the curator look broken under another.
  const unreached = readQueue(memory).filter((turn) => obstacleOf(turn) && (onCall || !turn.failures));
  if (!unreached[0]) return;
  const marked = unreached.map((turn) => ({ ...turn, failures: 1 }));
  memory.transact(() => enqueue(memory, marked));
  const cause = `The curator held turns back: ${obstacleOf(unreached[0])} would differ from their session's.`;
  project.health.report('curator', new Problem(cause, LOGIN_FIX));
  throw new Problem(cause, LOGIN_FIX);
}

/** Names the setting by which the host's program would go elsewhere than a session with some login did. */
function loginCheck({ root, settings }: Project, host: string) {
  if (settings['curator.command']) return undefined;
  const [program, assumed] = [loginOf(host, root), loginOf(host, root, {})];
  const keys = Object.entries(program).filter(([name]) => settings['curator.useApiKey'] && name.endsWith('_API_KEY'));
  return (login = assumed) => differingSetting({ ...Object.fromEntries(keys), ...login }, program);
}

async function askModel({ root, settings }: Project, host: string, prompt: string): Promise<Answer> {
  const { 'curator.command': program, 'curator.model': model, 'curator.useApiKey': useApiKey } = settings;
  const withheld = useApiKey ? [] : Object.keys(process.env).filter((name) => /_API_KEY$/i.test(name));
  const env = Object.fromEntries(withheld.map((name) => [name, undefined]));
  const own: ModelCall = { program, input: prompt, env, read: (reply) => ({ reply }) };
  // In an empty folder, the program finds none of the project's instructions, hooks or files.
  const scratch = new Folder(mkdtempSync(join(tmpdir(), 'carryover-curator-')));
  try {
    scratch.write(INSTRUCTIONS, SYSTEM);
    const call = program ? own : modelCall(host, { system: SYSTEM, prompt, model, root, scratch });
    return await runProgram(call, mkdtempSync(scratch.path('work-')), settings['curator.timeoutSeconds']);
  } finally {
    rmSync(scratch.root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Within a deadline and a limit on output, and leaving none of its processes behind. */
async function runProgram({ program, args, input, read, ...call }: ModelCall, cwd: string, seconds: number) {
  const name = args ? `\`${program}\`` : 'curator.command';
  const isWindows = process.platform === 'win32';
  const env = { ...call.env, [INERT_VARIABLE]: '1' };
  // A group of its own can be ended as a whole. On Windows, `detached` would open a console window instead.
  const options = { cwd, input, env, shell: !args, reject: false, windowsHide: true, detached: !isWindows };
  const child = execa(program, args, options);
  let stoppedBy: Problem | undefined;
  const stop = (problem?: Problem): void => {
    const { pid } = child;
    stoppedBy ??= problem;
    if (pid && !isWindows) ifPossible(() => process.kill(-pid, 'SIGKILL'));
    else if (pid && problem) execaSync('taskkill', ['/pid', `${pid}`, '/t', '/f'], { reject: false });
    setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe?.destroy()), GRACE_MS).unref();
  };
  const late = new Problem(`${name} gave no answer within ${seconds} s.`, 'Raise `curator.timeoutSeconds`.');
  const deadline = setTimeout(stop, seconds * 1000, late);
  const interrupt = (): void => stop(new ModelUnavailable('The run was interrupted.', 'Run `carryover curate` again.'));
  let printed = 0;
  const measure = ({ length }: Buffer): void => {
    printed += length;
    if (printed > OUTPUT_LIMIT) stop(new Problem(`${name} printed over 1 MB.`, 'Have it print only the reply.'));
  };
  for (const pipe of [child.stdout, child.stderr]) pipe?.on('data', measure);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  child.on('exit', () => stop());
  const { stdout = '', stderr = '', exitCode, code } = await child;
  clearTimeout(deadline);
  for (const signal of SIGNALS) process.off(signal, interrupt);

  if (stoppedBy) throw stoppedBy;
  const fix = `Check that ${name} is up to date, on the PATH and logged in. To do without a model: \`carryover config curator.enabled false\`.`;
  if (!child.pid) throw new ModelUnavailable(`${name} is not installed, or could not be started (${code}).`, fix);
  const answer = read(stdout);
  // Some programs print a notice about the quota in place of an answer, and exit 0.
  if (exitCode === 0 && answer.reply.includes('{')) return answer;
  const said = (exitCode === 0 ? answer.reply : stderr || stdout).trim() || 'nothing';
  throw new Problem(`${name} exited with code ${exitCode}, and said: ${said}`, fix);
}
