// A throwaway project with a home folder of its own, for the demo, the benchmarks and the tests.
import { spawn, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { HookName } from '../lib/core/hosts/host.ts';
import { sleep } from '../lib/core/system/files.ts';
import { runInProcess } from './in-process.ts';
import { type Result, type RunOptions, SampleSession } from './sample-session.ts';

export const REPOSITORY = fileURLToPath(new URL('..', import.meta.url));
export const DIST = join(REPOSITORY, 'dist');

export type { Result, RunOptions };

export class Scratch {
  readonly base = realpathSync(mkdtempSync(join(tmpdir(), 'carryover-')));
  readonly home = join(this.base, 'home');
  readonly root: string;
  /** The time that runs in this process start at. By default it is now. */
  clock?: number;
  /** Nothing is inherited: no login, no key, no configuration. */
  readonly env: Record<string, string> = {
    PATH: join(this.base, 'bin'),
    HOME: this.home,
    TMPDIR: this.base,
    TZ: 'UTC',
    GIT_CONFIG_NOSYSTEM: '1',
  };

  constructor(name = 'shop', author = 'Tester') {
    this.root = join(this.base, name);
    mkdirSync(this.root, { recursive: true });
    mkdirSync(join(this.base, 'bin'));
    symlinkSync(process.execPath, join(this.base, 'bin/node'));
    for (const path of PROGRAM_PATHS) symlinkSync(path, join(this.base, 'bin', basename(path)));
    this.write(join(this.home, '.gitconfig'), gitConfig(author));
  }

  run(program: string, args: readonly string[], { cwd = '.', input = '', env }: RunOptions = {}): Result {
    const options = { cwd: this.path(cwd), input, env: { ...this.env, ...env }, maxBuffer: 1 << 30 };
    const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, encoding: 'utf8' });
    if (error && status === null) throw error;
    return { code: status, stdout, stderr };
  }

  /** Like `run`, without waiting. */
  start(
    program: string,
    args: readonly string[],
    { cwd = '.', input = '', env }: RunOptions = {},
  ): Promise<Result> & { kill(): void } {
    const child = spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        output[name] += text;
      });
    }
    child.stdin.on('error', () => undefined).end(input);
    const ended = new Promise<Result>((done) => child.on('close', (code) => done({ code, ...output })));
    return Object.assign(ended, { kill: () => void child.kill('SIGKILL') });
  }

  cli(args: readonly string[], options?: RunOptions): Result {
    return this.invoke('cli', args, options);
  }

  /** Runs the command or a hook in this process, unless it needs one of its own for Node's options or the terminal. */
  invoke(name: HookName | 'cli', args: readonly string[], options: RunOptions = {}): Result {
    const script = join(DIST, `${name}.cjs`);
    const env = { ...this.env, ...options.env };
    if (env.NODE_OPTIONS || args[0] === 'verify') return this.run(process.execPath, [script, ...args], options);
    const { cwd = '.', input = '' } = options;
    return runInProcess({ script, args, cwd: this.path(cwd), env, input, clock: this.clock });
  }

  /** The command's output. Throws if it fails. */
  carryover(...args: string[]): string {
    return succeeded(this.cli(args), `carryover ${args[0]}`);
  }

  git(...args: string[]): string {
    return succeeded(this.run('git', args), `git ${args[0]}`).trim();
  }

  /** Writes the files, commits everything, and returns the commit. */
  commit(message: string, files: Record<string, string> = {}): string {
    for (const [name, text] of Object.entries(files)) this.write(name, text);
    this.git('add', '-A');
    this.git('commit', '--allow-empty', '-qm', message);
    return this.git('rev-parse', 'HEAD');
  }

  hook(name: HookName, payload: object, options: RunOptions = {}): Result {
    return this.invoke(name, [], { ...options, input: JSON.stringify(payload) });
  }

  session(options: ConstructorParameters<typeof SampleSession>[1] = {}): SampleSession {
    return new SampleSession(this, options);
  }

  path(name: string): string {
    return resolve(this.root, name);
  }

  exists(name: string): boolean {
    return existsSync(this.path(name));
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** Every file under a folder, by path from it. */
  files(folder = '.'): string[] {
    const names = this.exists(folder) ? readdirSync(this.path(folder), { recursive: true, encoding: 'utf8' }) : [];
    return names.filter((name) => statSync(join(this.path(folder), name), { throwIfNoEntry: false })?.isFile()).sort();
  }

  /** A worker may still be writing, so it can take a few tries. */
  remove(tries = 25): void {
    try {
      rmSync(this.base, { recursive: true, force: true });
    } catch (error) {
      if (tries === 0) throw error;
      sleep(200);
      this.remove(tries - 1);
    }
  }
}

/** All that a scratch project can run besides Node, so that no agent installed on this machine is within reach. */
const PROGRAMS =
  'git git-upload-pack git-receive-pack sh bash env cat cp mv rm ls mkdir sed grep head tail sleep echo printf true false dirname basename uname ps tr wc touch chmod make'.split(
    ' ',
  );

const FOLDERS_ON_PATH = (process.env.PATH ?? '').split(delimiter);
const PROGRAM_PATHS = PROGRAMS.flatMap(
  (name) => FOLDERS_ON_PATH.map((folder) => resolve(folder, name)).find(existsSync) ?? [],
);

/** Without the housekeeping, for which git would start one more process after each commit, fetch and push. */
const gitConfig = (author: string): string => `[user]
name = ${author}
email = tester@example.com
[init]
defaultBranch = main
[maintenance]
auto = false
[receive]
autogc = false
`;

function succeeded({ code, stdout, stderr }: Result, what: string): string {
  if (code !== 0) throw new Error(`${what} exited with ${code}: ${stderr}${stdout}`);
  return stdout;
}
