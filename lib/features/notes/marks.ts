// What an entry says of itself before its text begins: a box, a date, a time.
import { clockTime, findDate, type Order } from './dates.ts';
import type { Note } from './tree.ts';
import { type State, sectionNamedBy, stateFrom } from './vocabulary.ts';

export interface Calendar {
  order: Order;
  /** A later date is a deadline, and not the day of writing. */
  latest: string;
}

export interface Marks {
  state?: State;
  date?: string;
  /** A date that can be read in two ways, as it was written. */
  ambiguous?: string;
  time?: string;
  text: string;
}

const BOX = /^(?:\[([ xX✓~/-]?)\]|([✅✔☑✓])|[⬜☐🔲🚧⏳])\ufe0f?\s*/u;
const TIME = /^\[?(\d{1,2}):(\d\d)(?::\d\d)?(?: ?([ap])m)?\]?(?:[\s:|–—-]+|$)/i;
const SEPARATORS = ' :：|,–—-';
const DATE_REACH = 300;

export function marksOf({ kind, text: written }: Note, calendar: Calendar): Marks {
  const [box = '', sign = '', tick] = BOX.exec(written) ?? [];
  const text = written.slice(box.length);
  const boxed = tick || /[x✓]/i.test(sign) ? 'done' : box ? 'open' : undefined;
  const status = kind === 'row' ? /(?:^| — )Status: (.*)/i.exec(text)?.[1] : undefined;
  const state = /^~~.+~~/.test(text) || sign === '-' ? 'withdrawn' : (boxed ?? stateFrom(status ?? ''));
  const dated = withoutDate(text, kind, calendar);
  if (dated) return { state, ...dated };
  const [clock = '', hour, minute, half] = TIME.exec(text) ?? [];
  const time = clockTime(hour, minute, half);
  return time ? { state, time, text: text.slice(clock.length) } : { state, text };
}

/** In a heading a date may stand anywhere. In an entry it must lead, close it in brackets, or fill a table's cell. */
function withoutDate(text: string, kind: Note['kind'], { order, latest }: Calendar): Marks | undefined {
  const found = text.length < 20 * DATE_REACH ? findDate(text, order) : findDate(text.slice(0, DATE_REACH), order);
  if (!found || found.date > latest) return undefined;
  const { before, written, date, time } = found;
  const after = text.slice(before.length + written.length);
  const isBracketed = /[[(]$/.test(before) && /^[\])]/.test(after);
  const [head, tail] = isBracketed ? [before.slice(0, -1), after.slice(1)] : [before, after];
  const leads = head.length < 30 && (!/[\p{L}\p{N}]/u.test(head) || sectionNamedBy(head)?.isBare === true);
  const isCell = kind === 'row' && head.endsWith(' — ') && (tail === '' || tail.startsWith(' — '));
  if (kind !== 'heading' && !leads && !isCell && !(isBracketed && /^\.?$/.test(tail))) return undefined;
  // "Decision 2026-03-20 4f2a9c1: …" keeps its label, and loses the id that only that file knows.
  const rest = trimSeparators(leads && head ? tail.replace(/^ [0-9a-f]{6,8}:/, '') : tail).replace(/^\.$/, '');
  const parts = [trimSeparators(head), rest].filter((part) => /[^\s.]/.test(part));
  return {
    ...(date ? { date } : { ambiguous: written }),
    time: time || undefined,
    text: parts.join(isCell ? ' — ' : ': '),
  };
}

function trimSeparators(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && SEPARATORS.includes(text.charAt(start))) start++;
  while (end > start && SEPARATORS.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}
