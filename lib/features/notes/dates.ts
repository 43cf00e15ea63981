// Dates as people write them.
import { isDate } from '../../core/text/time.ts';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH =
  '(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?';
const DAY = '(\\d{1,2})(?:st|nd|rd|th)?';
const WEEKDAY = '(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?';
const TIME =
  '(?:(?:T|,? | at | [-–—] )(\\d{1,2}):(\\d\\d)(?::\\d\\d(?:\\.\\d+)?)?(?: ?([ap])m\\b)?(?:Z| UTC|[+-]\\d\\d:\\d\\d)?)?';
const SLASHED = /\b(\d{1,2})[/-](\d{1,2})[/-]\d{4}\b/g;

/** Which part comes first in 03/04/2026. */
export type Order = 'day' | 'month' | undefined;

type Parts = [year: string, month: string, day: string];

const monthNumber = (name: string): string => String(MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1);

/** Each form has three groups. Undefined means that the date can be read in two ways. */
const FORMS: [string, (a: string, b: string, c: string, order: Order) => Parts | undefined][] = [
  ['(\\d{4})[-/._年](\\d{1,2})[-/._月](\\d{1,2})日?', (year, month, day) => [year, month, day]],
  [`${MONTH} ${DAY},? (\\d{4})`, (month, day, year) => [year, monthNumber(month), day]],
  [`${DAY}[ -](?:of )?${MONTH},?[ -](\\d{4})`, (day, month, year) => [year, monthNumber(month), day]],
  ['(\\d{1,2})\\.(\\d{1,2})\\.(\\d{4})', (day, month, year) => [year, month, day]],
  [
    '(\\d{1,2})[/-](\\d{1,2})[/-](\\d{4})',
    (a, b, year, order) => {
      if (Number(a) > 12 || Number(a) === Number(b)) return [year, b, a];
      if (Number(b) > 12) return [year, a, b];
      return order && (order === 'day' ? [year, b, a] : [year, a, b]);
    },
  ],
];
const PATTERNS = FORMS.map(([form, toParts]) => ({
  pattern: new RegExp(`(?<![a-z0-9])(?:${WEEKDAY},? )?${form}(?!\\d)${TIME}(?:,? \\(?${WEEKDAY}\\b\\)?)?`, 'i'),
  toParts,
}));

export interface Dated {
  /** Empty if it is ambiguous. */
  date: string;
  time: string;
  written: string;
  before: string;
  after: string;
}

/** The first date in a text. */
export function findDate(text: string, order: Order): Dated | undefined {
  const found = PATTERNS.flatMap(({ pattern, toParts }): Dated[] => {
    const match = pattern.exec(text);
    if (!match) return [];
    const [written, a = '', b = '', c = '', hour, minute, half] = match;
    const date =
      toParts(a, b, c, order)
        ?.map((part) => part.padStart(2, '0'))
        .join('-') ?? '';
    if (date && !(isDate(date) && date >= '1970')) return [];
    const [before, after] = [text.slice(0, match.index), text.slice(match.index + written.length)];
    return [{ date, time: clockTime(hour, minute, half), written, before, after }];
  });
  return found.sort((a, b) => a.before.length - b.before.length)[0];
}

/** Empty unless it is a time of day. */
export function clockTime(hour = '', minute = '', half = ''): string {
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  return hour && hours < 24 && Number(minute) < 60 ? `${String(hours).padStart(2, '0')}:${minute}` : '';
}

/** One date such as 25/03/2026 shows how all the others in its file are meant. */
export function orderIn(text: string): Order {
  const orders = new Set<Order>();
  for (const [, first, second] of text.matchAll(SLASHED)) {
    if (Number(first) > 12) orders.add('day');
    if (Number(second) > 12) orders.add('month');
  }
  return orders.size === 1 ? [...orders][0] : undefined;
}
