import { expect, test } from 'vitest';
import { playFriday } from '../../demo/friday.ts';
import { daysAgo, project, today } from '../support/project.ts';
import { firstDay, pageOpener, shows } from './open-page.ts';

const open = pageOpener();

function saveHandoff(shop, text, ...flags) {
  expect(shop.cli(['handoff', 'save', 'slots', ...flags], { input: text }).code).toBe(0);
}

function logDays(shop, days) {
  for (const [age, text] of Object.entries(days)) {
    shop.write(`.memory/sessions/${daysAgo(Number(age))}.md`, `## Done\n- ${text}\n`);
  }
}

test('the page shows days, open work, decisions, handoffs, long memory and the exact briefing', async () => {
  const shop = project();
  playFriday(shop, daysAgo(3));
  shop.note('Close at six. Why: the dough.', '--replaces', shop.note('Close at midnight').id);
  saveHandoff(shop, '---\ndescription: Slots are overbooked\n---\n## Diagnosis\nThe cache.\n');
  saveHandoff(
    shop,
    '---\ndescription: Slots are overbooked\n---\n## Diagnosis\nA race.\n',
    '--reason',
    'Measured again',
  );
  const page = await open(shop);

  expect(await page.locator('.day').last().innerText()).toMatch(
    /Done.*twice.*Decided.*key.*Encountered.*Pending.*SMS/s,
  );
  expect(await page.innerText('#open')).toContain('SMS reminders');
  expect(await page.innerText('#decisions')).toMatch(
    /Reason\s+the dough.*Close at midnight\s+Replaced by Close at six/s,
  );
  expect(await page.innerText('#handoffs')).toMatch(/overbooked.*PLANNED.*Measured again/s);
  await page.click('#handoffs summary');
  expect(await page.innerText('#handoffs')).toContain('A race.');
  expect(await page.getAttribute('progress', 'value')).toBe(String(Buffer.byteLength(shop.longMemory)));
  expect(`${await page.textContent('#briefing pre')}\n`).toBe(shop.briefing);
  expect(await page.locator('.squares [aria-disabled=false]').count()).toBe(2);
});

test('an empty memory says so', async () => {
  const text = await (await open(project())).innerText('main');
  expect(text).toMatch(/0 items on 0 days.*0%.*Nothing has been logged.*handed nothing/s);
});

test('search ignores case and accents, and leads to the item in its day', async () => {
  const shop = project();
  logDays(shop, { 1: 'Bake bread', 40: 'Rename the Café menu', 41: 'カートを修正' });
  saveHandoff(shop, '## Diagnosis\nThe cafe menu is cached.\n');
  const page = await open(shop);

  await page.keyboard.type('/menu CAFE');
  expect(await page.innerText('#results-aside')).toBe('2 results');
  expect(await page.locator('#results li:last-child mark').allTextContents()).toEqual(['Café', 'menu']);
  expect(await page.innerText('main')).not.toContain('bread');
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await shows(() => page.locator('#chosen:focus').allInnerTexts()).toEqual([expect.stringContaining('Café')]);
  expect(await firstDay(page)).toBe(daysAgo(40));

  for (const [query, results] of [
    ['修正', '1 result'],
    ['.* (', '0 results'],
  ]) {
    await page.fill('#query', query);
    expect(await page.innerText('#results-aside')).toBe(results);
  }
  await page.keyboard.press('Escape');
  expect(await page.isVisible('#days')).toBe(true);
});

test('the keyboard, Back and the calendar reach every day, in any year', async () => {
  const shop = project();
  logDays(shop, { '-900': 'A slip of the year', 0: 'Today', 7: 'Last week', 800: 'Long ago' });
  shop.write('.memory/long_memory.md', '## Decided\n- 2026-13-45 No such day\n');
  const page = await open(shop);
  expect(await firstDay(page)).toBe(today());

  await page.focus('.squares [tabindex="0"]');
  for (const key of ['ArrowLeft', 'Enter']) await page.keyboard.press(key);
  await shows(() => firstDay(page)).toBe(daysAgo(7));
  expect(await page.getAttribute(':focus', 'aria-label')).toContain(`${daysAgo(7)}: 1 item`);
  await page.keyboard.press('k');
  await shows(() => firstDay(page)).toBe(today());
  await page.getByRole('button', { name: 'Earlier' }).click();
  await shows(() => firstDay(page)).toBe(daysAgo(800));
  await page.goBack();
  await shows(() => firstDay(page)).toBe(today());
});

test('remembered text stays text', async () => {
  const markup = '</script></pre><img src=x><script>document.title="changed"</script><!-- $& &amp;';
  const shop = project({ name: '<img src=x> & co' });
  shop.note(markup);
  saveHandoff(shop, `## Diagnosis ${markup}\n${markup}\n`);
  const page = await open(shop);

  for (const place of ['#days', '#decisions', '#briefing']) expect(await page.innerText(place)).toContain(markup);
  await page.fill('#query', '<img');
  expect(await page.innerText('#results')).toContain(markup);
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.title()).toBe('<img src=x> & co: memory');
});

test.each(['light', 'dark'])('a %s system is followed until the switch is pressed', async (colorScheme) => {
  const page = await open(project(), { colorScheme });
  const isDark = async () =>
    Number((await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/)[0]) < 128;
  expect(await isDark()).toBe(colorScheme === 'dark');
  await page.click('#theme');
  expect(await isDark()).toBe(colorScheme !== 'dark');
});

test("nothing is wider than a phone's screen", async () => {
  const shop = project({ name: 'shop'.repeat(30) });
  shop.git('switch', '-qc', 'branch'.repeat(20));
  for (const section of ['decided', 'pending']) shop.note(`\`${'path/'.repeat(60)}\``, '--section', section);
  const page = await open(shop, { viewport: { width: 320, height: 640 } });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  const square = await page.locator('.squares [aria-current]').boundingBox();
  expect(square.x + square.width).toBeLessThan(320);
});
