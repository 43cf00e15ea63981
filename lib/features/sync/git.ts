// Memory as commits, by git's plumbing: nothing here touches an index, a working file or HEAD, and no hook runs.
import { execaSync } from 'execa';
import { assertKnownFormat } from '#format';
import { decode, FILE_LIMIT } from '#system';
import { cut, errorCode, oneLine, Problem } from '#text';
import { type Files, kindOf } from './merge.ts';

export const GIT_TIMEOUT_MS = 300_000;
/** A reflog would keep what was forgotten within reach. */
const OPTIONS = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.logAllRefUpdates=false'];
/** Messages in English, since one is recognised; and the project's repository, even when called from a git hook. */
const ENVIRONMENT = { LC_ALL: 'C', GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
const SILENT = { GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' };
const GIT_CHATTER = /^(?:hint:.*|To .*|fatal: |error: )/gm;

/** An address may hold a password or, over HTTP, a token in the user's place. */
export const withoutLogin = (text: string): string =>
  text.replace(/(?<=https?:\/\/)[^\s/]*@|(?<=:\/\/)[^\s/:]*:[^\s/]*@/gi, '');

export type Version = { commit?: string; objects: Map<string, string> };

export class Git {
  constructor(
    private readonly cwd: string,
    private readonly mayPrompt = false,
  ) {}

  attempt(args: readonly string[], input = ''): { output: Buffer; complaint?: string } {
    const env = { ...ENVIRONMENT, ...(this.mayPrompt ? {} : SILENT) };
    const options = { cwd: this.cwd, env, input, timeout: GIT_TIMEOUT_MS, maxBuffer: 2 ** 30, reject: false };
    const result = execaSync('git', [...OPTIONS, ...args], { ...options, encoding: 'buffer' });
    if (errorCode(result) === 'ENOENT') throw new Problem('git was not found.', 'Install it, or put it on the PATH.');
    const said = withoutLogin(`${Buffer.from(result.stderr ?? [])}`).replace(GIT_CHATTER, '');
    const complaint = result.failed ? cut(oneLine(said), 300) || 'it did not answer' : undefined;
    return { output: Buffer.from(result.stdout ?? []), complaint };
  }

  /** Undefined for a no, such as a ref that does not exist. */
  ask(...args: string[]): string | undefined {
    const { output, complaint } = this.attempt(args);
    return complaint ? undefined : output.toString();
  }

  run(args: readonly string[], input?: string): Buffer {
    const { output, complaint } = this.attempt(args, input);
    if (!complaint) return output;
    throw new Problem(`git ${args[0]} failed: ${complaint}`, 'Put that right and try again; the memory is unharmed.');
  }

  /** Unknown paths, links and files that are too large are left out. */
  version(commit?: string): Version {
    const listing = commit ? this.run(['ls-tree', '-r', '-l', '-z', '--full-tree', commit]).toString() : '';
    const files = [...listing.matchAll(/(?<=^|\0)100\d+ blob (\w+) +(\d+)\t([^\0]*)/g)];
    const known = files.filter(([, , size, name = '']) => kindOf(name) && Number(size) <= FILE_LIMIT);
    return { commit, objects: new Map(known.map(([, object = '', , name = '']) => [name, object])) };
  }

  read({ objects }: Version, wanted: readonly string[]): Files {
    const names = wanted.filter((name) => objects.has(name));
    const files = new Map<string, string>();
    if (names.length === 0) return files;
    let rest = this.run(['cat-file', '--batch'], names.map((name) => `${objects.get(name)}\n`).join(''));
    for (const name of names) {
      const start = rest.indexOf('\n') + 1;
      const end = start + Number(rest.toString('utf8', 0, start).split(' ')[2]);
      const { text, isLossy } = decode(rest.subarray(start, end));
      rest = rest.subarray(end + 1);
      assertKnownFormat(`The shared ${name}`, text);
      if (!isLossy && !text.includes('\0')) files.set(name, text);
    }
    return files;
  }

  /** Points `ref` at a new commit. An empty text removes its file. */
  commit(ref: string, parent: string | undefined, changes: Files): string {
    const unnamed = `Carryover <carryover@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
    const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const edits = [...changes].map(([name, text]) => (text ? `M 100644 inline ${name}\n${data(text)}` : `D ${name}\n`));
    const head = `reset ${ref}\ncommit ${ref}\nmark :1\ncommitter ${this.ask('var', 'GIT_COMMITTER_IDENT') ?? unnamed}\n`;
    const script = [head, data('Update the memory\n'), parent && `from ${parent}\n`, ...edits, '\nget-mark :1\ndone\n'];
    // With --done, a script that a crash cut short commits nothing.
    return this.run(['fast-import', '--quiet', '--force', '--done'], script.join('')).toString();
  }
}
