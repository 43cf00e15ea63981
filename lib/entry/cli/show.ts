import { headlineOf, messagesOf } from '../../core/diary/exchange.ts';
import type { Fact } from '../../core/facts/facts.ts';
import { entryId, type Item, titleOf, turnOf } from '../../core/format/item.ts';
import { personalStore } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { printable } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { byTime, daysBetween } from '../../core/text/time.ts';
import { findItem, noSuchItem } from '../../features/notes/find.ts';
import { itemsIn, sourcesBySegment } from '../../features/search/refresh.ts';
import { type Hit, itemsElsewhere, withReplacements } from '../../features/search/search.ts';
import { type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject } from './project.ts';
import { hitJson, hitText } from './search.ts';

/** How far from a turn the rest of its session is looked for. */
const SESSION_DAYS = 7;

export async function run(id: string, { json }: JsonFlag): Promise<void> {
  const { project } = await openProject('read');
  const own = new Store(project.memory);
  if (own.ledger.has('forgotten', id) && id.includes('.'))
    throw new Problem('That item was forgotten.', 'It cannot be shown.');
  const store = [own, new Store(personalStore())].find((each) => lookUp(each, id)) ?? own;
  const item: (Hit & Pick<Fact, 'quote'>) | undefined =
    lookUp(store, id) ?? (await itemsElsewhere(project, own.warnings)).find((each) => each.id === id);
  if (!item) throw noSuchItem();
  const near = store.itemsOn(store.dates().filter((date) => Math.abs(daysBetween(date, item.date)) <= SESSION_DAYS));
  const items = near.filter((other) => turnOf(other.id) === turnOf(item.id));
  const entry = items.find((other) => other.id.endsWith('.0'));
  const turns = near
    .filter(({ session, id: other }) => session && session === item.session && other.endsWith('.0'))
    .sort(byTime);
  const lineage = lineageOf(item, store, near);
  const quote = item.quote && store.redact(item.quote);
  printWarnings(own.warnings);
  if (json) {
    const { request: goal = null, outcome = null } = entry ? headlineOf(entry) : {};
    const files = [...new Set(items.flatMap((each) => each.files ?? []))];
    const relatives = lineage.map(({ relation, ...other }) => ({ relation, ...hitJson(other) }));
    const story = {
      items: items.map(hitJson),
      turns: turns.map(hitJson),
      lineage: relatives,
      exchange: exchangeOf(entry),
    };
    return printJson({ ...hitJson(item), quote: quote ?? null, goal, outcome, files, ...story });
  }
  const part = (title: string, texts: string[]): string[] =>
    texts.length > 0 ? ['', styled('bold', title), ...texts] : [];
  const whole = (each: Hit): string =>
    hitText(each) + printable(each.body ? `\n${each.body}` : '').replace(/\n(?=.)/g, '\n  ');
  print(
    whole(item),
    ...part('Quote', quote ? [`  ${printable(quote)}`] : []),
    ...part('The rest of its turn', items.filter((other) => other.id !== item.id).map(whole)),
    ...lineage.flatMap((other) =>
      part(titleOf(other.relation), [other.relation === 'derives from' ? whole(other) : hitText(other)]),
    ),
    ...part('Its session', turns.length > 1 ? turns.map(hitText) : []),
  );
}

/** A turn's id stands for its entry. Prose has an id only when it is read as such. */
function lookUp(store: Store, id: string): Item | undefined {
  const prose = (): Item[] =>
    [...sourcesBySegment(store).values()].flat().flatMap((source) => itemsIn(store, source) ?? []);
  const found = findItem(store, /^[0-9a-f]{10}$/.test(id) ? entryId(id) : id) ?? findItem(store, id);
  return found ?? (id.endsWith('.hand') ? prose().find((item) => item.id === id) : undefined);
}

/** What it replaced, what it derives from and what replaced it, oldest first. */
function lineageOf(item: Item, store: Store, near: readonly Item[]): (Item & { relation: string })[] {
  const dates = item.isFact ? store.dates() : [];
  const replaced = store.shown(dates.flatMap((date) => store.dayIfReadable(date)?.matching(/ replaced=/g) ?? []));
  const earlier = [item];
  for (const later of earlier)
    earlier.push(
      ...replaced.filter((each) => each.replacedBy === later.id && each.id !== item.id && !earlier.includes(each)),
    );
  const sources = near.filter(
    ({ id }) => turnOf(id) !== turnOf(item.id) && item.sources?.some((source) => entryId(turnOf(source)) === id),
  );
  const related = (relation: string, items: Item[]): (Item & { relation: string })[] =>
    items.map((each) => ({ ...each, relation }));
  return [
    ...related('replaces', earlier.slice(1).reverse()),
    ...related('derives from', sources),
    ...related('replaced by', withReplacements(item, store).reverse().slice(1)),
  ];
}

function exchangeOf(entry: Item | undefined): object | null {
  if (!entry) return null;
  const [request, ...steps] = messagesOf(entry);
  const reply = steps.at(-1)?.voice === 'reply' ? steps.pop()?.text : '';
  return {
    request: request?.text,
    steps: steps.map(({ voice, text }) => `${voice === 'user' ? 'User' : 'Agent'}: ${text}`),
    reply,
  };
}
