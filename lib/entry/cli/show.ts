import { headlineOf, messagesOf } from '../../core/diary/exchange.ts';
import { FACT_FILES, type Fact } from '../../core/facts/facts.ts';
import { entryId, type Item, isTypedId, titleOf, turnOf } from '../../core/format/item.ts';
import { personalStore } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { printable } from '../../core/text/cut.ts';
import { daysBetween } from '../../core/text/time.ts';
import { findItem, itemWithId, noSuchItem } from '../../features/notes/find.ts';
import { itemsIn } from '../../features/search/refresh.ts';
import { type Hit, itemsElsewhere, withReplacements } from '../../features/search/search.ts';
import { type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject } from './project.ts';
import { hitJson, hitText } from './search.ts';

/** How far from a turn the rest of its session is looked for. */
const SESSION_DAYS = 7;
const REPLACED = / replaced=/g;

export async function run(id: string, { json }: JsonFlag): Promise<void> {
  const { project } = await openProject('read');
  const own = new Store(project.memory);
  const found = lookUp(own, id);
  const item: Hit | undefined = found ?? itemWithId(await itemsElsewhere(project, own.warnings), id);
  if (!item) throw noSuchItem();
  const store = found ? own : new Store(personalStore());
  const near = store.itemsOn(store.dates().filter((date) => Math.abs(daysBetween(date, item.date)) <= SESSION_DAYS));
  const items = near.filter((other) => turnOf(other.id) === turnOf(item.id));
  const entries = near.filter((other) => other.id.endsWith('.0'));
  const turns = entries.filter(({ session }) => session && session === item.session);
  const { sources = [], quote = '' } = item as Fact;
  const ended = item.isFact ? store.dates().flatMap((date) => store.dayIfReadable(date)?.matching(REPLACED) ?? []) : [];
  const lineage = Object.entries({
    replaces: store.shown(ended.filter(({ replacedBy }) => replacedBy === item.id)),
    'derives from': entries.filter((entry) => entry.id !== item.id && sources.map(turnOf).includes(turnOf(entry.id))),
    'replaced by': withReplacements(item, store).reverse().slice(1),
  });
  const evidence = store.redact(quote) || null;
  printWarnings(own.warnings);
  if (json) {
    const relatives = lineage.flatMap(([relation, others]) => others.map((each) => ({ relation, ...hitJson(each) })));
    const lists = { items: items.map(hitJson), turns: turns.map(hitJson), lineage: relatives };
    const entry = entries.find((each) => items.includes(each));
    return printJson({ ...hitJson(item), quote: evidence, ...turnJson(entry), ...lists });
  }
  const whole = (each: Hit): string => hitText(each, each.body);
  const parts = Object.entries({
    quote: evidence ? [`  ${printable(evidence)}`] : [],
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

function turnJson(entry: Item | undefined): object {
  if (!entry) return { goal: null, outcome: null, files: [], exchange: null };
  const { request: goal, outcome } = headlineOf(entry);
  const [request, ...rest] = messagesOf(entry);
  const reply = rest.findLast(({ voice }) => voice === 'reply');
  const steps = rest.flatMap((each) => (each === reply ? [] : `${each.voice === 'user' ? 'User: ' : ''}${each.text}`));
  const exchange = { request: request?.text, steps, reply: reply?.text ?? '' };
  return { goal, outcome, files: entry.files ?? [], exchange };
}
