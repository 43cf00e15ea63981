import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { edit, holding, logged, run, selected, TOOL } from './support.ts';

describe('a decision', () => {
  test.each([
    'We decided to use SQLite because it needs no server.',
    "Let's use SQLite instead of Postgres, it needs no server.",
    'Decision: SQLite, since it needs no server.',
    'I chose SQLite over Postgres because it needs no server.',
    "I'll use SQLite rather than Postgres, as it needs no server.",
    "We're going with SQLite. It needs no server.",
    'We switched from Postgres to SQLite because it needs no server.',
  ])('is kept with its reason, whoever says it: %s', (words) => {
    expect(selected(words, 'Understood.').decided).toEqual([holding('SQLite', 'no server')]);
    expect(selected('Set up the storage', [edit('db.ts'), words]).decided).toEqual([holding('SQLite', 'no server')]);
    expect(selected('Set up the storage', [words, edit('db.ts'), 'Done.']).decided).toEqual([
      holding('SQLite', 'no server'),
    ]);
  });

  test.each([
    'We decided to keep prices in cents because floats drifted. We rejected decimal.js: 30 KB for one call. Constraint: the API must keep returning euros.',
    'Decision: keep prices in cents.\nWhy: floats drifted.\nRejected: decimal.js, 30 KB for one call.\nConstraint: the API must keep returning euros.',
    '**Decision:** keep prices in cents.\n\n- Reason: floats drifted\n- Rejected: decimal.js, 30 KB for one call\n- Constraint: the API must keep returning euros',
    'I went with cents because floats drifted. I considered decimal.js but it is 30 KB for one call. The API must keep returning euros.',
  ])('is one item with its reason, rejected alternative and constraint: %s', (words) => {
    const whole = [holding('cents', 'floats drifted', 'decimal.js', '30 KB', 'returning euros')];
    expect(selected(words, 'Noted.').decided).toEqual(whole);
    expect(selected('How do we store prices?', words).decided).toEqual(whole);
  });

  test.each([
    'Use pnpm',
    'I prefer small commits.',
    'Store cents rather than floats.',
    'Always run the linter before a commit.',
    "Don't touch the public API.",
    'From now on, write tests first.',
    'Remember: never deploy on Fridays.',
    'One more rule: never deploy on Fridays.',
    'In the API package: always validate input.',
    'When you add a route, always add a test.',
    'Never block the UI thread while loading.',
    'Always pass the locale.',
    'Always embed the fonts.',
    'Always focus the first field.',
  ])('can be a rule that the person lays down: %s', (words) =>
    expect(selected(words, 'Will do.').lasting).toEqual([holding(words)]),
  );

  test.each([
    "ok let's keep going",
    "let's fix it",
    'Tell me what we decided and what is still open.',
    'Should we use Redis instead of Postgres?',
    'Find the root cause',
    'use that',
    'The total shows 10 instead of 30',
  ])('is not: %s', (words) => expect(selected(words, 'I had a look.').drafts).toHaveLength(1));

  test('is not one of the options that the agent lays out', () => {
    const reply =
      'We have two options:\n\n1. Use polling instead of sockets\n2. Use a queue rather than direct calls\n\nWhich do you prefer?';
    expect(selected('How can we stop the drops?', reply).decided).toEqual([]);
  });

  test.each([
    "Don't commit yet",
    'For this session only, never run the linter.',
    'Never touch the tests in this session.',
    'back to main',
    'Switch to main',
    "Don't push",
    'Use the mock server for now.',
    "Don't change that file.",
    'Until the demo is over, never deploy on Fridays.',
    'Never deploy on Fridays until the demo is over.',
    'While I am debugging, always print the payload.',
    'While debugging the importer, always print the payload.',
    'Always print the payload while we hunt the leak.',
    'Use the staging database this week.',
    'Bis morgen, nutze die Testdatenbank.',
    'Always fails on CI.',
    'Never worked on Windows.',
    'Always the same timeout on CI.',
    'Translate this into German: Always lock the door.',
    'Translate into German: Always lock the door.',
    'Translate into German:\nAlways lock the door.',
    'Translate into German:\n- Always lock the door.\n- Never leave the key.',
    'Fix the grammar: We decided to sells the house.',
    'Change the banner to say: Never share your password.',
    'I decided to go to lunch.',
    'We decided to call it a day.',
  ])('does not last, however often it is said: %s', (words) => {
    expect(selected(words, 'Will do.').lasting).toEqual([]);
    expect(logged([words], [words]).lasting).toEqual([]);
  });

  test('can be a plan that the person approved', () => {
    const text =
      '# Plan: Faster search\n\n## Context\nEach query scans the whole table.\n\n## Decisions\n- Index: trigram, built at night\n- No ranking by date';
    const { excerpts, decided, lasting } = selected('Speed up search', [{ kind: 'plan', text }, 'Done.']);
    expect(excerpts).toEqual([holding('Approved plan', 'Faster search', 'scans the whole table')]);
    expect(decided).toEqual([holding('trigram'), holding('No ranking by date')]);
    expect(lasting).toEqual([]);
  });
});

