// One question to a model: through the person's own command, or the login of a host that the project is wired for.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HostSetup } from '../hosts/host.ts';
import { DEFAULT_HOST } from '../hosts/index.ts';
import type { ModelCall, ModelRequest } from '../hosts/model-call.ts';
import { otherRouting } from '../hosts/routing.ts';
import { SETUPS, setupNamed } from '../hosts/setups.ts';
import type { Redactor } from '../redact/redact.ts';
import { INERT_VARIABLE } from '../store/program.ts';
import type { Project } from '../store/project.ts';
import { readQueue } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { cut, oneLine } from '../text/cut.ts';
import { asProblem, Problem } from '../text/problem.ts';
import { type Finished, runChild } from './child.ts';
import { SYSTEM } from './prompts.ts';
import { replySchemaFor } from './reply.ts';
import type { Request } from './request.ts';

/** No request would have fared better, so the turns are not to blame. */
export class ModelUnavailable extends Problem {}

const SIGNS_OF_OUTAGE =
  /\blog(?:ged)?[ -]?(?:in|out)\b|unauthori[sz]ed|authenticat|api key|quota|(?:usage|rate|session|weekly|your).limit|limit reached|credit|overloaded|not found|not recognized|connect|\b(?:40[13]|429|5\d\d)\b/i;
const LONGEST_NOTICE = 600;
const WAY_OUT =
  'Turns are still saved, and wait; until then long memory gets no habits or lessons, only what is said outright. To do without a model: `carryover config curator.enabled false`.';
const KEY_FIX =
  'The API key in your environment was withheld: to have it billed, run `carryover config curator.useApiKey true`. Otherwise:';
const UNKNOWN_FLAG = /(?:unknown|unexpected|unrecognized) (?:option|argument|flag)/i;

/** Of the wired hosts, the one that the latest turn came from. A plugin wires none. */
function hostFor({ marker, memory }: Project, { asked }: Request): HostSetup {
  const wired = SETUPS.filter(({ host }) => !marker?.hosts.length || marker.hosts.includes(host.name));
  const turns = readQueue(memory).filter((queued) => asked.turns.some(({ turn }) => turn === queued.turn));
  const preferred = [...turns.map(({ host }) => host).reverse(), ...(marker?.hosts ?? [])];
  return (
    preferred.flatMap((name) => wired.filter(({ host }) => host.name === name))[0] ?? setupNamed(DEFAULT_HOST.name)
  );
}

function hostCall(project: Project, request: Request, question: ModelRequest): ModelCall {
  const setup = hostFor(project, request);
  const setting = otherRouting(setup.host.name, project.root);
  if (!setting) return setup.modelCall(question);
  throw new ModelUnavailable(
    `This project's settings route ${setup.title} by ${setting}, and the curator's call would go elsewhere, so none was made.`,
    `Give it the same value in your own settings, or set \`carryover config curator.command\`. ${WAY_OUT}`,
  );
}

function commandCall(command: string, prompt: string, useApiKey: boolean): ModelCall {
  const withheld = useApiKey ? [] : Object.keys(process.env).filter((name) => /_API_KEY$/i.test(name));
  const environment = Object.fromEntries(withheld.map((name) => [name, undefined]));
  return { program: command, args: [], input: prompt, environment, readOutput: (stdout) => ({ reply: stdout }) };
}

export interface Question {
  project: Project;
  settings: Settings;
  request: Request;
  redact: Redactor;
}

export async function askModel({
  project,
  settings,
  request,
  redact,
}: Question): Promise<{ reply: unknown; cost?: number }> {
  const { 'curator.command': command, 'curator.model': model, 'curator.useApiKey': useApiKey } = settings;
  const seconds = settings['curator.timeoutSeconds'];
  // In an empty folder, the program finds none of the project's instructions, hooks or files.
  const scratch = mkdtempSync(join(tmpdir(), 'carryover-curator-'));
  try {
    const call = command
      ? commandCall(command, request.text, useApiKey)
      : hostCall(project, request, {
          system: SYSTEM,
          prompt: request.text,
          replySchema: replySchemaFor(request.asked.kind),
          model,
          useApiKey,
          scratch,
        });
    const environment = { ...call.environment, [INERT_VARIABLE]: '1' };
    const launch = {
      ...call,
      environment,
      isShell: command !== '',
      cwd: call.cwd ?? scratch,
      timeoutMs: seconds * 1000,
    };
    const finished = await runChild(launch).finally(call.cleanUp);
    const name = command ? 'curator.command' : `\`${call.program}\``;
    assertRanToItsEnd(finished, name, seconds);
    try {
      return readAnswer(call, finished, name);
    } catch (error) {
      const { message, fix } = asProblem(error);
      const cause = cut(oneLine(redact(message)), 300);
      if (!command && UNKNOWN_FLAG.test(message)) {
        throw new ModelUnavailable(cause, `${name} is too old for the curator's flags: upgrade it. ${WAY_OUT}`);
      }
      if (!SIGNS_OF_OUTAGE.test(message)) throw new Problem(cause, `${fix} ${WAY_OUT}`);
      const hasWithheldKey = Object.entries(call.environment).some(([key, value]) => !value && process.env[key]);
      throw new ModelUnavailable(cause, `${hasWithheldKey ? `${KEY_FIX} ` : ''}${fix} ${WAY_OUT}`);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function assertRanToItsEnd({ errorCode, stoppedFor }: Finished, name: string, seconds: number): void {
  if (errorCode) {
    const cause = `${name} ${errorCode === 'ENOENT' ? 'is not installed, or not on the PATH' : `could not be started (${errorCode})`}.`;
    throw new ModelUnavailable(
      cause,
      `Install it, or name another program with \`carryover config curator.command\`. ${WAY_OUT}`,
    );
  }
  if (stoppedFor === 'signal')
    throw new ModelUnavailable('The run was interrupted.', 'Run `carryover curate` to try again.');
  if (stoppedFor === 'size')
    throw new Problem(`${name} printed over 1 MB, and was stopped.`, `Have it print only the reply. ${WAY_OUT}`);
  if (stoppedFor === 'deadline') {
    const fix = `If the model is slow, raise \`carryover config curator.timeoutSeconds\`. ${WAY_OUT}`;
    throw new Problem(`${name} gave no answer within ${seconds} s, and was stopped.`, fix);
  }
}

function readAnswer(
  call: ModelCall,
  { stdout, stderr, exitCode }: Finished,
  name: string,
): ReturnType<ModelCall['readOutput']> {
  const fix = `Check that ${name} answers when you run it yourself, and that you are logged in and within your quota.`;
  const answer = stdout.trim() ? call.readOutput(stdout) : { reply: '' };
  if (exitCode !== 0) {
    const ending = exitCode === undefined ? 'was killed' : `exited with code ${exitCode}`;
    throw new Problem(`${name} ${ending}: ${stderr.trim() || stdout.trim() || 'it printed nothing.'}`, fix);
  }
  // Some programs print a notice about the quota in place of an answer, and exit 0.
  const notice = typeof answer.reply === 'string' && answer.reply.length < LONGEST_NOTICE ? answer.reply : '';
  if (SIGNS_OF_OUTAGE.test(notice) && !/"(?:facts|page|operations)"/.test(notice))
    throw new Problem(`${name} answered: ${notice}`, fix);
  return answer;
}
