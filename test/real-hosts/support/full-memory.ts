import { today } from '../../support/project.ts';
import { occurrences } from './stage.ts';

const lines = (length, write) => Array.from({ length }, (_, index) => write(String(index).padStart(2, '0')));
const LONG = lines(48, (n) => `Oven ${n} bakes ${'rye, spelt and barley, '.repeat(6)}at dawn.`);
const LOG = lines(24, (n) => `Van ${n} was loaded with ${'flour, salt and yeast, '.repeat(6)}at noon.`);

/** About 8,000 bytes of long memory and a day's log, which together are more than one hook may hand back. */
export function fillMemory(shop) {
  const list = (texts) => texts.map((text) => `- ${text}\n`).join('');
  shop.carryover('config', 'longMemoryBytes', '8000');
  shop.write('.memory/long_memory.md', `# Long memory\n\n## Decided\n${list(LONG)}`);
  shop.write(`.memory/sessions/${today()}.md`, `## Done\n${list(LOG)}`);
}

/** How many times a request holds every line of each. */
export function copiesIn(text) {
  const times = (texts) => Math.min(...texts.map((line) => occurrences(text, line)));
  return { long: times(LONG), log: times(LOG) };
}

export const [ONCE, TWICE] = [1, 2].map((times) => ({ long: times, log: times }));
