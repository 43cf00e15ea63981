import { Day } from '../../core/memory/day.ts';
import { isNewerFormat } from '../../core/memory/page.ts';
import { Memory } from '../../core/store/memory.ts';
import { decode } from '../../core/text/encoding.ts';
import { withDayBytes } from './day-files.ts';

type Lines = ReadonlySet<number | undefined>;

const isWholeItem = (line: string): boolean =>
  line.startsWith('- ') && line.endsWith('-->') && line.includes('<!-- id=');

/** Without the generated lines that are not wanted. Headings and all else stay, and only that is decoded. */
function excerptOf(bytes: Buffer, wanted: Lines): string {
  const lines = bytes.toString('latin1').split('\n');
  const kept = lines.map((line, number) => (wanted.has(number) || !isWholeItem(line) ? line : ''));
  return decode(Buffer.from(kept.join('\n'), 'latin1')).text.replace(/\n{3,}/g, '\n\n');
}

/** A memory that can read a few lines of a day, at a small part of the cost of parsing all of it. */
export class ExcerptMemory extends Memory {
  /** While `read` runs, the day is only its excerpt. */
  withExcerpt<Result>(date: string, wanted: Lines, read: () => Result): Result {
    const text = this.loadedDays.has(date) ? undefined : withDayBytes(this, date, (bytes) => excerptOf(bytes, wanted));
    if (text === undefined || isNewerFormat(text)) return read();
    this.loadedDays.set(date, new Day(date, text));
    try {
      return read();
    } finally {
      this.loadedDays.delete(date);
    }
  }
}
