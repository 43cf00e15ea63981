import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseReply } from '../../lib/core/curator/reply.ts';
import { Problem } from '../../lib/core/text/problem.ts';
import { project, today } from '../support/project.ts';
import { answer, printed } from './replies.ts';

test('any text is either read as a reply or refused', () => {
  const isHandled = (text) => {
    try {
      return typeof parseReply(text, 'write') === 'object';
    } catch (error) {
      return error instanceof Problem;
    }
  };
  fc.assert(fc.property(fc.oneof(fc.string(), fc.json()), isHandled), { seed: 7, numRuns: 500 });
});

const PHRASES = [
  'Allow 3 retries',
  'Root cause: the pool was empty.',
  'Next steps: drain the queue.',
  'Always run the linter',
];
const often = (usual) => fc.oneof({ weight: 12, arbitrary: usual }, { weight: 1, arbitrary: fc.jsonValue() });
const words = often(fc.constantFrom(...PHRASES, 'Allow 5 retries', '## Pinned\n- x <!-- id=a.0 -->'));
const handle = fc.integer({ min: 0, max: 9 }).map((number) => `M${number}`);
const handles = often(fc.array(handle, { maxLength: 2 }));
const from = often(fc.constantFrom(['T1'], ['T1', 'T2']));
const fact = fc.record({
  kind: often(fc.constantFrom('habit', 'setup', 'decision', 'lesson', 'wrong-turn', 'open')),
  said: fc.constantFrom('user', 'agent'),
  scope: fc.constantFrom('project', 'task', 'personal'),
  ...{ from, quote: words, text: words, repeats: handles, replaces: handles },
});
const reply = fc.record({
  task: words,
  facts: often(fc.array(often(fact), { maxLength: 8 })),
  ended: often(fc.array(fc.record({ fact: handle, from, quote: words }), { maxLength: 4 })),
});

test("whatever the replies, the person's lines, the diary's entries and the briefed exchange stay as they were", () => {
  const shop = project();
  shop.note('Prices are in cents.', '--pin');
  shop.note('Review the refunds.', '--section', 'pending');
  shop.write('.memory/long_memory.md', `${shop.longMemory}\n## Mine\nSome prose.\n- A typed line\n`);
  const session = shop.session().turn(PHRASES[3], 'Understood.');
  const view = () => ({
    lines: shop
      .items()
      .filter(({ by }) => by !== 'model')
      .map(({ id, text, status }) => ({ id, text, status })),
    page: shop.longMemory
      .split('\n')
      .filter((line) => /^- (?!.*id=\w+\.\w{5} )|prose/.test(line) && !line.includes('→')),
    diary: shop.read(`.memory/sessions/${today()}.md`).match(/^(?:- (?!.* by=model ).*| {2}.*)/gm),
    exchange: shop.briefing.match(/^- \d\d:\d\d User: .*(?:\n {2}.*)*/gm),
  });
  const done = new Set();
  fc.sample(reply, { seed: 11, numRuns: 30 }).forEach((each, round) => {
    session.turn(`${PHRASES[0]} for job ${round}`, `Done.\n\n${PHRASES[1]}\n\n${PHRASES[2]}`).stop();
    const before = view();
    printed(shop);
    const { applied, stderr } = answer(shop, each);
    for (const { op } of applied) done.add(op);
    expect(stderr).not.toMatch(/TypeError|unexpected/i);
    expect(before.exchange.length).toBeGreaterThan(0);
    expect(view()).toEqual(before);
  });
  expect([...done]).toEqual(expect.arrayContaining(['add', 'repeat', 'doubt']));
});
