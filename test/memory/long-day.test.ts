import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold, unfold } from '../../lib/core/memory/fold.ts';
import { project, today } from '../support/project.ts';

test('folding a day loses nothing, and keeps the lines that are asked for', () => {
  const entry = (number) => `- 10:00 $& ${'word '.repeat(40)}<!-- id=${number}.0 by=agent -->`;
  const numbers = fc.array(fc.nat(399), { maxLength: 6 });
  const property = fc.property(numbers, fc.option(fc.nat(399), { freq: 2 }), (kept, typed) => {
    const lines = Array.from({ length: 400 }, (_, number) => (number === typed ? '- typed by hand' : entry(number)));
    const text = `# Day\n<!-- turns -->\n\n## Done\n${lines.join('\n')}\n\n## Decided\n`;
    const folded = fold(text, () => kept.map((number) => `${number}.0`));
    expect(unfold(folded)).toBe(text);
    for (const number of [...kept, typed ?? 0, 399]) expect(folded.text).toContain(lines[number]);
    if (typed === null) expect(folded.text.length).toBeLessThan(text.length / 3);
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});

test('on a day of hundreds of turns, hooks keep every line, and a turn from its middle can still grow', () => {
  const shop = project();
  const [busy, slow] = [shop.session(), shop.session()];
  const work = (from) => {
    for (let turn = from; turn < from + 150; turn++)
      busy.turn(`Tidy module ${turn}`, `Module ${turn} is tidy${', and'.repeat(40)}.`);
    shop.carryover('import', busy.path);
  };
  work(0);
  slow.turn('Migrate the orders table', 'The migration is running.').stop();
  work(150);
  const file = `.memory/sessions/${today()}.md`;
  const entries = () => shop.read(file).match(/^- .*/gm);
  const before = entries();
  busy.turn('Add search', 'Search is in.').stop();
  expect(entries()).toEqual([...before, expect.stringContaining('Search is in')]);
  slow.edit('db/orders.sql').reply('The migration has finished.').stop();
  expect(entries()).toHaveLength(302);
  expect(entries()[150]).toContain('has finished');
  expect(shop.read(file)).not.toContain('folded');
  expect(shop.briefing).toContain('Search is in');
});
