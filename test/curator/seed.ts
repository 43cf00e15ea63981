import { textHash } from '../../lib/old/memory/item.ts';
import { formatLine } from '../../lib/old/memory/line.ts';
import { daysAgo } from '../support/project.ts';

export const DECISIONS = [
  'Use npm for installing packages.',
  'Keep prices in integer cents.',
  'Store all prices as whole cents, since floats drifted.',
  'Sessions live in Redis with a sliding expiry.',
  'Images are resized at upload time.',
  'Invoices get sequential numbers per year.',
  'Search runs on Postgres trigram indexes.',
  'Emails go through a retry queue.',
];

/**
 * Logs a day of last week by hand, so that a test does not depend on what the rules select. Returns the ids.
 * An entry is a decision's text, or the fields of an item.
 */
export function seed(shop, entries: unknown[] = DECISIONS) {
  const date = daysAgo(7);
  const items = entries.map((entry, index) => {
    const fields = typeof entry === 'string' ? { text: entry } : entry;
    const id = `${String(index).padStart(10, 'a')}.00aa`;
    const usual = { id, date, time: '10:00', tz: '+00:00', section: 'decided', by: 'agent', weight: 6, branch: 'main' };
    return { ...usual, ...fields, hash: textHash(fields.text) };
  });
  const sections = ['Done', 'Decided', 'Encountered', 'Pending'].map((title) => {
    const own = items.filter(({ section }) => section === title.toLowerCase());
    return [`## ${title}`, ...own.map((item) => formatLine(item, 'time'))].join('\n');
  });
  shop.write(`.memory/sessions/${date}.md`, `---\nformat: 1\ndate: ${date}\n---\n${sections.join('\n\n')}\n`);
  shop.carryover('condense', '--rebuild');
  return items.map(({ id }) => id);
}

/** Captures what the session has done, and returns the id of its last turn. */
export function captured(shop, session) {
  session.stop();
  return shop.items('done').at(-1).turn;
}

/** A turn with facts in it that no rule takes for a decision. */
export const ordinaryTurn = (shop) =>
  captured(
    shop,
    shop
      .session()
      .user('Look at the lockfile and the gift cards')
      .edit('src/gift.ts')
      .bash('git commit -m gift', '[main 9f2c1ab] gift\n 1 file changed')
      .reply('The lockfile comes from pnpm these days. Gift cards skip the tax step in src/gift.ts. Refunds work.'),
  );
