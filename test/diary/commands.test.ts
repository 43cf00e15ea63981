import { describe, expect, test } from 'vitest';
import { checksOf } from '../../lib/core/shell/commands.ts';
import { errorLines, readResult } from '../../lib/core/shell/results.ts';
import { edit, recorded, run } from './support.ts';

// Command, failing output, its summary, a telling error, passing output, its summary.
const RUNNERS = [
  [
    'npx vitest run',
    ' FAIL  test/cart.test.ts > total\nAssertionError: expected 10 to be 30\n Test Files  1 failed | 3 passed (4)\n      Tests  2 failed | 41 passed (43)',
    '2 failed, 41 passed',
    'expected 10 to be 30',
    ' Test Files  4 passed (4)\n      Tests  43 passed (43)',
    '43 passed',
  ],
  [
    'yarn jest',
    'FAIL src/cart.test.js\n  ● total › counts quantity\n    Expected: 30\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 7 passed, 8 total',
    '1 failed, 7 passed',
    'Expected: 30',
    'Test Suites: 1 passed, 1 total\nTests:       8 passed, 8 total',
    '8 passed',
  ],
  [
    'uv run pytest -q',
    'E   assert 10 == 30\nFAILED tests/test_cart.py::test_total - assert 10 == 30\n=== 1 failed, 11 passed in 0.31s ===',
    '1 failed, 11 passed',
    'assert 10 == 30',
    '=== 12 passed, 1 warning in 0.2s ===',
    '12 passed',
  ],
  [
    'python3 -m unittest',
    'FAIL: test_total (cart.Tests)\nAssertionError: 10 != 30\nRan 5 tests in 0.01s\nFAILED (failures=1)',
    '1 failed, 4 passed',
    '10 != 30',
    'Ran 5 tests in 0.01s\n\nOK',
    '5 passed',
  ],
  [
    'go test ./...',
    '--- FAIL: TestTotal (0.00s)\n    cart_test.go:12: got 10, want 30\nFAIL\nFAIL\tshop/cart\t0.01s',
    '1 failed',
    'got 10, want 30',
    'ok  \tshop/cart\t0.01s\nok  \tshop/mail\t(cached)',
    '2 packages ok',
  ],
  [
    'cargo test',
    "test cart::total ... FAILED\nthread 'cart::total' panicked at src/cart.rs:9:5:\nassertion `left == right` failed\ntest result: FAILED. 3 passed; 1 failed; 0 ignored",
    '1 failed, 3 passed',
    'left == right',
    'test result: ok. 4 passed; 0 failed; 0 ignored\ntest result: ok. 2 passed; 0 failed; 0 ignored',
    '6 passed',
  ],
  [
    'make test',
    'cart.c:4:9: error: unknown type name qty\nmake: *** [Makefile:8: test] Error 1',
    '',
    'unknown type name',
    'cc -o t cart.c\n./t',
    '',
  ],
  [
    'node --test',
    'not ok 1 - total\n  error: Expected 30\n# tests 3\n# pass 2\n# fail 1',
    '1 failed, 2 passed',
    'Expected 30',
    '# tests 3\n# pass 3\n# fail 0',
    '3 passed',
  ],
  [
    'npx mocha',
    '  6 passing (9ms)\n  1 failing\n     AssertionError: 10 == 30',
    '1 failed, 6 passed',
    '10 == 30',
    '  7 passing (9ms)',
    '7 passed',
  ],
  [
    'bundle exec rspec',
    'Failure/Error: expect(total).to eq 30\n9 examples, 1 failure',
    '1 failed, 8 passed',
    'eq 30',
    '9 examples, 0 failures',
    '9 passed',
  ],
  [
    './mvnw test',
    '[ERROR] CartTest.total:12 expected: <30> but was: <10>\n[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 0',
    '1 failed, 3 passed',
    'but was',
    '[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0',
    '4 passed',
  ],
  [
    'dotnet test',
    'Assert.Equal() Failure\nFailed!  - Failed:     1, Passed:     5, Skipped:     0, Total:     6',
    '1 failed, 5 passed',
    'Assert.Equal',
    'Passed!  - Failed:     0, Passed:     6, Skipped:     0, Total:     6',
    '6 passed',
  ],
];

describe.each(RUNNERS)('%s', (command, failing, failed, error, passing, passed) => {
  test('is read also when a pipe hid its exit code', () => {
    expect(checksOf(`cd api && ${command} 2>&1 | tail -20`)).toEqual([{ kind: 'test', label: command, folder: 'api' }]);
    for (const exitFailed of [true, false])
      expect(readResult(failing, exitFailed, true)).toEqual({ passed: false, summary: failed });
    expect(errorLines(failing)).toContain(error);
    expect(readResult(passing, false)).toEqual({ passed: true, summary: passed });
  });
});

test('a command is kept as it was typed, with the bars inside its quotes', () => {
  expect(checksOf('go test -run "Cart|Mail" ./... | tail')[0].label).toBe('go test -run "Cart|Mail" ./...');
});

test.each(['npm install jest', 'cat pytest.ini', 'git commit -m "make test pass; npm test"', 'pytest --version'])(
  '%s is no check',
  (command) => expect(checksOf(command)).toEqual([]),
);

test('passing tests with alarming names or logs have passed', () => {
  expect(
    readResult('✓ reports 3 failed logins\nError: boom (logged on purpose)\nTests  9 passed (9)', false).passed,
  ).toBe(true);
});