describe('a cause', () => {
  test.each([
    'Root cause: the clock on the runner is in UTC.',
    'The problem was that the clock on the runner is in UTC.',
    'It fails because the clock on the runner is in UTC.',
    'It was failing due to the clock on the runner, which is in UTC.',
    'Turns out the clock on the runner is in UTC.',
    '## Root cause\n\nThe clock on the runner is in UTC.',
  ])('is kept from mid-turn or from the closing reply: %s', (words) => {
    expect(selected('Look at the report', words).encountered).toEqual([holding('in UTC')]);
    expect(selected('Look at the report', [words, edit('a.ts'), 'Done.']).encountered).toEqual([holding('in UTC')]);
  });

  test('lasts, unless it is a small one that was met on the way', () => {
    const lasting = (words) => selected('Port it', [words, edit('a.ts'), 'Done.']).lasting;
    expect(lasting('The root cause is a stale lock file.')).toHaveLength(1);
    expect(lasting('One test is failing because it expects the old text.')).toEqual([]);
  });

  test('that is told again in closing is kept once', () => {
    const steps = [
      'The root cause is a stale lock file left by the old worker.',
      edit('a.ts'),
      'Fixed. Root cause: the old worker left a stale lock file.',
    ];
    expect(selected('Why does it hang?', steps).encountered).toHaveLength(1);
  });
});

test.each([
  'I tried memoizing, but it made things worse, so I reverted it.',
  'Hypothesis 1 (memoizing) was wrong, because no value repeats.',
  "It's not the memoizing: the cache is never read.",
  'Tried memoizing; still slow.',
])('a wrong turn is kept as one: %s', (words) => {
  expect(selected('Why is it slow?', [words, TOOL, 'Done.']).drafts.slice(1)).toMatchObject([
    { kind: 'wrong-turn', text: words },
  ]);
});

describe('open work', () => {
  test.each([
    'Still to do: paginate the export.',
    'TODO: paginate the export.',
    'Next step: paginate the export.',
    'Remaining: paginate the export.',
    'We still need to paginate the export.',
    '## Next steps\n\n- paginate the export',
  ])('is kept, whoever says it: %s', (words) => {
    expect(selected('Add an export', [edit('a.ts'), `Added the CSV writer.\n\n${words}`]).pending).toEqual([
      holding('paginate the export'),
    ]);
    expect(selected(words, 'Noted.').pending).toEqual([holding('paginate the export')]);
  });

  test('has an item for each entry of its list', () => {
    expect(selected('Add an export', 'Added it.\n\nStill to do:\n- paginate it\n- escape commas').pending).toEqual([
      'paginate it.',
      'escape commas.',
    ]);
  });

  test.each([
    'Nothing left to do.',
    'There are no remaining issues.',
    'I added the todo list page.',
    'No blockers.',
    'Passed (0 blockers).',
    'Blockers: none.',
    'Still waiting for the search agent.',
    'Open questions: all questions answered.',
    '## Next steps\n\n- None',
    'Want me to commit these changes now?',
  ])('is not: %s', (words) => expect(selected('Finish it', [edit('a.ts'), words]).pending).toEqual([]));
});

