import { Scratch } from './scratch.ts';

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
