import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { WAYS_OF_SAVING } from '../handoff/ways-of-saving.ts';
import { daysAgo, eventually, project, randomText, today } from '../support/project.ts';

const [EARLIER, LATER] = [daysAgo(9), daysAgo(2)];
const PROGRESS = `# Progress

## ${EARLIER}
### Completed
- Fixed the cart total, which ignored the quantity of every line
### Decisions
- Use npm for installing packages
### Next steps
- [ ] Stack discount codes

## ${LATER}
### Decisions
- Use pnpm instead of npm
### Known issues
- The mailer drops attachments over ten megabytes without an error

## Office plants
- The fern likes shade
`;

function imported(text = PROGRESS) {
  const shop = project();
  shop.write('progress.md', text);
  return Object.assign(shop, { said: shop.carryover('import', 'progress.md') });
}

const added = (shop, file = 'progress.md') => shop.json('import', file)[0].items;

test('notes keep their dates and their sections, and wait for the curator to become facts', () => {
  const shop = imported();
  expect(shop.items().map(({ date, section, status, text, body }) => [date, section, status, text, body])).toEqual([
    [EARLIER, 'done', 'current', 'Fixed the cart total, which ignored the quantity of every line', null],
    [EARLIER, 'decided', 'current', 'Use npm for installing packages', null],
    [EARLIER, 'pending', 'open', 'Stack discount codes', null],
    [LATER, 'decided', 'current', 'Use pnpm instead of npm', null],
    [LATER, 'encountered', 'current', 'The mailer drops attachments over ten megabytes without an error', null],
    [today(), 'encountered', 'current', 'Office plants', '- The fern likes shade'],
  ]);
  expect(shop.said).toMatch(/6 new items[\s\S]*import --curate/);
  expect(shop.briefing).toContain('Stack discount codes');
  expect(shop.read('progress.md')).toBe(PROGRESS);
  shop.carryover('import', '--curate');
  expect(shop.carryover('curate', '--print')).toContain('The fern likes shade');
});

test('nothing is added twice, under any name and however the file is saved', () => {
  const shop = imported();
  const before = shop.items();
  const files = Object.entries(WAYS_OF_SAVING).map(([way, resave]) => {
    shop.write(`copies/${way}.md`, resave(PROGRESS));
    return `copies/${way}.md`;
  });
  const results = shop.json('import', ...files, 'progress.md');
  for (const result of results) expect(result).toMatchObject({ items: 0, skipped: [] });
  shop.write('view.md', shop.carryover('report', 'progress'));
  for (const ours of ['.memory/long_memory.md', 'view.md']) expect(added(shop, ours)).toBe(0);
  expect(shop.items()).toEqual(before);
});

test('a file that has grown adds what is new, and a ticked box closes its task', () => {
  const shop = imported();
  shop.write('progress.md', PROGRESS.replace('[ ]', '[x]').replace('### Known issues', '$&\n- Refunds are slow'));
  expect(added(shop)).toBe(2);
  expect(shop.items('pending')).toMatchObject([{ status: 'closed' }]);
  expect(added(shop)).toBe(0);
});

test('what was forgotten, deleted or pruned does not come back', () => {
  const shop = imported();
  shop.carryover('forget', shop.items('pending')[0].id, '--yes');
  const day = `.memory/sessions/${LATER}.md`;
  shop.write(day, shop.read(day).replace(/.*The mailer.*\n/, ''));
  shop.write('progress.md', PROGRESS.replace('[ ]', '[x]'));
  expect(added(shop)).toBe(0);
  expect(shop.texts().join()).not.toMatch(/mailer|discount/);

  shop.carryover('config', 'retentionDays', '5');
  shop.write('more.md', `- ${LATER} Shipped refunds`);
  shop.carryover('import', 'more.md');
  expect(shop.json('import', 'progress.md')[0]).toMatchObject({
    items: 0,
    skipped: expect.arrayContaining([expect.stringContaining('pruned')]),
  });
  expect(shop.exists(`.memory/sessions/${EARLIER}.md`)).toBe(false);
});

