import { execa } from 'execa';
import { Problem } from '../../core/text/problem.ts';

const TAIL_KEPT = 256 * 1024;

export interface Ran {
  failed: boolean;
  /** The end of what it printed, where runners put their totals. */
  output: string;
}

/** A string goes to the shell; words are run as they are. The output is passed on as it comes. */
export async function runCheck(command: string | string[], cwd: string, echo: NodeJS.WriteStream): Promise<Ran> {
  const [program = '', ...args] = [command].flat();
  const child = execa(program, args, {
    cwd,
    shell: typeof command === 'string',
    all: true,
    buffer: false,
    reject: false,
    stdin: 'inherit',
  });
  let output = '';
  child.all.setEncoding('utf8').on('data', (text: string) => {
    echo.write(text);
    output = (output + text).slice(-TAIL_KEPT);
  });
  const { failed, code } = await child;
  if (code === 'ENOENT') throw new Problem(`${program} was not found.`, 'Check the command after `--`.');
  // A first line that was cut may hold half a secret.
  return { failed, output: output.length < TAIL_KEPT ? output : output.slice(output.indexOf('\n') + 1 || TAIL_KEPT) };
}
