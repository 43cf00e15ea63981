// Days as people write them.
import { addDays, isDate, localToday } from '../../core/text/time.ts';
import { normalizeWords } from '../../core/text/words.ts';

const YEAR_FIRST = String.raw`(?<year>\d{4})(?:[-/.年년] ?(?<month>\d\d?)[-/.月월] ?(?<day>\d\d?)[日일]?|(?<digits>\d{4}))`;
const YEAR_LAST = String.raw`(?<start>\d\d?[-/.]\d\d?[-/.]|(?:\d\d?\w{0,2}\.? \p{L}+\.?|\p{L}+\.? \d\d?\w{0,2}),? )(?<lastYear>\d{4})`;
const TIME = String.raw`,?[T ]\d\d?:\d\d[\d:.]*(?: ?[AP]M)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?`;
/** A date within a path or a file's name is none. */
const DATE = String.raw`(?<![\w/.-])(?:${YEAR_FIRST}|${YEAR_LAST})(?:${TIME})?(?![\w/]|[-.]\w)`;
const FIELD = String.raw`^(?!.*(?:due|deadline|expir|until))[^\d\n]{2,30}[:：]\W{0,5}(?:\w+day, )?`;
/** Where a date dates its text: anywhere in a heading, at either end of an entry, and as a field's value. */
const PLACES = {
  heading: new RegExp(DATE, 'giu'),
  entry: new RegExp(String.raw`(?<=^[^\p{L}\d]*(?:(?:date|decision|\w+day)\W+)?|^.*\((?=[^()]*\)\W*$))${DATE}`, 'giu'),
  field: new RegExp(String.raw`(?<=${FIELD}|^#+ date\s+)${DATE}(?= *[(|*"'\]]| *$)`, 'gimu'),
};
const DAY_WORDS = /\b(?:date|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b/gi;
const MONTHS = ['en', 'de', 'fr', 'es', 'ru', 'uk'].flatMap((language) => {
  const { format } = new Intl.DateTimeFormat(language, { day: 'numeric', month: 'long', timeZone: 'UTC' });
  return Array.from({ length: 12 }, (_, month) => ` ${normalizeWords(format(Date.UTC(2000, month)))}`);
});

export const withoutDates = (text: string): string => text.replace(PLACES.heading, '');

export const isOnlyADay = (text: string): boolean =>
  withoutDates(text) !== text && !normalizeWords(withoutDates(text).replace(DAY_WORDS, ''));

/** 03/04/2026 has none, unless another date in the same file shows which part is the month. */
function monthAndDay(start: string, file: string): number[] {
  const [first = 0, second = 0] = start.match(/\d+/g)?.map(Number) ?? [];
  const name = /\p{L}{3,}/u.exec(start)?.[0].toLowerCase();
  if (name) return [(MONTHS.findIndex((month) => month.includes(` ${name}`)) % 12) + 1, first];
  if (second > 12 || (first <= 12 && /\b\d\d?[-/](?:1[3-9]|[23]\d)[-/]\d{4}/.test(file))) return [first, second];
  const isDayFirst = first === second || start.includes('.') || /\b(?:1[3-9]|[23]\d)[-/]\d\d?[-/]\d{4}/.test(file);
  return isDayFirst ? [second, first] : [];
}

/** A day to come is a deadline, and dates nothing. A colleague to the east may be in tomorrow. */
export function dateIn(text: string, place: keyof typeof PLACES, file: string): string | undefined {
  for (const { groups = {} } of text.slice(0, 600).matchAll(PLACES[place])) {
    const { year, lastYear, month, day, digits, start } = groups;
    const rest = start ? monthAndDay(start, file) : (digits?.match(/../g) ?? [month, day]);
    const date = [year ?? lastYear, ...rest.map((number) => `${number}`.padStart(2, '0'))].join('-');
    if (isDate(date) && date > '1990' && date <= addDays(localToday(), 1)) return date;
  }
  return undefined;
}
