import { expect, test } from 'vitest';
import { daysAgo, project, randomText, today } from '../support/project.ts';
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
  const session = shop.session({ at: `${daysAgo(3)}T10:00:00Z` }).user('Why are reminders sent twice?');
  session.reply('A retry does it.\n\nDecision: use a key.\n\nRoot cause: a timeout.\n\nNext step: SMS.').stop();
  shop.note('Print the baking list', '--section', 'pending');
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
  expect(await page.innerText('#open')).toContain('baking list');
  expect(await page.innerText('#decisions')).toMatch(/Why: the dough.*Close at midnight\s+Replaced by\s+Close at six/s);
  expect(await page.innerText('#handoffs')).toMatch(/overbooked.*PLANNED.*Measured again/s);
  await page.click('#handoffs summary');
  expect(await page.innerText('#handoffs')).toContain('A race.');
  expect(await page.getAttribute('progress', 'value')).toBe(String(Buffer.byteLength(shop.longMemory)));
  expect(`${await page.textContent('#briefing pre')}\n`).toBe(shop.briefing);
  expect(await page.locator('.squares a').count()).toBe(2);
});

test('the page leads with long memory, and the commands that it gives put an item right', async () => {
  const shop = project();
  const text = `-f isn't "$(touch ran)", nor \`touch ran\`!`;
  shop.write('.memory/long_memory.md', '## Hardware\nOne oven.\n\n## Learned\n- The scale is metric\n');
  shop.carryover('note', '--pin', '--', text);
  shop.note('Add tax', '--section', 'pending');
  shop.note('Answer briefly', '--scope', 'user');
  const page = await open(shop, { permissions: ['clipboard-read', 'clipboard-write'] });

  const first = page.locator('.card:visible').first();
  const headings = await first.locator('h4').allTextContents();
  expect(headings).toEqual(['Hardware', 'Pinned', 'Pending', 'Learned', 'For all your projects']);
  expect(await first.innerText()).toContain('One oven.');

  async function run(label, hasText, edit = (command) => command) {
    const line = first.locator('.item', { hasText });
    await line.hover();
    await line.getByRole('button', { name: label }).click();
    await shows(() => line.locator('output').innerText()).toContain('Copied');
    const command = await page.evaluate(() => navigator.clipboard.readText());
    expect(shop.run('sh', ['-c', edit(command)])).toMatchObject({ code: 0, stderr: '' });
  }
  await run('Close', 'Add tax');
  await run('Drop', 'scale');
  await run('Correct', 'touch ran', (command) => command.replace('nor', 'or'));
  await run('Correct', 'briefly', (command) => command.replace('briefly', 'fully'));
  const { briefing } = shop;
  for (const kept of [text.replace('nor', 'or'), 'Answer fully']) expect(briefing).toContain(kept);
  expect(briefing).not.toMatch(/tax|scale|nor `|briefly/);
  expect(shop.exists('ran')).toBe(false);
});

test('search finds what a result shows, and outlasts Back and reload', async () => {
  const shop = project();
  const lines = [
    '## Done\n- Bake rye bread <!-- id=facade0123.0 by=agent branch=sourdough -->',
    '## Decided\n- Bread is rye <!-- id=1111111111.1 by=user branch=baguette -->',
    '## Encountered\n- The oven leaks',
  ];
  shop.write(`.memory/sessions/${daysAgo(1)}.md`, `${lines.join('\n')}\n`);
  shop.write('.memory/long_memory.md', '## Hardware\nOne mixer.\n');
  shop.carryover('condense');
  shop.note('Answer briefly', '--scope', 'user');
  const page = await open(shop);
  const found = () => page.locator('#results:visible .text').allTextContents();

  for (const [query, ...texts] of [
    ['briefly', 'Answer briefly'],
    ['mixer', 'One mixer.'],
    ['"rye bread"', 'Bake rye bread'],
    ['“is rye', 'Bread is rye'],
    ["'oven'", 'The oven leaks'],
    ['decided rye', 'Bread is rye'],
    ['leaking ovens', 'The oven leaks'],
    ['oven unheard', 'The oven leaks'],
    ['hardware', 'One mixer.'],
    ['encountered', 'The oven leaks'],
    ['count'],
    ['sourdough', 'Bake rye bread'],
    ['cade'],
    ['facade0123.0', 'Bake rye bread'],
  ]) {
    await page.fill('#query', query);
    expect(await found(), query).toEqual(texts);
  }

  await page.fill('#query', 'oven & #1%');
  await page.reload();
  expect(await page.inputValue('#query')).toBe('oven & #1%');
  await page.fill('#query', 'oven');
  await page.click('#results .meta a');
  await shows(() => page.isVisible('#chosen')).toBe(true);
  await page.goBack();
  await shows(found).toEqual(['The oven leaks']);
  await page.goBack();
  await shows(() => page.isVisible('#long-memory')).toBe(true);
  expect(await page.inputValue('#query')).toBe('');
});

test('j and k scroll to the day, and an address without items leads to the day before it', async () => {
  const shop = project();
  const lines = (what) => Array.from({ length: 30 }, (_, index) => `${what} ${index}`).join('\n- ');
  logDays(shop, { 1: lines('Bake'), 5: lines('Knead'), 9: lines('Sweep') });
  shop.write('.memory/long_memory.md', `## Decided\n- ${lines('Rule')}\n`);
  const page = await open(shop, { viewport: { width: 1000, height: 500 } });
  const inView = async () => {
    const { y } = await page.locator('.day h3').first().boundingBox();
    return y > 60 && y < 480 && [await firstDay(page), new URL(page.url()).hash];
  };
  const day = (age) => [daysAgo(age), `#${daysAgo(age)}`];

  expect(await inView()).toBe(false);
  await page.keyboard.press('j');
  await shows(inView).toEqual(day(5));
  await page.evaluate(() => scrollTo(0, 0));
  await page.keyboard.press('k');
  await shows(inView).toEqual(day(1));

  await page.evaluate((date) => location.assign(`#${date}`), daysAgo(7));
  await shows(() => firstDay(page)).toBe(daysAgo(9));
  await page.click('nav >> text=Open work');
  await shows(() => firstDay(page)).toBe(daysAgo(1));
  await page.goBack();
  await shows(() => firstDay(page)).toBe(daysAgo(9));
  await page.evaluate(() => location.assign('#nothing'));
  await shows(() => firstDay(page)).toBe(daysAgo(1));
});

test("a handoff's fenced code, tables and links are shown as such", async () => {
  const shop = project();
  const code = '# not a heading\n\n  echo `date` | wc';
  const table = '| Slot | Left |\n|---|--:|\n| `a \\| b` | **2** |';
  const links =
    '[the race](https://example.com/Race_(software)), [the code](src/slots.ts), [this](javascript:alert(1))';
  saveHandoff(shop, `## Diagnosis\n\`\`\`sh\n${code}\n\`\`\`\n${table}\n\n![](x.png) <b>See</b> ${links}.\n`);
  const shown = (await open(shop)).locator('#handoffs .document');

  expect(await shown.locator('pre').textContent()).toBe(`${code}\n`);
  expect(await shown.locator('th, td').allTextContents()).toEqual(['Slot', 'Left', 'a | b', '2']);
  expect(await shown.locator('a').getAttribute('href')).toBe('https://example.com/Race_(software)');
  expect(await shown.textContent()).toContain(
    '![](x.png) <b>See</b> the race, [the code](src/slots.ts), [this](javascript:alert(1)).',
  );
});

test("entries are whole, and a person's prose, facts off the page, quotes and end dates are shown and found", async () => {
  const shop = project();
  const token = `ghp_${randomText(36)}`;
  shop.session().user('Why is it slow?').reply('The oven is cold.\n\nIts thermostat sticks at dawn.').stop();
  const day = `.memory/sessions/${today()}.md`;
  shop.write(
    day,
    `${shop.read(day)}\n## Standup\n- Order flour\n\nThe miller calls with ${token}.\n<private>\n## Salaries\n</private>\n\nRest.\n`,
  );
  shop.note('Sell stollen', '--expires', '2099-12-24');
  shop.write('.memory/facts.md', `## Learned\n- ${today()} Rye needs ${token} <!-- id=0123456789.aaaa -->\n`);
  const details = { id: '0123456789.aaaa', by: 'model', quote: 'it never rises', when: ['levain'], author: 'Teammate' };
  shop.write('.memory/facts.jsonl', `${shop.read('.memory/facts.jsonl')}${JSON.stringify(details)}\n`);
  const page = await open(shop);

  expect(await page.innerText('#days')).toMatch(/slow.*cold.*thermostat sticks.*Standup.*flour.*miller calls/s);
  expect(await page.innerText('#long-memory')).toMatch(/stollen\s+Until\s+2099-12-24/);
  expect(await page.innerText('#facts')).toMatch(/Rye needs.*Quote\s+“it never rises”.*from Teammate/s);
  for (const secret of [token, 'Salaries']) expect(await page.content()).not.toContain(secret);
  for (const [query, text] of Object.entries({ thermostat: 'slow', miller: 'miller', flour: 'flour', levain: 'Rye' })) {
    expect(shop.carryover('search', query)).toContain(text);
    await page.fill('#query', query);
    expect(await page.locator('#results .text').allTextContents()).toEqual([expect.stringContaining(text)]);
  }
});

test('a correction that was dropped is said to be dropped', async () => {
  const shop = project();
  shop.carryover('drop', shop.note('Close at six', '--replaces', shop.note('Close at midnight').id).id);
  const page = await open(shop);
  expect(await page.innerText('#decisions')).toMatch(/midnight\s+Replaced by\s+Close at six \(since dropped\)/);
  expect(await page.locator('#days .dropped .badge').allTextContents()).toEqual(['dropped']);
});

test('Esc or Back after a search keeps the place, and buttons lie inside the row that is pointed at', async () => {
  const shop = project();
  logDays(shop, { 1: Array.from({ length: 40 }, (_, index) => `Bake ${index}`).join('\n- ') });
  const page = await open(shop);
  await page.click('#days .more');
  const row = page.locator('#days .item').nth(30);
  await row.scrollIntoViewIfNeeded();
  const box = await row.boundingBox();
  for (const leave of [() => page.keyboard.press('Escape'), () => page.goBack()]) {
    await page.keyboard.type('/bake');
    expect(await row.isVisible()).toBe(false);
    await leave();
    await shows(() => row.boundingBox()).toEqual(box);
  }

  await page.mouse.move(box.x + 40, box.y + box.height - 1);
  const seen = (all) => all.flatMap((each, index) => (getComputedStyle(each).opacity === '1' ? index : []));
  expect(await page.locator('#days .commands').evaluateAll(seen)).toEqual([30]);
  const buttons = await row.locator('.commands').boundingBox();
  expect(buttons.y).toBeGreaterThan(box.y);
  expect(buttons.y + buttons.height).toBeLessThan(box.y + box.height);

  await page.keyboard.type('/bake');
  const result = page.locator('#results .meta a').nth(30);
  await result.scrollIntoViewIfNeeded();
  const place = await result.boundingBox();
  await result.click();
  await page.goBack();
  await shows(() => result.boundingBox()).toEqual(place);
});

test('an empty memory says so', async () => {
  const text = await (await open(project())).innerText('main');
  expect(text).toMatch(/Nothing lasting.*0 items on 0 days.*Nothing has been logged.*handed nothing/s);
});

test('search ignores case and accents, and leads to the item in its day', async () => {
  const shop = project();
  logDays(shop, { 1: 'Bake bread', 40: 'Rename the Café menu', 41: 'カートを修正' });
  saveHandoff(shop, '## Diagnosis\nThe cafe menu is cached.\n');
  const page = await open(shop);

  await page.keyboard.type('/menu CAFE');
  expect(await page.innerText('#results aside')).toBe('2 results');
  expect(await page.innerText('#results dd')).toBe('The cafe menu is cached.');
  const marked = () =>
    [...CSS.highlights.get('found')].map((at) => at.startContainer.data.slice(at.startOffset, at.endOffset));
  expect((await page.evaluate(marked)).slice(-2)).toEqual(['menu', 'Café']);
  expect(await page.innerText('main')).not.toContain('bread');
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await shows(() => page.locator('#chosen:focus').allInnerTexts()).toEqual([expect.stringContaining('Café')]);
  expect(await firstDay(page)).toBe(daysAgo(40));

  for (const [query, results] of [
    ['修正', '1 result'],
    ['.* (', '0 results'],
  ]) {
    await page.fill('#query', query);
    expect(await page.innerText('#results aside')).toBe(results);
  }
  await page.keyboard.press('Escape');
  await shows(() => page.isVisible('#days')).toBe(true);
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
  expect(await page.getAttribute(':focus', 'title')).toContain(`${daysAgo(7)}: 1 item`);
  await page.keyboard.press('k');
  await shows(() => firstDay(page)).toBe(today());
  await page.evaluate((date) => location.assign(`#${date}`), daysAgo(800));
  await shows(() => firstDay(page)).toBe(daysAgo(800));
  await page.goBack();
  await shows(() => firstDay(page)).toBe(today());
});

test('remembered text stays text', async () => {
  const markup = '</script></pre><img src=x><script>document.title="changed"</script><!-- $& &amp;';
  const shop = project({ name: '<img src=x> & co' });
  shop.note(markup);
  saveHandoff(shop, `## Diagnosis ${markup}\n${markup}\n\n</template><img src=x>\n\nSee <code><img src=x>\n`);
  const page = await open(shop);

  for (const place of ['#long-memory', '#days', '#decisions', '#briefing'])
    expect(await page.innerText(place)).toContain(markup);
  await page.fill('#query', '<img');
  expect(await page.innerText('#results')).toContain(markup);
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.title()).toBe('<img src=x> & co: memory');
});

