import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Day, mergeDays } from '../../lib/core/diary/day.ts';
import { condense } from '../../lib/core/facts/condense.ts';
import { Facts } from '../../lib/core/facts/facts.ts';
import { mergeFacts } from '../../lib/core/facts/merge.ts';
import { Memory } from '../../lib/core/store/memory.ts';
import { today } from '../support/project.ts';
import { sharedFiles, syncInTurn, team } from './team.ts';

const CAP = 420;
const DATE = today();
const SECTIONS = ['decided', 'encountered', 'pending'];
const SEED = Number(process.env.SEED ?? 6);

const factsOf = (texts) => new Facts((name) => texts[name]);

/** What people do to their memories, and what must be true of every one in the end. */
class Story {
  private serial = 0;
  /** Words that must be there, each with the item that it stands in, whose deletion may take it along. */
  private readonly kept = new Map();
  private readonly ended = new Set();
  private readonly edited = new Set();

  newItem(choice) {
    const id = `${String(++this.serial).padStart(10, '0')}.abcd`;
    const text = `Fact ${this.word(id)}`;
    return { id, date: DATE, time: `0${choice % 3}:00`, section: SECTIONS[choice % 3], text, by: 'model' };
  }

  /** An edit of a file's text. */
  edit(text, action, choice) {
    if (action === 'type') return text.replace(/^## .*\n/m, (heading) => `${heading}- Typed ${this.word()}\n`);
    if (action === 'write') return `${text}\n${choice % 2 ? '## Notes\n' : ''}Prose ${this.word()}.\n`;
    const lines = [...text.matchAll(/.*id=(\S+) .*\n/g)];
    const [line, id] = lines[choice % lines.length] ?? [];
    if (!line) return text;
    if (action === 'delete') {
      this.ended.add(id);
      for (const word of line.match(/w\d+w/g)) this.kept.delete(word);
      return text.replace(line, '');
    }
    this.edited.add(id);
    if (action === 'reword') return text.replace(line, line.replace(' <!--', ` ${this.word(id)} <!--`));
    return text.includes('# Long')
      ? `${text.replace(line, '')}\n## Pinned\n${line}`
      : text.replace(line, line.replace(/^- (?!\[)/, '- [x] '));
  }

  check(everything) {
    for (const word of this.kept.keys()) expect(everything).toContain(word);
    const ids = everything.match(/id=\S+/g) ?? [];
    expect(ids).toEqual([...new Set(ids)]);
    for (const id of this.ended) if (!this.edited.has(id)) expect(everything).not.toContain(id);
  }

  private word(id?) {
    const word = `w${++this.serial}w`;
    this.kept.set(word, id);
    return word;
  }
}

const FACTS = {
  empty: factsOf({ page: '', rest: '', details: '' }).texts(),
  text: ({ page, rest }) => page + rest,
  settle(facts) {
    condense(facts, CAP);
    return facts.texts();
  },
  act(story, texts, action, choice) {
    const file = choice % 4 || action === 'pin or tick' ? 'page' : 'rest';
    const facts = factsOf(action === 'add' ? texts : { ...texts, [file]: story.edit(texts[file], action, choice) });
    if (action === 'add') facts.add(story.newItem(choice));
    return FACTS.settle(facts);
  },
  merge: (sides) => FACTS.settle(factsOf(mergeFacts(sides))),
};

const DAY = {
  empty: new Day(DATE).toString(),
  text: (text) => text,
  act(story, text, action, choice) {
    const day = new Day(DATE, action === 'add' ? text : story.edit(text, action, choice));
    if (action === 'add') day.put(story.newItem(choice));
    return day.toString();
  },
  merge: (sides) => new Day(DATE, mergeDays(DATE, sides)).toString(),
};

const EDITS = ['delete', 'reword', 'pin or tick', 'type', 'write'];
const steps = (minLength, maxLength, ...syncs) =>
  fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...syncs, 'add', 'add', 'add', ...EDITS), fc.nat(47)), {
    minLength,
    maxLength,
  });

test.each(Object.entries({ facts: FACTS, day: DAY }))(
  'any order of edits and merges of the %s is symmetric, converges, and loses nothing',
  (_name, kind) => {
    const plans = steps(15, 60, 'sync', 'sync', 'sync', 'sync', 'lost push', 'lost base');
    const property = fc.property(plans, fc.shuffledSubarray([0, 1, 2], { minLength: 3 }), (plan, order) => {
      const clones = order.map(() => ({ own: kind.empty, base: kind.empty }));
      let remote = kind.empty;
      const sync = (clone, action = 'sync') => {
        const merged = kind.merge([clone.base, clone.own, remote]);
        expect(kind.merge([clone.base, remote, clone.own])).toEqual(merged);
        clone.own = merged;
        if (action === 'sync') remote = merged;
        // A kill between the merge and its record.
        if (action === 'lost base') clone.own = kind.merge([clone.base, merged, remote]);
        clone.base = remote;
      };
      const story = new Story();
      for (const [who, action, choice] of plan) {
        if (/sync|lost/.test(action)) sync(clones[who], action);
        else clones[who].own = kind.act(story, clones[who].own, action, choice);
      }
      for (const who of order) sync(clones[who]);
      const settled = remote;
      for (const clone of clones) sync(clone);
      expect(clones.map(({ own }) => own)).toEqual([settled, settled, settled]);
      story.check(kind.text(settled));
    });
    fc.assert(property, { seed: SEED, numRuns: Number(process.env.RUNS ?? 12) });
  },
);

test('with no common version, a rewording takes the place of the words that a program wrote', () => {
  const own = FACTS.act(new Story(), FACTS.empty, 'add', 0);
  const reworded = { ...own, page: own.page.replace('Fact', 'A fact') };
  for (const sides of [
    [own, reworded],
    [reworded, own],
  ])
    expect(FACTS.merge([undefined, ...sides])).toEqual(reworded);
});

test('so do three real clones, syncing through git all at once', async () => {
  const { clones } = team(['Ana', 'Ben', 'Cy']);
  clones[0].carryover('config', 'longMemoryBytes', `${CAP}`);
  const story = new Story();
  for (const plan of fc.sample(steps(15, 15), { seed: SEED, numRuns: Number(process.env.ROUNDS ?? 1) })) {
    for (const [who, action, choice] of plan) {
      new Memory(clones[who].path('.memory'), () => CAP).transact((store) => {
        store.setFacts(FACTS.act(story, store.facts.texts(), action, choice));
        store.save();
      });
    }
    const program = '.claude/hooks/carryover/cli.cjs';
    const results = await Promise.all(clones.map((clone) => clone.start('node', [program, 'sync', '--yes'])));
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  }
  syncInTurn(...clones);
  const [one, ...others] = clones.map((clone) => sharedFiles(clone));
  expect(others).toEqual([one, one]);
  story.check(Object.values(one).join(''));
});
