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

export function byTime(first: Stamp, second: Stamp): number {
  if (first.tz !== second.tz || !first.time || !second.time) return instantOf(first) - instantOf(second);
  // Within one zone the text sorts as the time does, and need not be parsed.
  if (first.date !== second.date) return first.date < second.date ? -1 : 1;
  return first.time < second.time ? -1 : Number(first.time > second.time);
}

export const daysBetween = (earlier: string, later: string): number =>
  earlier === later ? 0 : Math.round((Date.parse(later) - Date.parse(earlier)) / DAY_MS);

export const addDays = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

export const isDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && addDays(text, 0) === text;

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

export const weekdayOf = (date: string): string => WEEKDAYS[new Date(date).getUTCDay()] ?? date;

/** "today", "Friday" within the week, else the date. */
export function spokenDay(date: string, today: string): string {
  const age = daysBetween(date, today);
  if (age === 0) return 'today';
  return age > 0 && age < 7 ? weekdayOf(date) : date;
}
