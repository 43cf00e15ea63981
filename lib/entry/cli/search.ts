// The commands that look something up: `search`, `show` and `reload`.
import { isAbsolute, relative, resolve } from 'node:path';
import { headlineOf, messagesOf } from '#diary';
import { FACT_FILES, type Fact } from '#facts';
import { entryId, type Item, isTypedId, SECTIONS, titleOf, turnOf } from '#format';
import type { Project, Store } from '#store';
import { realPath, statOf } from '#system';
import { daysBetween, Problem, printable, UsageProblem } from '#text';
import { briefingWithHandoffs } from '../../features/handoff/handoff.ts';
import { oneOf } from '../../features/notes/add.ts';
import { findItem, itemWithId, noSuchItem, withReplacements } from '../../features/notes/items.ts';
import { briefOnTopic, type Hit, itemsElsewhere, search } from '../../features/search/search.ts';
import { itemsIn } from '../../features/search/search-index.ts';
import { itemJson, itemText, type JsonFlag, print, printJson, styled } from './shared.ts';

type SearchFlags = JsonFlag & Partial<Record<'limit' | 'since' | 'until' | 'section' | 'branch' | 'file', string>>;

export function run(project: Project, words: string[], flags: SearchFlags): void {
  if (flags.limit !== undefined && !/^0*[1-9]\d*$/.test(flags.limit))
    throw new UsageProblem('--limit is not a whole number above 0.', 'Give one, as in --limit 20.');
  const section = flags.section && oneOf('--section', flags.section, SECTIONS);
  const file = flags.file === undefined ? undefined : pathFrom(project, flags.file);
  const filter = { ...flags, limit: Number(flags.limit) || undefined, section, file };
  const hits = search(project, words.join(' ').trim(), filter);
  const texts = hits.map((hit) => itemText(hit, project, hit.passage ? `… ${hit.passage}` : ''));
  flags.json ? printJson(hits.map(hitJson)) : print(texts.join('\n\n') || 'Nothing was found.');
}

/** A path that leads somewhere from here is taken from the project's root; any other is matched as it was typed. */
function pathFrom({ worktree }: Project, value: string): string {
  if (value === '') throw new UsageProblem('--file is empty.', 'Give a path, as in --file src/cart.ts.');
  const isFromHere = isAbsolute(value) || /^\.\.?[\\/]/.test(value) || statOf(resolve(value)) !== undefined;
  return (isFromHere ? relative(worktree, realPath(value)) : value).replaceAll('\\', '/').replace(/\/+$/, '');
}

const hitJson = (hit: Hit): object => ({ ...itemJson(hit), source: hit.source, path: hit.path });

const DAYS_AROUND = 7;

export function show(project: Project, id: string, { json }: JsonFlag): void {
  const own = project.memory.open();
  const found = lookUp(own, id);
  const item: Hit | undefined = found ?? itemWithId(itemsElsewhere(project), id);
  if (!item && own.ledger.has('forgotten', id)) throw new Problem('That item was forgotten.', 'It cannot be shown.');
  if (!item) throw noSuchItem();
  const store = found ? own : project.personal.open();
  const near = store.itemsOn(store.dates().filter((date) => Math.abs(daysBetween(date, item.date)) <= DAYS_AROUND));
  const items = near.filter((other) => turnOf(other.id) === turnOf(item.id));
  const entries = near.filter((other) => other.id.endsWith('.0'));
  const turns = entries.filter(({ session }) => session && session === item.session);
  const { sources = [], quote = '' } = item as Fact;
  const ended = item.isFact ? store.days().flatMap((day) => day.matching(/ replaced=/g)) : [];
  const lineage = Object.entries({
    replaces: store.shown(ended.filter(({ replacedBy }) => replacedBy === item.id)),
    'derives from': entries.filter((entry) => entry.id !== item.id && sources.map(turnOf).includes(turnOf(entry.id))),
    'replaced by': withReplacements(item, store).reverse().slice(1),
  });
  const evidence = store.redact(quote) || null;
  const relatives = lineage.flatMap(([relation, others]) => others.map((each) => ({ relation, ...hitJson(each) })));
  const lists = { items: items.map(hitJson), turns: turns.map(hitJson), lineage: relatives };
  const whole = (each: Hit): string => itemText(each, project);
  const parts = Object.entries({
    quote: evidence ? [`  ${printable(evidence)}`] : [],
    'the rest of its turn': items.filter((other) => other.id !== item.id).map(whole),
    ...Object.fromEntries(lineage.map(([relation, others]) => [relation, others.map(whole)])),
    'its session': turns.length > 1 ? turns.map((turn) => itemText(turn, project, '')) : [],
  });
  const lines = parts.flatMap(([title, texts]) => (texts[0] ? ['', styled('bold', titleOf(title)), ...texts] : []));
  const turn = turnJson(entries.find((each) => items.includes(each)));
  json ? printJson({ ...hitJson(item), quote: evidence, ...turn, ...lists }) : print(whole(item), ...lines);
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

export function reload(project: Project, words: string[], { json }: JsonFlag): void {
  const topic = words.join(' ').trim();
  const briefing = topic ? briefOnTopic(project, topic) : briefingWithHandoffs(project, { folder: process.cwd() });
  const { text, notice, leftOut } = briefing;
  if (json) printJson({ text, notice, leftOut });
  else if (text) print(text);
  else process.stderr.write(topic ? 'Memory holds nothing on that topic.\n' : 'Memory is empty so far.\n');
}
