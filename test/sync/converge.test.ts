import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ledgerEntry } from '../../lib/core/format/ledger.ts';
import { Folder } from '../../lib/core/store/folder.ts';
import { mergeIncoming } from '../../lib/features/sync/incoming.ts';
import { filesToShare, worthCommitting } from '../../lib/features/sync/outgoing.ts';
import { Memory } from '../../lib/old/store/memory.ts';
import { transact } from '../../lib/old/store/transaction.ts';
import { daysAgo } from '../support/project.ts';
import { sharedFiles, syncInTurn, team } from './team.ts';

const CAP = 1200;
const LONG = 'long_memory.md';
const SECTIONS = ['done', 'decided', 'encountered', 'pending'];

/** What one person does to their store, and what must be true of every store in the end. */
class Story {
  private serial = 0;
  readonly kept = new Set();
  readonly gone = new Set();
  readonly closed = new Set();

  act(folder, action, choice) {
    const word = `w${String(++this.serial).padStart(3, '0')}`;
    const items = new Memory(folder).allItems().filter(({ id }) => !id.endsWith('.hand'));
    const item = items[choice % items.length];
    const change = (work) =>
      transact(folder, (store) => {
        work(store);
        store.save(CAP);
      });
    const edit = (name, from, to) => folder.write(name, folder.read(name).text.replace(from, to));
    const add = (store, fields = {}) => {
      const [date, section] = [daysAgo(choice % 2), SECTIONS[(choice >> 1) % 4]];
      const id = `${String(this.serial).padStart(10, '0')}.${section === 'done' ? '0' : 'abcd'}`;
      this.kept.add(id);
      return store
        .day(date)
        .put({ id, date, time: `0${choice % 3}:00`, section, text: `Fact ${word}`, by: 'user', ...fields });
    };
    if (action === 'add' || !item) return change(add);
    const day = `sessions/${item.date}.md`;
    const line = new RegExp(`.*id=${item.id} .*\n`);
    if (action === 'replace') change((store) => store.replace(item, add(store, { replaces: [item.id] }).id));
    if (action === 'close' && item.section === 'pending') {
      change((store) => store.close(item));
      this.closed.add(item.id);
    }
    if (action === 'forget') {
      change((store) => store.adopt([ledgerEntry('forgotten', item.id)]));
      this.gone.add(item.id);
    }
    if (action === 'forget' || action === 'delete') this.kept.delete(item.id);
    if (action === 'delete') edit(day, line, '');
    if (action === 'reword') edit(day, line, (old) => old.replace(' <!--', ` ${word} <!--`));
    if (action === 'delete long') edit(LONG, line, '');
    if (action === 'reword long') edit(LONG, line, (old) => old.replace(' <!--', ` ${word} <!--`));
    if (action === 'type' || action === 'write') {
      const name = choice % 3 ? day : LONG;
      if (action === 'type') edit(name, '## Decided\n', `## Decided\n- Typed ${word}\n`);
      else edit(name, /$/, `\n${choice % 2 ? '## Notes\n' : ''}Prose ${word}.\n`);
      this.kept.add(word);
    }
  }

  check(files) {
    const everything = Object.values(files).join('');
    const log = Object.entries(files).flatMap(([name, text]) => (name.startsWith('sessions/') ? text.split('\n') : []));
    for (const mark of this.kept) expect(everything).toContain(mark.startsWith('w') ? mark : `id=${mark} `);
    for (const id of this.gone) expect(everything).not.toContain(`id=${id} `);
    const ids = log.flatMap((line) => /id=(\S+)/.exec(line)?.[1] ?? []);
    expect(ids).toEqual([...new Set(ids)]);
    for (const id of this.closed) expect(log.find((line) => line.includes(`id=${id} `)) ?? '[x]').toContain('[x]');
  }
}

const EDITS = ['replace', 'close', 'forget', 'delete', 'reword', 'delete long', 'reword long', 'type', 'write'];
const steps = (minLength, maxLength) =>
  fc.array(
    fc.tuple(
      fc.nat(2),
      fc.oneof(fc.constant('sync'), fc.constantFrom('add', 'add', 'lost push'), fc.constantFrom(...EDITS)),
      fc.nat(47),
    ),
    { minLength, maxLength },
  );
const anyOrder = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });

test('any order of edits and syncs among three stores converges, and loses nothing', () => {
  const property = fc.property(steps(15, 45), anyOrder, anyOrder, (plan, first, second) => {
    const root = mkdtempSync(join(tmpdir(), 'carryover-'));
    const stores = [0, 1, 2].map((name) => ({ memory: new Folder(join(root, String(name))), base: new Map() }));
    for (const { memory } of stores) memory.write('config.json', JSON.stringify({ longMemoryBytes: CAP }));
    let remote = new Map();
    const sync = (clone, isPushed = true) =>
      transact(clone.memory, (opened) => {
        const settings = { longMemoryBytes: CAP, retentionDays: 0 };
        const { store } = mergeIncoming(opened, clone, settings, { base: clone.base, theirs: remote });
        const changes = worthCommitting(remote, filesToShare(store, { files: remote, newer: [] }, CAP, false));
        if (isPushed) remote = new Map([...remote, ...changes]);
        clone.base = remote;
        return [...changes.keys()];
      });
    try {
      const story = new Story();
      for (const [who, action, choice] of plan) {
        if (action === 'sync' || action === 'lost push') sync(stores[who], action === 'sync');
        else story.act(stores[who].memory, action, choice);
      }
      for (const who of first) sync(stores[who]);
      for (const who of second) expect(sync(stores[who])).toEqual([]);
      const [one, ...others] = stores.map(({ memory }) =>
        Object.fromEntries(memory.walk().flatMap((name) => (name[0] === '.' ? [] : [[name, memory.read(name).text]]))),
      );
      expect(others).toEqual([one, one]);
      story.check(one);
    } finally {
      rmSync(root, { recursive: true });
    }
  });
  fc.assert(property, {
    seed: Number(process.env.SEED ?? 6),
    numRuns: Number(process.env.RUNS ?? 30),
    endOnFailure: true,
  });
});

test('so do three real clones, syncing through git all at once', async () => {
  const { clones } = team(['Ana', 'Ben', 'Cy']);
  const story = new Story();
  for (const plan of fc.sample(steps(12, 12), { seed: 6, numRuns: 3 })) {
    for (const [who, action, choice] of plan) story.act(new Folder(clones[who].path('.memory')), action, choice);
    const program = '.claude/hooks/carryover/cli.cjs';
    const results = await Promise.all(clones.map((clone) => clone.start('node', [program, 'sync', '--yes'])));
    expect(results.map(({ code, stderr }) => code || stderr)).toEqual(['', '', '']);
  }
  syncInTurn(...clones);
  const [one, ...others] = clones.map(sharedFiles);
  expect(others).toEqual([one, one]);
  story.check(one);
});
