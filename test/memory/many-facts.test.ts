import { expect, test } from 'vitest';
import { curate, log } from '../search/memory.ts';
import { daysAgo, project } from '../support/project.ts';

/** More facts than a single change looks at, one for each of many days. */
function withManyFacts() {
  const shop = project();
  shop.carryover('config', 'longMemoryBytes', '1500');
  const texts = Array.from({ length: 260 }, (_, age) => `Shelf ${age} holds its own stock.`);
  const ids = curate(shop, texts, (age) => ({ scope: 'project', date: daysAgo(age) }));
  return { shop, ids };
}

test('after single changes among many facts, the page is as a full condensing leaves it', () => {
  const { shop, ids } = withManyFacts();
  const note = shop.note('Keep prices in integer cents.');
  shop.carryover('drop', ids[0], ids[1], ids[259]);
  shop.carryover('drop', note.id);
  const page = shop.longMemory;
  shop.carryover('condense');
  expect(shop.longMemory).toBe(page);
  expect(shop.items().filter(({ status }) => status === 'current')).toHaveLength(257);
  expect(shop.read('.memory/facts.jsonl').trim().split('\n')).toHaveLength(257);
});

test('an old note among many facts is not kept twice, is shown beside its rival, and stays among the decisions', () => {
  const shop = project();
  shop.carryover('config', 'longMemoryBytes', '300');
  const tuesday =
    'Deploys always go out on Tuesday, once the release notes are written and the smoke tests have passed on staging, and never in the week before a trade fair, a stocktaking or the close of a quarter, unless a customer is waiting for a fix that cannot wait.';
  const [id] = curate(shop, [tuesday], () => ({
    by: 'user',
    kind: 'note',
    scope: 'project',
    branch: undefined,
    date: daysAgo(900),
  }));
  const lessons = Array.from({ length: 260 }, (_, age) => `Shelf ${age} holds its own stock.`);
  curate(shop, lessons, (age) => ({ section: 'encountered', kind: 'lesson', scope: 'project', date: daysAgo(age) }));
  expect(shop.note(tuesday).id).toBe(id);
  expect(shop.read('.memory/DECISIONS.md')).toContain('go out on Tuesday');
  expect(shop.carryover('note', tuesday.replace('Tuesday', 'Thursday'))).toContain(`--replaces ${id}`);
});

test("a handoff's draft has a fact of any age", () => {
  const { shop } = withManyFacts();
  curate(shop, ['The till jams when it is cold.'], { scope: 'project', section: 'encountered', date: daysAgo(400) });
  expect(shop.carryover('handoff', 'new', 'till jams')).toContain('when it is cold');
});

test('an old line that is pinned reaches the page at once, and an old day shows its facts as standing', () => {
  const { shop, ids } = withManyFacts();
  const id = log(shop, 400, 'decided', 'The till never goes below zero.');
  shop.session().slash('memories', `pin ${id}`);
  expect(shop.longMemory).toMatch(/## Pinned\n.*never goes below zero/);
  expect(shop.json('log', daysAgo(250))).toMatchObject([{ id: ids[250], status: 'current' }]);
});
