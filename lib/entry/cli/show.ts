import { headlineOf, messagesOf } from '../../core/diary/exchange.ts';
import { FACT_FILES, type Fact } from '../../core/facts/facts.ts';
import { entryId, type Item, isTypedId, titleOf, turnOf } from '../../core/format/item.ts';
import { personalStore } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { printable } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { daysBetween } from '../../core/text/time.ts';
import { findItem, itemWithId, noSuchItem } from '../../features/notes/find.ts';
import { itemsIn } from '../../features/search/refresh.ts';
import { type Hit, itemsElsewhere, withReplacements } from '../../features/search/search.ts';
import { type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject } from './project.ts';
import { hitJson, hitText } from './search.ts';

/** How far from a turn the rest of its session is looked for. */
const SESSION_DAYS = 7;

export async function run(id: string, { json }: JsonFlag): Promise<void> {
  const { project } = await openProject('read');
  const own = new Store(project.memory);
  if (id.includes('.') && own.ledger.has('forgotten', id))
    throw new Problem('That was forgotten.', 'It cannot be shown.');
  const found = id.startsWith('handoff-') ? undefined : lookUp(own, id);
  const item: Hit | undefined = found ?? itemWithId(await itemsElsewhere(project, own.warnings), id);
  if (!item) throw noSuchItem();
  const store = found ? own : new Store(personalStore());
  const near = store.itemsOn(store.dates().filter((date) => Math.abs(daysBetween(date, item.date)) <= SESSION_DAYS));
  const items = near.filter((other) => turnOf(other.id) === turnOf(item.id));
  const entries = near.filter((other) => other.id.endsWith('.0'));
  const turns = entries.filter(({ session }) => session && session === item.session);
  const sources = item.sources?.map(turnOf) ?? [];
  const lineage = Object.entries({
    replaces: replacedBy(item, store),
    'derives from': entries.filter((entry) => entry.id !== item.id && sources.includes(turnOf(entry.id))),
    'replaced by': withReplacements(item, store).reverse().slice(1),
  });
  const quote = store.redact((item as Fact).quote ?? '') || null;
  printWarnings(own.warnings);
  if (json) {
    const relatives = lineage.flatMap(([relation, others]) => others.map((each) => ({ relation, ...hitJson(each) })));
    const lists = { items: items.map(hitJson), turns: turns.map(hitJson), lineage: relatives };
    const entry = entries.find((each) => items.includes(each));
    return printJson({ ...hitJson(item), quote, ...turnJson(entry), ...lists });
  }
  const whole = (each: Hit): string => hitText(each, each.body);
  const parts = Object.entries({
    quote: quote ? [`  ${printable(quote)}`] : [],
    'the rest of its turn': items.filter((other) => other.id !== item.id).map(whole),
    ...Object.fromEntries(lineage.map(([relation, others]) => [relation, others.map(whole)])),
    'its session': turns.length > 1 ? turns.map((turn) => hitText(turn)) : [],
  });
  print(whole(item));
  for (const [title, texts] of parts) if (texts.length > 0) print('', styled('bold', titleOf(title)), ...texts);
}

/** A turn's id stands for its entry. Prose has an id only when it is read as such. */
function lookUp(store: Store, id: string): Item | undefined {
  const found = (/^[0-9a-f]{10}$/.test(id) && findItem(store, entryId(id))) || findItem(store, id);
  const sources = found || !isTypedId(id) ? [] : [...FACT_FILES, ...store.dates()];
  return found ?? sources.flatMap((source) => itemsIn(store, source) ?? []).find((item) => item.id === id);
}

/** What it took the place of, and what that did, oldest first. */
function replacedBy(item: Item, store: Store): Item[] {
  const days = item.isFact ? store.dates().map((date) => store.dayIfReadable(date)) : [];
  const replaced = store.shown(days.flatMap((day) => day?.matching(/ replaced=/g) ?? []));
  const chain = new Set([item]);
  for (const later of chain) for (const line of replaced) if (line.replacedBy === later.id) chain.add(line);
  return [...chain].slice(1).reverse();
}

function turnJson(entry: Item | undefined): object {
  if (!entry) return { goal: null, outcome: null, files: [], exchange: null };
  const { request: goal, outcome } = headlineOf(entry);
  const [request, ...rest] = messagesOf(entry);
  const reply = rest.findLast(({ voice }) => voice === 'reply');
  const steps = rest.flatMap((each) => (each === reply ? [] : `${each.voice === 'user' ? 'User: ' : ''}${each.text}`));
  const exchange = { request: request?.text, steps, reply: reply?.text ?? '' };
  return { goal, outcome, files: entry.files ?? [], exchange };
}
