import { cpSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withFault } from '../faults/fault.ts';
import { daysAgo, project } from '../support/project.ts';

test('killed before any one of its writes, a forget has either not begun or finishes on the next run', () => {
  const shop = project();
  const session = shop.session({ at: `${daysAgo(2)}T10:00:00Z` });
  session.user("Let's use Bluebird instead of Stripe, because of fees.").edit('pay.ts').reply('Switched.').stop();
  shop.write('.memory/handoffs/handoff-pay.md', '## Plan\n- Call Bluebird\n- Ship\n');
  shop.note('Keep prices in cents');
  cpSync(shop.root, `${shop.root}-before`, { recursive: true });

  const outcomes: string[] = [];
  for (let skip = 0; ; skip++) {
    const fault = withFault({ calls: ['renameSync'], path: 'carryover-tmp', skip, signal: 'SIGKILL' });
    if (shop.cli(['forget', '--text', 'bluebird', '--yes'], fault).code === 0) break;
    const hasBegun = shop.exists('.memory/ledger.jsonl') && shop.read('.memory/ledger.jsonl').includes('forgotten');
    const texts = shop.texts();
    expect(texts).toContain('Keep prices in cents');
    if (hasBegun) expect(shop.filesHolding('bluebird'), `killed at write ${skip}`).toEqual([]);
    else expect(texts).toHaveLength(3);
    outcomes.push(hasBegun ? 'finished' : 'not begun');
    rmSync(shop.root, { recursive: true });
    cpSync(`${shop.root}-before`, shop.root, { recursive: true });
  }
  expect(outcomes.join()).toMatch(/^(not begun,){1,2}(finished,?){5,}$/);
});
