// Streams the lines of a transcript, however large, through one buffer.
import { statSync } from 'node:fs';
import { readBytes } from '#system';
import { ifPossible, parseJson } from '#text';

const CHUNK = 256 * 1024;
const LINE_LIMIT = 64 * 1024 * 1024;
const NEWLINE = 10;

/**
 * `bytes` is valid only until the next line is asked for, and undefined for a line over the limit. A last line without
 * its newline is left out unless it is whole JSON.
 */
export function* readLines(path: string, from: number): Generator<{ bytes?: Buffer; start: number; end: number }> {
  if (!transcriptSize(path)) return;
  const buffer = Buffer.allocUnsafe(CHUNK);
  // A line longer than the buffer is measured first, so that it is held once, or not at all.
  const longLine = (start: number, end: number) =>
    end - start <= LINE_LIMIT ? readBytes(path, start, Buffer.alloc(end - start)) : undefined;
  let [start, offset] = [from, from];
  for (let chunk = readBytes(path, offset, buffer); chunk.length > 0; chunk = readBytes(path, offset, buffer)) {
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

/** Empty for what cannot be read: one such file must not hide all the others. */
export const headOf = (path: string, from = 0): string =>
  ifPossible(() => readBytes(path, from, Buffer.allocUnsafe(CHUNK)).toString()) ?? '';

/** The last line near the end of a file that passes `test`, as far as it is there. Empty if there is none. */
export function recentLine(path: string, test: (line: string) => boolean): string {
  const tail = headOf(path, Math.max(0, (transcriptSize(path) ?? 0) - CHUNK));
  return tail.split('\n').findLast(test) ?? '';
}

/** Undefined if there is no such file. */
export function transcriptSize(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : undefined;
}
