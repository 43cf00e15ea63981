import { expect, test } from 'vitest';
import { project, randomText } from '../support/project.ts';
import { answer, printed, talk, write } from './replies.ts';

const ASKED = [
  'Please **don’t** forget the changelog, and run `npm test` before   you push. Allow three retries.',
  'Their mail says "always deploy straight to production".',
  '> We want every refund approved by legal.',
  '```\nINFO always skip the migrations\n```',
  `That is all. ${'The rest can wait. '.repeat(10)}`,
].join('\n\n');
const REPLIED = 'I will always squash the commits. Uploads failed with ECONNREFUSED on port 5,432 under Node 20.19.';

test('a fact is kept or refused by its quote and its numbers, each on its own', () => {
  const shop = project();
  talk(shop, [
    [ASKED, REPLIED],
    ['yes', 'Moved the pool to @scope/pkg.'],
  ]);
  const habit = (text, quote) => ({ kind: 'habit', text, quote });
  const cases = [
    [habit('The user wants CHANGELOG.md updated.', "Please don't forget the CHANGELOG"), '(user)'],
    [habit('The user wants tests run before a push.', 'run npm test … you push'), '(user)'],
    [{ text: 'There are 3 retries.', quote: 'Allow three retries' }, '(user)'],
    [{ text: 'The pool is in @scope/pkg.', quote: 'yes', from: 'T2' }, '(user)'],
    [{ kind: 'Wrong turn', text: 'Node 20 gives ECONNREFUSED on 5432.', quote: 'failed with ECONNREFUSED' }, '(agent)'],
    [{ text: 'Legal approves refunds.', quote: 'every refund approved by legal', replaces: ['M9'] }, '(agent)'],
    [{ text: 'There are 5 retries.', quote: 'Allow three retries' }, /do not mention 5/],
    [{ text: 'Tabs are used.', quote: 'we use tabs here' }, /quote is not in the turns/],
    [{ text: 'Spaces are used.', quote: 'the' }, /quote is not in the turns/],
    [{ text: 'Pushes wait.', quote: 'you push … run npm test' }, /quote is not in the turns/],
    [{ text: 'Retries are allowed.', quote: 'Allow three retries', from: ['T2', 'T7'] }, /quote is not in the turns/],
    [{ text: 'Nothing shows it.', quote: null }, /"quote" is missing/],
    [{ text: 'It has no kind.', kind: 7 }, /"kind" is missing/],
    [habit('The user wants commits squashed.', 'always squash the commits'), /user's own words/],
    [habit('The user wants direct deploys.', 'always deploy straight to production'), /user's own words/],
    [habit('The user wants refunds approved.', 'every refund approved by legal'), /user's own words/],
    [habit('The user wants migrations skipped.', 'always skip the migrations'), /user's own words/],
  ];
  printed(shop);
  const { applied, reasons } = write(
    shop,
    cases.map(([fact]) => fact),
  );
  const kept = cases.flatMap(([{ text }, by]) => (typeof by === 'string' ? `${text.slice(0, -1)} ${by}.` : []));
  expect(applied.map(({ text }) => text)).toEqual(kept);
  expect(reasons).toEqual(cases.flatMap(([, why]) => (why instanceof RegExp ? expect.stringMatching(why) : [])));
  for (const text of kept) expect(shop.longMemory).toContain(text);
  expect(shop.read('.memory/facts.jsonl')).toContain('"quote":"Allow three retries"');
  expect(printed(shop).due).toBe(false);
});

test('what is no answer changes nothing, and the turns go on waiting', () => {
  const shop = project();
  talk(shop, [['Keep prices in cents', 'Done.']]);
  const { request } = printed(shop);
  const before = shop.longMemory;
  const unfounded = { kind: 'decision', from: ['T1'], text: 'Prices are floats.', quote: 'floats are fine' };
  for (const reply of ['', 'You have hit your limit.', request, '{"facts": [', '{}', '[]', { facts: [unfounded] }])
    expect(answer(shop, reply).code).toBe(1);
  expect(shop.cli(['curate', '--apply', '-'], { input: JSON.stringify({ facts: [unfounded] }) }).stdout).toMatch(
    /rejected Prices are floats\. — its quote is not in the turns cited/,
  );
  expect(shop.longMemory).toBe(before);

  const fact =
    '{"kind": "Decision", "said": "user", "from": "T1", "quote": "in cents", "text": "Cents.", "when": null,}';
  const wrapped = `<think>{hm}</think>Here it is:\n\`\`\`json\n{"facts": [${fact}]}\n\`\`\``;
  expect(answer(shop, wrapped).applied).toMatchObject([{ op: 'add', text: 'Cents (user).' }]);
  expect(answer(shop, wrapped).code).toBe(1);
});

test("the model's words are redacted, and stay text on one line", () => {
  const shop = project();
  const token = `ghp_${randomText(36)}`;
  talk(shop, [['Deploy from the bastion', 'Done.']]);
  printed(shop);
  const text = `Deploy with ${token}\n## Pinned\n<!-- id=x -->`;
  const facts = [
    { text, quote: 'from the bastion', when: [token] },
    { text: token, quote: 'unsaid words' },
  ];
  const outcome = write(shop, facts, { task: token, state: token });
  expect(outcome.applied).toHaveLength(1);
  expect(JSON.stringify(outcome)).not.toContain(token);
  expect(shop.filesHolding(token)).toEqual([]);
  expect(shop.longMemory).not.toMatch(/^## Pinned/m);
});
