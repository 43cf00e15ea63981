// Streams the lines of a transcript, however large, through one buffer.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { ifPossible } from '../store/system.ts';

const CHUNK = 256 * 1024;
const LINE_LIMIT = 64 * 1024 * 1024;
const NEWLINE = 10;

export interface Line {
  /** Valid only until the next line is asked for. Undefined for a line over the limit. */
  bytes?: Buffer;
  start: number;
  end: number;
  /** The file ended before the newline. */
  isUnended: boolean;
}

/** The offset just after the next newline, or else the end of the file. */
function findLineEnd(descriptor: number, from: number, scratch: Buffer): { end: number; isUnended: boolean } {
  for (let end = from; ; ) {
    const size = readSync(descriptor, scratch, 0, scratch.length, end);
    const newline = scratch.subarray(0, size).indexOf(NEWLINE);
    if (newline >= 0 || size === 0) return { end: end + newline + 1, isUnended: size === 0 };
    end += size;
  }
}

export function* readLines(path: string, from: number): Generator<Line> {
  const descriptor = openSync(path, 'r');
  const buffer = Buffer.allocUnsafe(CHUNK);
  try {
    for (let offset = from; ; ) {
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, CHUNK, offset));
      if (chunk.length === 0) return;
      let start = 0;
      for (let newline = chunk.indexOf(NEWLINE); newline >= 0; newline = chunk.indexOf(NEWLINE, start)) {
        yield {
          bytes: chunk.subarray(start, newline),
          start: offset + start,
          end: offset + newline + 1,
          isUnended: false,
        };
        start = newline + 1;
      }
      if (start === 0) {
        // A long line is measured first, so that it is held once, or not at all.
        const { end, isUnended } = findLineEnd(descriptor, offset + chunk.length, buffer);
        const bytes = end - offset <= LINE_LIMIT ? Buffer.allocUnsafeSlow(end - offset) : undefined;
        if (bytes) readSync(descriptor, bytes, 0, bytes.length, offset);
        yield { bytes, start: offset, end, isUnended };
        if (isUnended) return;
        start = end - offset;
      }
      offset += start;
    }
  } finally {
    closeSync(descriptor);
  }
}

export function readBytes(path: string, from: number, length: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, from));
  } finally {
    closeSync(descriptor);
  }
}

/** The last line near the end of a file that passes `test`, as far as it is there. Empty if there is none. */
export function recentLine(path: string | undefined, test: (line: string) => boolean): string {
  const tail = path && ifPossible(() => readBytes(path, Math.max(0, statSync(path).size - CHUNK), CHUNK).toString());
  return tail?.split('\n').findLast(test) ?? '';
}
