// Runs the model's program within a deadline and a limit on output, and leaves none of its processes behind.
import { execa, execaSync } from 'execa';
import { type Answer, type ModelCall, ModelUnavailable } from '../hosts/model-call.ts';
import { INERT_VARIABLE } from '../store/program.ts';
import { ifPossible } from '../store/system.ts';
import { Problem } from '../text/problem.ts';

const OUTPUT_LIMIT = 1024 * 1024;
/** The wait for output that is still in a pipe, which a process that left the group may hold open. */
const GRACE_MS = 1000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export async function runChild(call: ModelCall, scratch: string, seconds: number): Promise<Answer> {
  const { program, args, input, cwd = scratch } = call;
  const name = args ? `\`${program}\`` : 'curator.command';
  const isWindows = process.platform === 'win32';
  const env = { ...call.environment, [INERT_VARIABLE]: '1' };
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
  const late = new Problem(
    `${name} gave no answer within ${seconds} s.`,
    'If it is slow, raise `curator.timeoutSeconds`.',
  );
  const deadline = setTimeout(stop, seconds * 1000, late);
  const interrupt = (): void => stop(new ModelUnavailable('The run was interrupted.', 'Run `carryover curate` again.'));
  let printed = 0;
  const measure = ({ length }: Buffer): void => {
    printed += length;
    if (printed > OUTPUT_LIMIT && !stoppedBy)
      stop(new Problem(`${name} printed over 1 MB.`, 'Have it print only the reply.'));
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
  const answer = call.readOutput(stdout);
  // Some programs print a notice about the quota in place of an answer, and exit 0.
  if (exitCode === 0 && answer.reply.includes('{')) return answer;
  const said = (exitCode === 0 ? answer.reply : stderr || stdout).trim() || 'nothing';
  throw new Problem(`${name} exited with code ${exitCode}, and said: ${said}`, fix);
}
