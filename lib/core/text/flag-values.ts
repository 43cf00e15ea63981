// Reading the values of flags. A wrong one is wrong usage.
import { UsageProblem } from './problem.ts';
import { addDays, isDate, localToday } from './time.ts';

export function oneOf<Choice extends string>(name: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === value.toLowerCase());
  if (choice) return choice;
  throw new UsageProblem(`${name} has an unknown value.`, `Choose from ${choices.join(', ')}.`);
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