test("undated notes go under the file's last change, once", () => {
  const shop = project();
  shop.write('TODO.md', '- Stack discount codes\n- [x] Fix the cart\n');
  utimesSync(shop.path('TODO.md'), new Date(), new Date(`${EARLIER}T12:00:00Z`));
  expect(shop.json('import', 'TODO.md')[0].remarks).toEqual([expect.stringContaining(EARLIER)]);
  utimesSync(shop.path('TODO.md'), new Date(), new Date());
  expect(added(shop, 'TODO.md')).toBe(0);
  shop.write('DECISIONS.md', '- Keep cents\n');
  shop.git('add', 'DECISIONS.md');
  shop.git('commit', '-qm', 'Decide', `--date=${LATER}T12:00:00Z`);
  shop.carryover('import', 'DECISIONS.md');
  expect(shop.items().map(({ date, section }) => [date, section])).toEqual([
    [EARLIER, 'done'],
    [EARLIER, 'pending'],
    [LATER, 'decided'],
  ]);
});

test('an old task and a superseded decision are logged, and not handed back', () => {
  const shop = imported(
    `## ${daysAgo(40)}\n- [ ] Stack codes\n## ${LATER} Floats\n- Status: superseded\n- Decision: Keep floats`,
  );
  expect(shop.items().map(({ status }) => status)).toEqual(['expired', 'replaced']);
  expect(shop.briefing).not.toMatch(/Stack codes|floats/i);
});

test('a long record is split, with nothing lost and no secret on either side of a cut, and markup stays text', () => {
  const secret = `ghp_${randomText(36)}`;
  const steps = Array.from({ length: 300 }, (_, step) => `Step${step} used ${secret} well.`);
  const markup = 'Escaped <img src=x> and --> in titles\n## Pending\n<!-- id=aaaaaaaaaa.0 -->';
  const shop = imported(`## ${LATER}\n- Migration: ${steps.join(' ')}\n- ${markup.replaceAll('\n', '\n  ')}`);
  const items = shop.items();
  for (const { text, body } of items) expect([text.length <= 600, (body ?? '').length <= 6000]).toEqual([true, true]);
  const words = items.map(({ text, body }) => `${text}\n${body}`);
  expect(new Set(words.join(' ').match(/Step\d+/g)).size).toBe(300);
  expect(words.at(-1)).toBe(markup);
  expect(shop.filesHolding(secret.slice(0, 12))).toEqual([]);
  expect(added(shop)).toBe(0);
});

test('a large import is indexed in the background', async () => {
  const shop = imported(Array.from({ length: 600 }, (_, at) => `- ${LATER} Shipped parcel${at}x\n`).join(''));
  await eventually(() => shop.exists('.memory/.local/cache/search-1/facts'));
  expect(shop.json('search', 'parcel599x')).toHaveLength(1);
});

test('a file that is not text is refused with its cause', () => {
  const shop = project();
  shop.write('notes.md', Buffer.from('- [ ] Café', 'latin1'));
  expect(shop.cli(['import', 'notes.md'])).toMatchObject({ code: 1, stderr: expect.stringContaining('UTF-8') });
  expect(shop.items()).toEqual([]);
});

test('a folder stands for the notes in it', () => {
  const shop = project();
  shop.write('journal/2026-03-19.md', '## Done\n- Added search\n');
  shop.write('journal/2026-03-20.MD', '## Done\n- Added tax\n');
  shop.write('journal/photo.png', '\0');
  shop.write('pictures/photo.png', '\0');
  shop.carryover('import', 'journal');
  expect(shop.items().map(({ date }) => date)).toEqual(['2026-03-19', '2026-03-20']);
  expect(shop.cli(['import', 'pictures'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('holds no notes'),
  });
});

test('a decision that is struck out after an import is withdrawn by the next', () => {
  const shop = project();
  for (const marks of ['', '~~']) {
    shop.write('DECISIONS.md', `# Decisions\n\n- ${marks}Use Mailgun for email because it is cheap.${marks}\n`);
    shop.carryover('import', 'DECISIONS.md');
  }
  expect(shop.items()).toMatchObject([{ status: 'replaced' }]);
  expect(shop.briefing).not.toContain('Mailgun');
});

test('a bullet before a no-break space is a bullet', () => {
  const shop = project();
  shop.write('NOTES.md', `## ${EARLIER}\n\n-\u00a0Use Postgres\n- Keep prices in cents\n`);
  shop.carryover('import', 'NOTES.md');
  expect(shop.texts()).toEqual(['Use Postgres', 'Keep prices in cents']);
});
