import { Day } from '../memory/day.ts';
import { isNewerFormat } from '../memory/page.ts';
import { dayFile } from '../store/layout.ts';
import { Memory } from '../store/memory.ts';

const isWholeItem = (line: string): boolean =>
  line.startsWith('- ') && line.endsWith('-->') && line.includes('<!-- id=');

/** A memory that can read a few lines of a day, at a small part of the cost of parsing all of it. */
export class ExcerptMemory extends Memory {
  /** While `read` runs, the day lacks the generated lines that are not wanted. Its headings and all else stay. */
  withExcerpt<Result>(date: string, wanted: ReadonlySet<number | undefined>, read: () => Result): Result {
    const text = this.loadedDays.has(date) ? undefined : this.tolerate(() => this.folder.read(dayFile(date)))?.text;
    if (text === undefined || isNewerFormat(text)) return read();
    const lines = text.split('\n').map((line, number) => (wanted.has(number) || !isWholeItem(line) ? line : ''));
    this.loadedDays.set(date, new Day(date, lines.join('\n').replace(/\n{3,}/g, '\n\n')));
    try {
      return read();
    } finally {
      this.loadedDays.delete(date);
    }
  }
}
