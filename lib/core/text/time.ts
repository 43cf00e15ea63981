// Days and times, as the diary writes them and as people type them.
import { UsageProblem } from './problem.ts';

export const DAY_MS = 86_400_000;

/** A local day and time, with the UTC offset that lets zones sort together. */
export type Stamp = { date: string; time: string; tz?: string };

const two = (value: number): string => String(value).padStart(2, '0');

export function stampOf(at: number): Required<Stamp> {
  const moment = new Date(at);
  const east = -moment.getTimezoneOffset();
  return {
    date: `${moment.getFullYear()}-${two(moment.getMonth() + 1)}-${two(moment.getDate())}`,
    time: `${two(moment.getHours())}:${two(moment.getMinutes())}`,
    tz: `${east < 0 ? '-' : '+'}${two(Math.floor(Math.abs(east) / 60))}:${two(Math.abs(east) % 60)}`,
  };
}

export const localToday = (): string => stampOf(Date.now()).date;

/** A line typed without a time counts as the last of its day. */
export const instantOf = ({ date, time, tz }: Stamp): number =>
  Date.parse(`${date}T${time || '23:59'}:00${tz ?? 'Z'}`) || Date.parse(date) || 0;

export const compareText = (one: string, other: string): number => (one < other ? -1 : Number(one > other));

/** Within one zone the text sorts as the time does, and need not be parsed. */
export const byTime = (first: Stamp, second: Stamp): number =>
  first.tz === second.tz && first.time && second.time
    ? compareText(first.date + first.time, second.date + second.time)
    : instantOf(first) - instantOf(second);

export const daysBetween = (earlier: string, later: string): number =>
  earlier === later ? 0 : Math.round((Date.parse(later) - Date.parse(earlier)) / DAY_MS);

export const addDays = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

export const isDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && addDays(text, 0) === text;

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

export const weekdayOf = (date: string): string => WEEKDAYS[new Date(date).getUTCDay()] ?? date;

export function spokenDay(date: string, today: string): string {
  const age = daysBetween(date, today);
  if (age === 0) return 'today';
  return age > 0 && age < 7 ? weekdayOf(date) : date;
}

const SPAN_DAYS: Record<string, number> = { d: 1, w: 7, m: 30, y: 365 };

/** A date as it stands, `today`, `yesterday`, or a span such as `30d` that reaches back or ahead from today. */
export function dateFrom(name: string, value: string, direction: 'back' | 'ahead'): string {
  if (isDate(value)) return value;
  const named = ['today', 'yesterday'].indexOf(value);
  if (named >= 0) return addDays(localToday(), -named);
  const [, amount, unit = ''] = /^(\d{1,4})([dwmy])$/.exec(value) ?? [];
  const days = Math.min(36_500, Number(amount) * (SPAN_DAYS[unit] ?? 0));
  if (amount) return addDays(localToday(), direction === 'back' ? -days : days);
  throw new UsageProblem(`${name} is not a date.`, 'Give a date such as 2026-03-20, or a span such as 30d or 2w.');
}
