import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HOSTS } from './support/install.ts';
import { occurrences, stage } from './support/stage.ts';

const FACTS = { claude: 'integer cents', codex: 'Postgres advisory locks', gemini: 'signed cookies' };
const DECISIONS = {
  claude: "Let's keep prices in integer cents instead of floats, because floats drifted.",
  codex: "Let's use Postgres advisory locks instead of Redis, because it is one server fewer.",
  gemini: "Let's store baskets in signed cookies instead of a table, because guests have no account.",
};

test('a decision made in each host reaches the other two', async () => {
  const on = await stage(HOSTS);
  for (const host of HOSTS) await on.ask(host, DECISIONS[host]);
  for (const host of HOSTS) {
    const { first } = await on.ask(host, 'Where were we?');
    expect(occurrences(first, 'handed back on'), host).toBe(1);
    for (const other of HOSTS) expect(first, `${other} to ${host}`).toContain(FACTS[other]);
  }
  expect(on.shop.texts('done').filter((text) => text.startsWith("Let's"))).toEqual(
    HOSTS.map((host) => expect.stringContaining(FACTS[host])),
  );
  expect(on.shop.cli(['doctor']).code).toBe(0);
});

test("import finds each host's past sessions of this project, and of no other", async () => {
  const on = await stage(HOSTS, { init: false });
  on.shop.git('init', '-q', '../shop-2');
  for (const host of HOSTS) {
    await on.ask(host, DECISIONS[host]);
    await on.ask(host, "Let's use MongoDB instead of files, because they were slow.", { cwd: '../shop-2' });
  }
  on.shop.carryover('init', '--no-model');
  expect(on.shop.carryover('import')).toContain('Read 3 files: 3 turns');
  expect(on.shop.texts('done').filter((text) => text.startsWith("Let's"))).toEqual(
    HOSTS.map((host) => expect.stringContaining(FACTS[host])),
  );
});

test.each(HOSTS)('with the program gone, %s asks its model once and shows no error', async (host) => {
  const on = await stage([host]);
  for (const folder of ['.claude/hooks', `${on.shop.home}/.local/lib`])
    rmSync(on.shop.path(folder), { recursive: true });
  const { stdout, stderr } = await on.ask(host, 'Hello');
  expect(on.model.requests).toHaveLength(1);
  expect(stdout + stderr).not.toMatch(/hook.*(?:failed|error)|not found/i);
});
