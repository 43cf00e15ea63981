// Searching everything: the diary, the facts, handoffs and personal notes.
import { type Item, type Section, wordsOf } from '../../core/format/item.ts';
import { alreadyRedacted } from '../../core/redact/redact.ts';
import { type Project, personalStore } from '../../core/store/project.ts';
import { Store, withFact } from '../../core/store/store.ts';
import { asSentence, cut, oneLine } from '../../core/text/cut.ts';
import { dateFrom } from '../../core/text/flag-values.ts';
import type { Problem } from '../../core/text/problem.ts';
import { byTime } from '../../core/text/time.ts';
import { readHandoffs } from '../handoff/read.ts';
import { findItem } from '../notes/find.ts';
import { byScore, type Match, type Ranking, withRanking } from './ranking.ts';
import { itemsIn } from './refresh.ts';
import { searchTerms } from './terms.ts';

const LIMITS = { found: 10, listed: 100 };
/** How many more matches than were asked for get the share of their session or turns. */
const SPARE_MATCHES = 30;
/** After reading this many bytes that the index lacks, refreshing it pays. */
const WORTH_INDEXING = 200_000;
const PASSAGE_LIMIT = 400;

export interface Filter {
  limit?: number;
  since?: string;
  until?: string;
  section?: Section;
  branch?: string;
  /** A file or a folder, from the project's root or by the end of its path. */
  file?: string;
}

export interface Hit extends Item {
  source?: 'personal' | 'handoff';
  path?: string;
  /** The sentence of its body that matches best. */
  passage?: string;
}

export type Results = { hits: Hit[]; warnings: Problem[]; wantsIndex?: boolean };

/** The handoffs and the personal notes. */
export async function itemsElsewhere(project: Project, warnings: Problem[]): Promise<Hit[]> {
  const handoffs = (await readHandoffs(project, { warnings })).map((handoff): Hit => {
    const { topic, status, description, date, path, author } = handoff;
    const text = alreadyRedacted(asSentence(`Handoff ${topic} (${status})${description && `: ${description}`}`));
    const standing = { section: 'pending', by: 'agent', isFact: true, ticked: status === 'RESOLVED' } as const;
    const body = alreadyRedacted(handoff.body);
    return { id: `handoff-${topic}`, date, time: '', text, body, author, ...standing, source: 'handoff', path };
  });
  return [...handoffs, ...new Store(personalStore()).allItems().map((item): Hit => ({ ...item, source: 'personal' }))];
}

/** The best match first. With no words, or only the name of a day, it lists what passes the filter, the latest first. */
export async function search(project: Project, query: string, given: Filter = {}): Promise<Results> {
  const day = /^(?:today|yesterday|\d{4}-\d\d-\d\d)$/i.test(query) && dateFrom('The day', query.toLowerCase(), 'back');
  const filter = day ? { ...given, since: day, until: day } : given;
  const { limit = day || !query ? LIMITS.listed : LIMITS.found } = filter;
  const hasDate = (date: string): boolean => date >= (filter.since ?? '') && date <= (filter.until ?? date);
  const passes = (item: Item): boolean => hasDate(item.date) && fits(item, filter);
  const store = new Store(project.memory);
  const { warnings } = store;
  const hits = new Map<string, Hit>();
  if (day || !query) {
    for (const date of store.dates().filter(hasDate).reverse())
      if (hits.size < limit) for (const item of store.itemsOn([date]).filter(passes)) hits.set(item.id, item);
    return { hits: [...hits.values()].sort(byTime).reverse().slice(0, limit), warnings };
  }
  const extra = await itemsElsewhere(project, warnings);
  const most = filter.section || filter.branch || filter.file ? Infinity : limit + SPARE_MATCHES;
  return withRanking(store, { terms: searchTerms(query), hasDate, extra }, (ranking) => {
    const rank = (): Match[] =>
      [...ranking.facts(filter.since || filter.until ? Infinity : most, 'lines'), ...ranking.lines(most)].sort(byScore);
    const exact = rank();
    if (exact.length === 0) ranking.terms = ranking.longerTerms();
    for (const match of exact.length > 0 ? exact : rank()) {
      if (hits.size >= limit) break;
      const item = itemFor(match, ranking, store);
      for (const each of item ? withReplacements(item, store) : []) if (passes(each)) hits.set(each.id, each);
    }
    const unindexed = [...ranking.outdated.values()].reduce((sum, { size }) => sum + size, 0);
    const shown = [...hits.values()].slice(0, limit).map((hit) => ({ ...hit, passage: passageOf(hit, ranking) }));
    return { hits: shown, warnings, wantsIndex: !!project.marker && unindexed > WORTH_INDEXING };
  });
}

/** A fact that holds is found by its present words only, and not by its line in the diary. */
function itemFor({ table, id, date }: Match, ranking: Ranking, store: Store): Hit | undefined {
  const fact = ranking.itemOf(id);
  if (table !== 'lines') return fact;
  const line = store.dayIfReadable(date)?.find(id) ?? itemsIn(store, date)?.find((item) => item.id === id);
  return line && !fact ? store.shown([withFact(line, undefined)])[0] : undefined;
}

/** What replaced an item comes before it, even if it has none of the words. */
export function withReplacements(item: Hit, store: Store, met: string[] = []): Hit[] {
  const { replacedBy = '' } = item;
  const later =
    replacedBy.includes('.') && !met.includes(replacedBy) && store.tolerate(() => findItem(store, replacedBy));
  return later ? [...withReplacements(later, store, [...met, item.id]), item] : [item];
}

function passageOf(hit: Item, ranking: Ranking): string | undefined {
  const sentences = hit.body?.split(/\n|(?<=[.!?]) (?=[A-Z])/).map(alreadyRedacted) ?? [];
  const [best] = ranking.order(
    sentences.map((text) => ({ ...hit, text, body: undefined, files: [] })),
    'lines',
  );
  return best && cut(oneLine(best.text), PASSAGE_LIMIT);
}

function fits(item: Item, { section = item.section, branch = item.branch, file }: Filter): boolean {
  // `cart.ts` is not mentioned by `minicart.ts` or by `cart.tsx`. A name without its ending stands for any.
  const mention =
    file && new RegExp(`(?<![\\w.-])${file.replace(/\W/g, '\\$&')}(?!${file.includes('.') ? '\\.?' : ''}[\\w-])`);
  const isMentioned = !mention || [wordsOf(item), ...(item.files ?? [])].some((text) => mention.test(text));
  return item.section === section && item.branch === branch && isMentioned;
}