test.each(['light', 'dark'])(
  'a %s system is followed until the switch is pressed, which is remembered',
  async (colorScheme) => {
    const page = await open(project(), { colorScheme });
    const isDark = async () =>
      Number((await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/)[0]) < 128;
    expect(await isDark()).toBe(colorScheme === 'dark');
    await page.click('#theme');
    await page.reload();
    expect(await isDark()).toBe(colorScheme !== 'dark');
  },
);

test("nothing is wider than a phone's screen", async () => {
  const shop = project({ name: 'shop'.repeat(30) });
  shop.git('switch', '-qc', 'branch'.repeat(20));
  for (const section of ['decided', 'pending']) shop.note(`\`${'path/'.repeat(60)}\``, '--section', section);
  saveHandoff(shop, `## Diagnosis\n~~~\n${'wide '.repeat(60)}\n~~~\n${'| column '.repeat(20)}\n${'|---'.repeat(20)}\n`);
  const page = await open(shop, { viewport: { width: 320, height: 640 }, hasTouch: true });
  await page.tap('#handoffs summary');
  await page.locator('#long-memory').getByRole('button', { name: 'Correct' }).first().tap();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  const square = await page.locator('.squares [aria-current]').boundingBox();
  expect(square.x + square.width).toBeLessThan(320);
});
