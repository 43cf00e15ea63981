// Dates and times as people write them.
import { isDate } from '../../core/text/time.ts';
import { placeNamedBy } from './vocabulary.ts';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH =
  '(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?';
const DAY = '(\\d{1,2})(?:st|nd|rd|th)?';
const WEEKDAY = '(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?';
const TIME =
  '(?:(?:T|,? | at | [-–—] )(\\d{1,2}):(\\d\\d)(?::\\d\\d(?:\\.\\d+)?)?(?: ?([ap])m\\b)?(?:Z| UTC|[+-]\\d\\d:\\d\\d)?)?';
const LEADING_TIME = /^\[?(\d{1,2}):(\d\d)(?::\d\d)?(?: ?([ap])m)?\]?(?:[\s:|–—-]+|$)/i;
const SEPARATORS = /^[ :：|,–—-]{1,9}|[ :：|,–—-]{1,9}$/g;
const SLASHED = /\b(\d{1,2})[/-](\d{1,2})[/-]\d{4}\b/g;

/** Which part comes first in 03/04/2026. */
type Order = 'day' | 'month' | undefined;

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
/** Not as part of a longer word, such as the name 2026-01-05-plan.md. */
const PATTERNS = FORMS.map(([form, toParts]) => ({
  pattern: new RegExp(`(?<![\\w/.-])(?:${WEEKDAY},? )?${form}${TIME}(?![-_/.]?\\w)(?:,? \\(?${WEEKDAY}\\b\\)?)?`, 'i'),
  toParts,
}));

export interface Calendar {
  order: Order;
  /** A later date is a deadline, and not the day of writing. */
  latest: string;
}

export interface When {
  date?: string;
  time?: string;
}

/** The first date in a text, unless it can be read in two ways. */
function findDate(text: string, { order, latest }: Calendar): (When & { before: string; after: string }) | undefined {
  const found = PATTERNS.flatMap(({ pattern, toParts }) => {
    const match = pattern.exec(text.slice(0, 6000));
    const [written = '', a = '', b = '', c = '', hour, minute, half] = match ?? [];
    const date = toParts(a, b, c, order)
      ?.map((part) => part.padStart(2, '0'))
      .join('-');
    if (!match || !date || !isDate(date) || date < '1970' || date > latest) return [];
    const [before, after] = [text.slice(0, match.index), text.slice(match.index + written.length)];
    return { date, time: clockTime(hour, minute, half), before, after };
  });
  return found.sort((a, b) => a.before.length - b.before.length)[0];
}

export const dayInName = (fileName: string, calendar: Calendar): string | undefined =>
  findDate(fileName.replace(/(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)/, ' $1-$2-$3 '), calendar)?.date;

/** Takes a text's own date or time out of it. Unless it may be `anywhere`, a date must lead, close it in brackets, or fill a cell. */
export function withoutWhen(text: string, calendar: Calendar, anywhere: boolean): When & { text: string } {
  const { date, time, before = '', after = '' } = findDate(text, calendar) ?? {};
  const isBracketed = /[[(]$/.test(before) && /^[\])]/.test(after);
  const [lead, tail] = isBracketed ? [before.slice(0, -1), after.slice(1)] : [before, after];
  const head = lead.replace(/^\W{0,4}(?:date|created)\W{0,3}$/i, '');
  const leads = head.length < 30 && (!/[\p{L}\p{N}]/u.test(head) || placeNamedBy(head) !== undefined);
  const isCell = head.endsWith(' — ') && (tail === '' || tail.startsWith(' — '));
  if (date && (anywhere || leads || isCell || (isBracketed && /^\.?$/.test(tail)))) {
    // "Decision 2026-03-20 4f2a9c1: …" keeps its label, and loses the id that only that file knows.
    const parts = [head, leads && head ? tail.replace(/^ [0-9a-f]{6,8}:/, '') : tail];
    const kept = parts.map((part) => part.replace(SEPARATORS, '')).filter((part) => /[^\s.]/.test(part));
    return { date, time, text: kept.join(isCell ? ' — ' : ': ') };
  }
  const [clock = '', hour, minute, half] = LEADING_TIME.exec(text) ?? [];
  const ownTime = clockTime(hour, minute, half);
  return { time: ownTime, text: ownTime ? text.slice(clock.length) : text };
}

/** The first date that can be read in two ways, as it is written. */
export function ambiguousDateIn(text: string): string | undefined {
  const isAmbiguous = ([, a, b]: RegExpExecArray): boolean =>
    Math.max(Number(a), Number(b)) <= 12 && Number(a) !== Number(b);
  return orderIn(text) ? undefined : [...text.matchAll(SLASHED)].find(isAmbiguous)?.[0];
}

/** Undefined unless it is a time of day. */
function clockTime(hour = '', minute = '', half = ''): string | undefined {
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  return hour && hours < 24 && Number(minute) < 60 ? `${String(hours).padStart(2, '0')}:${minute}` : undefined;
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
