// Clones that were in step under the release of 4fca862, which wrote both their memory and their branch.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shortHash } from '../../lib/core/text/hash.ts';
import { leftBy, stored } from '../released/fixture.ts';
import { BRANCH, edit, LONG, sharedFiles, syncInTurn, team } from './team.ts';

const RELEASE = '4fca862';

/** `agreed` is what the person had said yes to sharing. */
function inStep(agreed, origin?) {
  const clone = leftBy(RELEASE);
  const path = origin ?? join(clone.base, 'origin.git');
  if (!origin) {
    clone.git('init', '-q', '--bare', path);
    clone.run('git', ['-C', path, 'fast-import', '--quiet'], { input: stored(RELEASE, 'sync-branch.fast-import') });
  }
  clone.git('remote', 'add', 'origin', path);
  const markMerged = () =>
    clone.git('fetch', '-q', 'origin', `+${BRANCH}:refs/carryover/${shortHash(path, 12)}/merged`);
  markMerged();
  clone.write('.memory/.local/merged', '');
  clone.write(
    '.git/carryover/sync.json',
    JSON.stringify({ agreed: [shortHash(`${clone.root}\n${path}\n${agreed}`, 16)] }),
  );
  return { clone, path, markMerged };
}

test.each([false, true])('clones upgrade on different days (the later one synced meanwhile: %s)', (syncedMeanwhile) => {
  const { clone: ana, path } = inStep('all');
  const { clone: ben, markMerged } = inStep('all', path);
  ben.clock += 3 * 86_400_000;
  ana.note('Refunds take a week');
  ana.carryover('close', '113daae146.5ce7');
  edit(ana, LONG, /.*host kestrel.*\n/, '');
  edit(ana, LONG, 'after 2 s', 'after 3 s');
  expect(ana.json('sync').status).toBe('pushed');
  expect(ana.json('config', 'sync.share')).toBe('all');
  // The release takes no file of a newer format, and still notes the commit as merged.
  if (syncedMeanwhile) markMerged();
  edit(ben, LONG, '- Invoices are numbered', '- Tabs are banned\n- Invoices are numbered');
  syncInTurn(ben, ana);

  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
  for (const text of ['Refunds', 'Tabs are banned', 'after 3 s', 'Mailgun']) expect(ben.longMemory).toContain(text);
  expect(ben.longMemory + ben.read('.memory/facts.md')).not.toMatch(/kestrel|webhook signing|after 2 s/);
  expect([ben, ana].map((clone) => clone.json('sync').status)).toEqual(['unchanged', 'unchanged']);
});

test('a day of format 1 that joins a converted branch adds its facts to those that are there', () => {
  const { clones, remote } = team(['Ana']);
  const [ana] = clones;
  ana.note('Prices are in cents');
  syncInTurn(ana, ana);
  const name = 'sessions/2026-03-18.md';
  remote.tamper((other) => other.write(name, stored(RELEASE, `memory/${name}`)));
  syncInTurn(ana);
  expect(remote.git('show', `${BRANCH}:long_memory.md`)).toMatch(/^(?=[\s\S]*in cents)(?=[\s\S]*Mailgun)/);
});

test('a yes to knowledge from when it left open work at home is asked for again', () => {
  const { clone } = inStep('knowledge');
  clone.note('Call the recruiter', '--section', 'pending');
  expect(clone.carryover('sync')).toMatch(/Call the recruiter[\s\S]*Nothing was pushed/);
});

test('a reset that undoes the conversion of a tracked memory loses no later turn', () => {
  const shop = leftBy(RELEASE);
  shop.write('.memory/.gitignore', '.local/\nPROGRESS.md\nDECISIONS.md\n');
  shop.commit('Track the memory');
  shop.note('Refunds take a week');
  shop.git('reset', '-q', '--hard');
  expect(shop.briefing).toMatch(/^(?=[\s\S]*Refunds take a week)(?=[\s\S]*Mailgun)/);
  expect(shop.longMemory.match(/Mailgun, since/g)).toHaveLength(1);
});
