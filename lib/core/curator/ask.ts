// The curator without a mod: through the person's own command, or a host's program where that reaches the session's login.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_HOST } from '../hosts/index.ts';
import type { Answer, ModelCall } from '../hosts/model-call.ts';
import { differenceOf, loginOf } from '../hosts/routing.ts';
import { setupNamed } from '../hosts/setups.ts';
import { reportProblem } from '../store/health.ts';
import type { Project } from '../store/project.ts';
import { enqueue, type Login, type QueuedTurn, readQueue } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { transact } from '../store/transaction.ts';
import { count } from '../text/cut.ts';
import { Problem } from '../text/problem.ts';
import type { Outcome } from './apply.ts';
import { runChild } from './child.ts';
import { SYSTEM } from './prompts.ts';
import { beginCall, finishCall, inOrder } from './run.ts';

/** Calls for as long as a request is due. With `onCall` the person is watching, and nothing is held back. */
export async function curate(project: Project, settings: Settings, onCall?: (call: Outcome) => void): Promise<void> {
  const { memory, marker } = project;
  const hostOf = ({ host }: Partial<QueuedTurn>): string => host ?? marker?.hosts[0] ?? DEFAULT_HOST.name;
  const obstacles = new Map<string, string | undefined>();
  const obstacleOf = (turn: Partial<QueuedTurn>): string | undefined => {
    const key = JSON.stringify([hostOf(turn), turn.login]);
    if (!obstacles.has(key)) obstacles.set(key, otherSetting(project, settings, hostOf(turn), turn.login));
    return obstacles.get(key);
  };
  // With no turn waiting, the page may still be due.
  const reached = [...inOrder(readQueue(memory)), {}].filter((turn) => !obstacleOf(turn));
  for (const host of new Set(reached.map(hostOf))) {
    const takes = (turn: QueuedTurn): boolean => hostOf(turn) === host && !obstacleOf(turn);
    // A turn or two that came during a call are not worth another.
    for (let calls = 0; ; calls++) {
      const call = beginCall(project, { pid: process.pid, takes, pace: onCall ? 'typed' : calls ? 'batch' : 'any' });
      if (!call) break;
      const finished = finishCall(project, call.id, askModel(project, settings, host, call.text));
      if (onCall) onCall(await finished);
      // A failure has been recorded.
      else if (!(await finished.catch(() => false))) return;
    }
  }
  // Each is reported once, so that turns left by one login do not make the curator look broken under another.
  const unreached = readQueue(memory).filter((turn) => obstacleOf(turn) && (onCall || !turn.failures));
  if (!unreached[0]) return;
  const marked = unreached.map((turn) => ({ ...turn, failures: 1 }));
  transact(memory, () => enqueue(memory, marked));
  const problem = otherLogin(unreached.length, obstacleOf(unreached[0]) ?? '');
  reportProblem(project, 'curator', problem);
  throw problem;
}

/** The setting by which the host's program would go elsewhere than a session with this login did. */
function otherSetting({ root }: Project, settings: Settings, host: string, login?: Login): string | undefined {
  if (settings['curator.command']) return undefined;
  const [session, program] = [login ?? loginOf(host, root, {}), loginOf(host, root)];
  const keys = Object.entries(program).filter(([name]) => settings['curator.useApiKey'] && name.endsWith('_API_KEY'));
  return differenceOf({ ...Object.fromEntries(keys), ...session }, program);
}

function otherLogin(turns: number, setting: string): Problem {
  const consent = setting.endsWith('_API_KEY')
    ? ' To have a key billed that the session did not use, set `curator.useApiKey`.'
    : '';
  return new Problem(
    `The curator did not send ${count(turns, 'turn')}: ${setting} would differ from their session's.`,
    `They wait for a session on that login (in Claude Code, 2.1.287 or later), or for \`curator.command\`.${consent}`,
  );
}

function commandCall(command: string, input: string, useApiKey: boolean): ModelCall {
  const withheld = useApiKey ? [] : Object.keys(process.env).filter((name) => /_API_KEY$/i.test(name));
  const environment = Object.fromEntries(withheld.map((name) => [name, undefined]));
  return { program: command, input, environment, readOutput: (stdout) => ({ reply: stdout }) };
}

async function askModel({ root }: Project, settings: Settings, host: string, prompt: string): Promise<Answer> {
  const { 'curator.command': command, 'curator.model': model, 'curator.useApiKey': useApiKey } = settings;
  // In an empty folder, the program finds none of the project's instructions, hooks or files.
  const scratch = mkdtempSync(join(tmpdir(), 'carryover-curator-'));
  try {
    const request = { system: SYSTEM, prompt, model, root, scratch };
    const call = command ? commandCall(command, prompt, useApiKey) : setupNamed(host).modelCall(request);
    return await runChild(call, scratch, settings['curator.timeoutSeconds']);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
