// A hook's input and output, within limits that keep the session from waiting.
import { writeSync } from 'node:fs';
import { sleep } from '../store/system.ts';
import { errorCode, Problem } from '../text/problem.ts';

const INPUT_LIMIT = 16 * 1024 * 1024;
const INPUT_WAIT_MS = 2000;

const ignored = (why: string): Problem =>
  new Problem(`A hook's input was ignored: ${why}.`, 'If this repeats, run `carryover init` to renew the hooks.');

function parse(chunks: readonly Buffer[]): unknown {
  try {
    return JSON.parse(Buffer.concat(chunks).toString().trim());
  } catch {
    return undefined;
  }
}

/** Resolves as soon as the payload is whole, whether or not the host closes the stream. */
export function readPayload(): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (whyNot: string): void => {
      const payload = size > INPUT_LIMIT ? undefined : parse(chunks);
      if (payload !== undefined) resolve(payload);
      else if (whyNot) reject(ignored(whyNot));
    };
    setTimeout(() => finish('it did not arrive within 2 seconds'), INPUT_WAIT_MS);
    process.stdin
      .on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > INPUT_LIMIT) return finish('it was over 16 MB');
        chunks.push(chunk);
        if (chunks.length === 1) finish('');
      })
      .on('end', () => finish(size === 0 ? 'it was empty' : 'it was not JSON'))
      .on('error', () => finish('it could not be read'));
  });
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
