// The year that led up to Friday's sample: routine work to fill the calendar, then decisions and a handoff.

import { addDays } from '../lib/core/text/time.ts';
import { Random } from '../sandbox/random.ts';
import type { Scratch } from '../sandbox/scratch.ts';
import { friday, setClock } from './bakery.ts';

const PAGES = ['menu', 'basket', 'checkout', 'receipt', 'pickup', 'orders', 'stock'];
const CHORES = [
  'Make the % page fit a small phone → The columns now stack on narrow screens.',
  'Show allergens on the % page → Each item lists its allergens under its name.',
  'Speed up the % page → Its queries are batched into one.',
  'Add tests for the % page → The empty and the sold-out case are covered.',
  'Translate the % page → Its labels come from the message files.',
];

const DIAGNOSIS = `---
description: Saturday's pickup slots get overbooked
---
## Diagnosis
Three of the last eight Saturdays had 13 orders in a slot that holds 12.

## Root causes
1. CAUSE

## Wrong turns
- Time zones: both servers and the database run in UTC.

## Plan
1. Count and book in one transaction. Verify with two checkouts at once.

## Landmines
- Phone orders are entered by staff and skip the checkout.
`;

export function playYear(scratch: Scratch): void {
  const on = (daysEarlier: number, args: string[], input = ''): string => {
    setClock(scratch, `${addDays(friday, -daysEarlier)}T11:20Z`);
    const { code, stdout, stderr } = scratch.cli([...args, '--json'], { input });
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(stdout).id;
  };
  on(301, ['note', 'Keep prices in whole cents. Why: floats drifted. Rejected: a decimal library.', '--pin']);
  const old = on(16, ['note', 'Close orders at midnight.']);
  const closing = 'Close orders at 18:00. Why: dough is mixed the evening before. Constraint: cakes keep two days.';
  on(1, ['note', closing, '--replaces', old]);
  on(1, ['note', 'Stock counts lag by a minute behind the till.', '--section', 'encountered']);
  on(1, ['note', 'Print the baking list by oven, in order of time.', '--section', 'pending']);

  const save = ['handoff', 'save', 'overbooked-slots'];
  on(3, save, DIAGNOSIS.replace('CAUSE', 'The page of free slots is cached.'));
  const race = DIAGNOSIS.replace('CAUSE', 'Two checkouts count the slot before either has booked it.');
  on(1, [...save, '--reason', 'Not the cache: two checkouts race for the last place'], race);
  scratch.carryover('handoff', 'start', 'overbooked-slots');
  delete scratch.env.NODE_OPTIONS;
  // Last, because its worker has the real clock, and would take a lock from the past for a stalled one.
  importRoutine(scratch);
}

function importRoutine(scratch: Scratch): void {
  const random = new Random(7);
  const session = scratch.session();
  for (let daysEarlier = 340; daysEarlier > 0; daysEarlier--) {
    const date = addDays(friday, -daysEarlier);
    const isWeekend = new Date(date).getUTCDay() % 6 === 0;
    const turns = random.next() < (isWeekend ? 0.12 : 0.8) ? 1 + random.below(daysEarlier < 7 ? 1 : 7) : 0;
    for (let turn = 0; turn < turns; turn++) {
      const page = random.pick(PAGES);
      const [request = '', outcome = ''] = random.pick(CHORES).split(' → ');
      session.at(`${date}T${10 + turn}:${10 + random.below(50)}Z`).user(request.replace('%', page));
      session.edit(`src/${page}.ts`).reply(outcome);
    }
  }
  scratch.carryover('import', session.path);
}
