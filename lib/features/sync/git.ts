// Git's plumbing only: nothing here reads or writes an index, a working file or HEAD, and no hook runs.
import { execa } from 'execa';
import { cut, oneLine } from '../../core/text/cut.ts';
import { errorCode, Problem } from '../../core/text/problem.ts';

export const GIT_TIMEOUT_MS = 300_000;
export const OUTPUT_LIMIT = 512 * 1024 * 1024;

const OPTIONS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  // A reflog would keep what was forgotten within reach.
  'core.logAllRefUpdates=false',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((option) => ['-c', option]);

/** Messages in English, since one is recognised; and the project's repository, even when called from a git hook. */
const ENVIRONMENT = { LC_ALL: 'C', GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

export interface Answer {
  isOk: boolean;
  output: Buffer;
  /** Git's own words, on one line. */
  complaint: string;
}

export class Git {
  private readonly root: string;
  private readonly mayPrompt: boolean;

  constructor(root: string, { mayPrompt = false } = {}) {
    this.root = root;
    this.mayPrompt = mayPrompt;
  }

  async attempt(args: readonly string[], input = ''): Promise<Answer> {
    const result = await execa('git', [...OPTIONS, ...args], {
      cwd: this.root,
      input,
      env: { ...ENVIRONMENT, ...(this.mayPrompt ? {} : NO_PROMPTS) },
      encoding: 'buffer',
      stripFinalNewline: false,
      maxBuffer: OUTPUT_LIMIT,
      timeout: GIT_TIMEOUT_MS,
      reject: false,
      windowsHide: true,
    });
    if (errorCode(result) === 'ENOENT') throw new Problem('git was not found.', 'Install it, or put it on the PATH.');
    const said = result.timedOut ? 'it did not answer in time' : Buffer.from(result.stderr ?? []).toString();
    return { isOk: !result.failed, output: Buffer.from(result.stdout ?? []), complaint: gistOf(said) };
  }

  /** Undefined for a no, such as a ref that does not exist. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { isOk, output } = await this.attempt(args);
    return isOk ? output.toString().trim() : undefined;
  }

  async run(args: readonly string[], input?: string): Promise<Buffer> {
    const { isOk, output, complaint } = await this.attempt(args, input);
    if (isOk) return output;
    throw new Problem(`git ${args[0]} failed: ${complaint}`, 'Put that right and try again; the memory is unharmed.');
  }

  commitAt(ref: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--verify', '--quiet', `${ref}^{commit}`);
  }

  async setRef(ref: string, commit: string): Promise<void> {
    await this.run(['update-ref', '--no-deref', ref, commit]);
  }
}

/** An address may hold a password or, over HTTP, a token in the user's place. */
export const withoutLogin = (text: string): string =>
  text.replace(/(?<=https?:\/\/)[^\s/]*@|(?<=:\/\/)[^\s/:]*:[^\s/]*@/gi, '');

const gistOf = (said: string): string =>
  cut(oneLine(withoutLogin(said).replace(/^(?:hint:.*|To .*|fatal: |error: )/gm, '')), 300);
