// The place and time of the samples.
import { addDays, localToday } from '../lib/core/text/time.ts';
import { Scratch } from '../sandbox/scratch.ts';

const today = localToday();
export const monday = addDays(today, -((new Date(today).getUTCDay() + 6) % 7));
export const friday = addDays(monday, -3);

/** From now on, the clock of every hook and command reads this time. */
export function setClock(scratch: Scratch, time: string): void {
  scratch.env.NODE_OPTIONS = `--import=${new URL('../sandbox/clock.mjs', import.meta.url)}`;
  scratch.env.SAMPLE_TIME = time;
}

/** Lends out a small repository that has Carryover set up, and removes it afterwards. */
export async function inBakery(work: (scratch: Scratch) => void | Promise<void>): Promise<void> {
  const scratch = new Scratch('bakery', 'You');
  // With a listener, Ctrl-C lets the clean-up below run.
  process.once('SIGINT', () => {
    process.exitCode = 130;
  });
  try {
    scratch.git('init', '-q');
    scratch.carryover('init', '--no-model');
    scratch.commit('Take orders online', { 'README.md': '# Bakery\n' });
    await work(scratch);
  } finally {
    scratch.remove();
  }
}
