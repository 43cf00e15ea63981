// What a person asks to forget, and how text is recognised as holding it.
import { oneLine, printable } from '../../core/text/cut.ts';
import { UsageProblem } from '../../core/text/problem.ts';

export interface Target {
  by: 'id' | 'text' | 'session';
  value: string;
}

export function targetOf(by: Target['by'], given: string): Target {
  const value = oneLine(printable(given));
  if (fold(value)) return { by, value };
  throw new UsageProblem(`The ${by} to forget is empty.`, 'Give an id, --text <text> or --session <id>.');
}

const withoutStyle = (text: string): string =>
  text
    .replace(/(?<!\w)\*\*([^\s/*][^*]{0,300})\*\*/g, '$1')
    .replaceAll('`', '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');

/** Evens out letter case, composed accents, quotes, bold, code and wrapping. Going through upper case makes ß equal SS. */
export const fold = (text: string): string =>
  oneLine(withoutStyle(text))
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replaceAll('i\u0307', 'i')
    .normalize();

/** The text is taken literally. */
export function holding(wanted: string): (text: string) => boolean {
  const folded = fold(wanted);
  return (text) => fold(text).includes(folded);
}

/** Which of the pieces hold some of the text, when they are read one after another. */
export function piecesHolding(wanted: string, pieces: readonly string[]): boolean[] {
  const needle = fold(wanted);
  const folded = pieces.map(fold);
  const whole = folded.join(' ');
  let start = 0;
  let found = whole.indexOf(needle);
  return folded.map((piece) => {
    while (found >= 0 && found + needle.length <= start) found = whole.indexOf(needle, found + 1);
    const isHit = found >= 0 && found < start + piece.length;
    start += piece.length + 1;
    return isHit;
  });
}

const TELLING_START = 12;

/** Whether a line was cut short in the middle of the text, leaving at least half of it. */
export function isCutOffIn(line: string, wanted: string): boolean {
  if (!line.includes('…')) return false;
  const needle = fold(wanted);
  const start = needle.slice(0, Math.max(TELLING_START, needle.length / 2));
  return fold(line)
    .split('…')
    .slice(0, -1)
    .some((part) => part.includes(start) && needle.startsWith(part.slice(part.lastIndexOf(start))));
}
