import { expect, test } from 'vitest';
import { writeHistory } from '../../bench/history.ts';
import { daysAgo, project } from '../support/project.ts';
import { firstDay, pageOpener, shows } from './open-page.ts';

const open = pageOpener();

test('a year of heavy use is all within reach, and never all drawn', async () => {
  const shop = project();
  writeHistory(shop);
  const oldest = `.memory/sessions/${daysAgo(365)}.md`;
  shop.write(oldest, shop.read(oldest).replace('\n\n## Decided', '\n- Feed the axolotl\n\n## Decided'));
  const page = await open(shop);
  const drawn = () => page.locator('*').count();
  const items = shop.items().length;

  expect(await page.innerText('#activity aside')).toContain(`${items} items on 365 days`);
  expect(await drawn()).toBeLessThan(5000);
  await page.fill('#query', 'e');
  await page.click('#results .more');
  expect(await page.locator('#results .item').count()).toBe(140);

  await page.fill('#query', 'axolotl');
  await page.click('#results .meta a');
  await shows(() => firstDay(page)).toBe(daysAgo(365));
  expect(await page.innerText('#chosen')).toContain('axolotl');
  expect(await drawn()).toBeLessThan(5000);
});
