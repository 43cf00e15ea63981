// Streams the lines of a transcript, however large, through one buffer.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { ifPossible } from '../store/folder.ts';
import { parseJson } from './fields.ts';

const CHUNK = 256 * 1024;
const LINE_LIMIT = 64 * 1024 * 1024;
const NEWLINE = 10;

/**
 * `bytes` is valid only until the next line is asked for, and undefined for a line over the limit. A last line without
 * its newline is left out unless it is whole JSON.
 */
export function* readLines(path: string, from: number): Generator<{ bytes?: Buffer; start: number; end: number }> {
  const buffer = Buffer.allocUnsafe(CHUNK);
  // A line longer than the buffer is measured first, so that it is held once, or not at all.
  const longLine = (start: number, end: number) =>
    end - start <= LINE_LIMIT ? readBytes(path, start, end - start) : undefined;
  let [start, offset] = [from, from];
  for (let chunk = readInto(buffer, path, offset); chunk.length > 0; chunk = readInto(buffer, path, offset)) {
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
      const end = offset + at + 1;
      yield { bytes: start < offset ? longLine(start, end) : chunk.subarray(start - offset, at), start, end };
      start = end;
    }
    offset = start > offset ? start : offset + chunk.length;
  }
  const bytes = offset > start && longLine(start, offset);
  if (bytes && parseJson(bytes) !== undefined) yield { bytes, start, end: offset };
}

function readInto(buffer: Buffer, path: string, from: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, from));
  } finally {
    closeSync(descriptor);
  }
}

export const readBytes = (path: string, from: number, size: number): Buffer => readInto(Buffer.alloc(size), path, from);

/** The last line near the end of a file that passes `test`, as far as it is there. Empty if there is none. */
export function recentLine(path: string | undefined, test: (line: string) => boolean): string {
  const tail = path && ifPossible(() => readBytes(path, Math.max(0, statSync(path).size - CHUNK), CHUNK).toString());
  return tail?.split('\n').findLast(test) ?? '';
}
