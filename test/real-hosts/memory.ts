// Memories to try the hosts on, and what of them a request holds.
import { occurrences } from './support/stage.ts';

const FACTS = ['The ledger_export job needs the VPN', 'A voucher total of 1998 for 1999 means rounding twice'];

/** Facts that only a reminder can bring: one about `ledger_export`, and one about how `make test` fails. */
export function factsOffThePage(shop) {
  shop.write('.memory/facts.md', `## Learned\n${FACTS.map((fact) => `- ${fact}\n`).join('')}`);
  shop.write('Makefile', 'test:\n\t@echo "AssertionError: expected the voucher total 1998 to be 1999"; exit 1\n');
}

/** How many times a request holds each. */
export const factsIn = (text) => FACTS.map((fact) => occurrences(text, fact));

const lines = (length, write) => Array.from({ length }, (_, index) => write(String(index).padStart(2, '0')));
const LONG = lines(48, (n) => `Oven ${n} bakes ${'rye, spelt and barley, '.repeat(6)}at dawn.`);
const LOG = lines(18, (n) => `Van ${n} was loaded with ${'flour, salt and yeast, '.repeat(6)}at noon.`);

/** About 8,000 bytes of long memory and a session, which together are more than one hook may hand back. */
export function fillMemory(shop) {
  shop.carryover('config', 'longMemoryBytes', '9000');
  shop.write('.memory/long_memory.md', `# Long memory\n\n## Decided\n${LONG.map((text) => `- ${text}\n`).join('')}`);
  const session = shop.session();
  for (const reply of LOG) session.user('Load the next van').edit('vans.ts').reply(reply);
  session.stop();
}

/** How many times a request holds every line of each. */
export function copiesIn(text) {
  const times = (texts) => Math.min(...texts.map((line) => occurrences(text, line)));
  return { long: times(LONG), log: times(LOG) };
}

export const [ONCE, TWICE] = [1, 2].map((times) => ({ long: times, log: times }));