test.each([
  ['pytest', '=== 2 passed, 1 error in 0.4s ==='],
  ['npx jest', 'Test Suites: 1 failed, 2 passed, 3 total\nTests:       9 passed, 9 total'],
  ['npx vitest run', ' Test Files  1 failed | 2 passed (3)\n      Tests  9 passed (9)'],
  ['npx vitest run', ' Test Files  3 passed (3)\n      Tests  9 passed (9)\n     Errors  1 error'],
  ['node --test', '# tests 3\n# pass 2\n# fail 0\n# cancelled 1'],
  ['mvn test', '[ERROR] Tests run: 5, Failures: 0, Errors: 2, Skipped: 0'],
  ['dotnet test', 'Failed!  - Failed: 1, Passed: 5, Total: 6\nPassed!  - Failed: 0, Passed: 4, Total: 4'],
  ['rspec', '0 examples, 0 failures, 1 error occurred outside of examples'],
  ['cargo test', 'test result: ok. 4 passed; 0 failed\nerror: could not compile `shop` (test "cart")'],
  ['yarn test', 'Tests:  9 passed, 9 total\nerror Command failed with exit code 1.'],
  ['pytest', '!!!!!!!! KeyboardInterrupt !!!!!!!!\n=== 3 passed in 4.1s ==='],
  ['pytest', 'cart.py:9: KeyboardInterrupt\n3 passed in 4.1s'],
  ['pytest', '!!!! _pytest.outcomes.Exit: no database !!!!\n=== 3 passed in 0.2s ==='],
  ['pytest', 'bash: line 1: pytest: command not found'],
])('behind a pipe, `%s` has failed: %s', (command, output) => {
  const { done, pending } = recorded('Check it', [run(`${command} | tail`, output), 'There.']);
  expect([done, pending]).toEqual([
    expect.stringContaining(`\`${command}\` failed`),
    [expect.stringContaining('still fails')],
  ]);
});

test.each([
  'Tests  9 passed (9)\nERROR: Coverage for lines (61%) does not meet the threshold',
  'test result: ok. 4 passed; 0 failed\nSegmentation fault (core dumped)',
  'ok  \tshop/cart\t0.01s\nKilled',
])('behind a pipe, a run that ends in an error has no result: %s', (output) => {
  expect(readResult(output, false, true)).toEqual({ passed: false, isUnknown: true, summary: '' });
});

test.each([
  'Error: boom (logged on purpose)\nTests  9 passed (9)',
  'Tests  9 passed (9)\nerror.ts | 100 | 100',
  'test_cli.py::test_exit[KeyboardInterrupt] PASSED\n=== 3 passed in 0.2s ===',
  '# tests 3\n# pass 3\n# fail 0\n# cancelled 0',
  '[INFO] Tests run: 4, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS',
])('behind a pipe, this is still a pass: %s', (output) => expect(readResult(output, false, true).passed).toBe(true));

test('behind a pipe, a pass needs evidence', () => {
  const after = (output) => recorded('Check it', [run('python -m unittest | tail', output), 'There.']);
  expect(after('Ran 4 tests in 0.1s\n\nOK (expected failures=1)').done).toContain('passed (4)');
  expect(after('collecting')).toMatchObject({ done: 'Check it → There.', pending: [] });
});

const FAILING = run('npm test', 'AssertionError: expected 30, got 10\nTests  1 failed | 4 passed (5)', true);

test('repeats of one failure collapse into one item, which says how it ended', () => {
  const piped = { ...FAILING, command: 'npm test 2>&1 | tail -5', failed: false };
  const attempts = [FAILING, edit('a.ts'), piped, edit('a.ts'), FAILING];
  const mended = recorded('Fix it', [...attempts, edit('a.ts'), run('npm test', 'Tests  5 passed (5)'), 'Done.']);
  expect(mended.encountered).toEqual([
    '`npm test` failed 3 times: AssertionError: expected 30, got 10; passed after the fix in a.ts.',
  ]);
  expect(mended.pending).toEqual([]);
  expect(recorded('Fix it', [...attempts, 'No luck.']).pending).toEqual([
    '`npm test` still fails (1 failed, 4 passed).',
  ]);
});

test('of many failures, one that was not put right is kept', () => {
  const mended = ['seed', 'index', 'warm'].flatMap((name) => [
    run(`./${name}.sh`, `Error: ${name} was refused`, true),
    run(`./${name}.sh`, 'ok'),
  ]);
  const steps = [run('./deploy.sh', 'Error: the bucket is not found', true), ...mended, 'Partly done.'];
  expect(recorded('Set the shop up', steps).encountered.at(-1)).toContain('the bucket is not found');
});

test('a failure names the command that put it right', () => {
  const missing = run('npm test', "Error: Cannot find module 'zod'", true);
  const steps = [missing, { kind: 'tool', ran: 'npm ci | tail' }, run('npm test', ''), 'Green.'];
  expect(recorded('Test it', steps).encountered).toEqual([
    expect.stringContaining("module 'zod'; passed after `npm ci`."),
  ]);
});

test('a failed command keeps its error line, and a search or a slip keeps nothing', () => {
  const steps = [
    run('grep -r qty src', '', true),
    run('git add nope.ts', "fatal: pathspec 'nope.ts' did not match any files", true),
    run('./migrate.sh', 'Connecting\nApplying 12\nERROR: column "qty" already exists', true),
    'It stopped.',
  ];
  expect(recorded('Migrate', steps).encountered).toEqual([
    '`./migrate.sh` failed: ERROR: column "qty" already exists.',
  ]);
});