test('one paragraph yields an item for each thing that it states', () => {
  const { decided, encountered, pending, done } = selected('Fix the totals', [
    edit('src/cart.ts'),
    'Totals add up again. Root cause: quantity was ignored. We decided to keep cents because floats drift. TODO: round discounts.',
  ]);
  expect({ decided, encountered, pending, done }).toEqual({
    done: 'Fix the totals → Totals add up again. Changed src/cart.ts (not committed).',
    encountered: ['Root cause: quantity was ignored.'],
    decided: ['We decided to keep cents because floats drift.'],
    pending: ['TODO: round discounts.'],
  });
});

describe('an excerpt', () => {
  const finding =
    'Found it! The issue comes from `retry()`, which makes the key inside its loop, so each attempt gets a new one. That is why the provider cannot match them:\n\n- the first charge succeeds\n- the second is taken for a new order';
  const steps = [
    'Let me look at the payment code and see how it is wired up, and then at its tests as well.',
    TOOL,
    finding,
    edit('pay.ts'),
    'Fixed.',
  ];

  test('is a whole paragraph with its list, and never lasts or opens work', () => {
    expect(selected('Customers are charged twice', steps)).toMatchObject({
      excerpts: [expect.stringMatching(/^Found it! .* match them: the first charge succeeds; the second .* order\.$/)],
      lasting: [],
      pending: [],
    });
  });

  test('keeps what was said between a failure and the edit that mends it, however short', () => {
    const remedy = 'I made the key inside the retry loop, so each attempt got a new one.';
    const mended = [run('npm test', '1 failed', true), remedy, edit('a.ts'), run('npm test', '5 passed'), 'Done.'];
    expect(selected('Add a key', mended).excerpts).toEqual([remedy]);
  });

  test('replaces nothing', () => {
    const musing =
      'The charge failed twice, so `pay()` should now go through Adyen instead of Stripe for payments, because it is missing retries.';
    const later = ['Look at payments', [musing, edit('pay.ts'), 'Done.']];
    expect(selected(...later).excerpts).toEqual([musing]);
    expect(logged(['Use Stripe for payments.'], later).statuses('decided')).toEqual(['current']);
  });
});

test('Done names the commit, and then does not call the edits uncommitted', () => {
  const steps = [
    edit('src/cart.ts'),
    run('git commit -am x', '[main 9f2c1ab] Count quantity'),
    'It counts quantity now.',
  ];
  expect(selected('Fix the total', steps).done).toBe(
    'Fix the total → It counts quantity now. Changed src/cart.ts. Commit 9f2c1ab (Count quantity).',
  );
});

test.each(['thanks', 'Great, thank you!', 'ok', 'merci beaucoup', 'ありがとう', '谢谢', 'дякую'])(
  '"%s" earns nothing',
  (words) => expect(selected(words, 'Any time.').drafts).toEqual([]),
);

test('any Markdown yields one Done item that fits its line', () => {
  const pieces = [
    '\n',
    '\n\n',
    '```',
    '- ',
    '1. ',
    '## ',
    '**',
    '|',
    '`',
    ':',
    '? ',
    '. ',
    'Root cause',
    'decided',
    'TODO',
    'instead of',
    '原因',
    '😀',
    'word ',
    'option 2',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 120 }).map((some) => some.join(''));
  fc.assert(
    fc.property(text, text, text, (request, reply, previous) => {
      const { drafts } = selected(`Do this ${request}`, [reply, TOOL, edit('a.ts'), reply], previous);
      expect(drafts.filter(({ section }) => section === 'done')).toHaveLength(1);
      expect(drafts[0].text.length).toBeLessThanOrEqual(600);
      expect(drafts.every((draft) => draft.text.trim() !== '')).toBe(true);
    }),
    { seed: 7, numRuns: 200 },
  );
});
