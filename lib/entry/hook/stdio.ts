// A hook's input and output, within limits that keep the session from waiting.
import { fstatSync, readSync, writeSync } from 'node:fs';
import { sleep } from '#system';
import { errorCode, ifPossible, Problem, parseJson } from '#text';

const INPUT_LIMIT = 16 * 1024 * 1024;
const INPUT_WAIT_MS = 2000;
const CHUNK = 64 * 1024;

const ignored = (why: string): Problem =>
  new Problem(`A hook's input was ignored: ${why}.`, 'If this repeats, run `carryover init` to renew the hooks.');

type PipeBinding = { Pipe: new (type: number) => { open(descriptor: number): number }; constants: { SOCKET: number } };

/** Opening a pipe as `process.stdin` would stops reads from blocking, without the 8 ms that Node's streams take to load. */
function canReadDirectly(): boolean {
  const stats = fstatSync(0);
  if (process.platform === 'win32' || !(stats.isFIFO() || stats.isSocket())) return stats.isFile();
  const { Pipe, constants } = (process as unknown as { binding(name: string): PipeBinding }).binding('pipe_wrap');
  return new Pipe(constants.SOCKET).open(0) === 0;
}

/** The bytes that have arrived: none at the end of the input, and null while the host is still silent. */
function readDirectly(chunk = Buffer.allocUnsafe(CHUNK)): Buffer | null {
  try {
    return chunk.subarray(0, readSync(0, chunk));
  } catch (error) {
    return errorCode(error) === 'EAGAIN' ? null : Buffer.of();
  }
}

const readThroughStream = (): Buffer | null => process.stdin.read() ?? (process.stdin.readable ? null : Buffer.of());

/** Resolves as soon as the payload is whole, whether or not the host closes the stream. */
export async function readPayload(): Promise<unknown> {
  const next = ifPossible(canReadDirectly) ? readDirectly : readThroughStream;
  const chunks: Buffer[] = [];
  // Uptime, because the clock may jump.
  const deadline = process.uptime() + INPUT_WAIT_MS / 1000;
  for (let size = 0; process.uptime() < deadline; ) {
    const chunk = next();
    if (chunk?.length) {
      size += chunk.length;
      if (size > INPUT_LIMIT) throw ignored('it was over 16 MB');
      chunks.push(chunk);
      continue;
    }
    const mayBeWhole = chunk || chunks.at(-1)?.subarray(-3).includes('}');
    const payload = mayBeWhole ? parseJson(Buffer.concat(chunks)) : undefined;
    if (payload !== undefined) return payload;
    if (chunk) throw ignored(size === 0 ? 'it was empty' : 'it was not JSON');
    await new Promise((resume) => setTimeout(resume, 1));
  }
  throw ignored('it did not arrive within 2 seconds');
}

export function writeReply(text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0, waits = 0; written < bytes.length && waits < 200; ) {
    try {
      written += writeSync(1, bytes, written);
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return;
      waits++;
      sleep(5);
    }
  }
}
