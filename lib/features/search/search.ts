// Searching everything: the daily logs, long memory, handoffs and personal notes.

import { type Project, personalStore } from '../../core/store/project.ts';
import type { Problem } from '../../core/text/problem.ts';
import { type Item, type Section, turnOf } from '../../old/memory/item.ts';
import { replacementsOf } from '../../old/memory/resolve.ts';
import type { Lookup } from '../handoff/files.ts';
import { Corpus } from './corpus.ts';
import { listedDates } from './day-text.ts';
import { handoffItem, parseHandoff, type Unparsed, unparsedHandoffs } from './handoffs.ts';
import { byRank, type Hit } from './hits.ts';
import { dateToNumber, dayAt } from './postings.ts';
import { Query, type Term, termsIn } from './query.ts';
import { MOST_PER_WEIGHT, Ranking, rarities } from './rank.ts';
import { fold } from './terms.ts';

/** Reading can change an item's rank, so this many more are read than are asked for. */
const SPARE_CANDIDATES = 12;
const JUST_ABOVE = 1.001;
const SHORTEST_BEGINNING = 4;

export interface Filter {
  since?: string;
  section?: Section;
  branch?: string;
  /** A file or a folder, from the project's root or by the end of its path. */
  file?: string;
}

export interface Results {
  hits: Hit[];
  warnings: Problem[];
  /** The caller should refresh the index. */
  wantsIndex: boolean;
}

export async function search(
  project: Project,
  text: string,
  limit: number,
  filter: Filter = {},
  lookup: Lookup = {},
): Promise<Results> {
  const own = new Corpus(project.memory);
  const personal = new Corpus(personalStore());
  const handoffs = unparsedHandoffs(project, { ...lookup, warnings: own.store.warnings });

  async function hitsFor(query: Query): Promise<Hit[]> {
    const [inOwn, inPersonal] = [own.find(query), personal.find(query)];
    const weights = rarities(query, [inOwn, inPersonal]);
    const ranking = new Ranking(query, inOwn, weights);
    const hits = [
      ...bestItems(own, ranking, limit, filter, 'project'),
      ...bestItems(personal, new Ranking(query, inPersonal, weights), limit, filter, 'personal'),
    ];
    for (const unparsed of handoffs) {
      const utmost = MOST_PER_WEIGHT * ranking.weightOf(query.termsHeldBy(`handoff ${unparsed.topic} ${unparsed.raw}`));
      if (utmost <= (hits.sort(byRank)[limit - 1]?.score ?? 0)) continue;
      const handoff = await parseHandoff(unparsed, own.store);
      const item = handoff && handoffItem(handoff, ranking);
      const score = item && passes(item, filter, handoff.body) ? ranking.scoreOf(item) : 0;
      if (item && score > 0) hits.push({ item, score, source: 'handoff', handoff });
    }
    return hits.sort(byRank).slice(0, limit);
  }

  const terms = termsIn(text);
  const exact = await hitsFor(new Query(terms));
  return {
    hits: exact.length > 0 ? exact : await hitsFor(new Query(completions(terms, [own, personal], handoffs))),
    warnings: [...own.store.warnings, ...personal.store.warnings],
    wantsIndex: !!project.marker && own.claimRefresh(),
  };
}

function bestItems(corpus: Corpus, ranking: Ranking, limit: number, filter: Filter, source: Hit['source']): Hit[] {
  const { matches } = ranking;
  const since = dateToNumber(filter.since ?? '');
  const found: Item[] = [];
  // Candidates that turn out not to pass the filter are made up for by more.
  for (let from = 0, to = limit + SPARE_CANDIDATES; found.length < limit; from = to, to *= 4) {
    const places = ranking.best(({ place }) => (matches.dates[dayAt(place)] ?? 0) >= since, to).slice(from);
    if (places.length === 0) break;
    for (const item of corpus.itemsAt(matches, places)) if (passes(item, filter)) found.push(item);
  }
  const inLongMemory = corpus.onlyInLongMemory((line) => ranking.termsOf(line).length > 0);
  const { logged: items, stands } = corpus.resolve([...found, ...inLongMemory]);

  // What replaced a fact comes before it and before the request that stated it, even if it shares no word with them.
  const scores = new Map(items.map((item) => [item, ranking.scoreOf(item)]));
  for (const item of items) {
    const isStatedBy = (old: Item): boolean => !!old.replacedBy && turnOf(old.id) === turnOf(item.id);
    const outdated = item.section === 'done' && !stands(item) ? (items.find(isStatedBy) ?? item) : item;
    let score = scores.get(item) ?? 0;
    for (const later of replacementsOf(outdated, items)) {
      score = Math.max(scores.get(later) ?? 0, score * JUST_ABOVE);
      scores.set(later, score);
    }
  }
  return [...scores].flatMap(([item, score]) =>
    score > 0 && passes(item, filter) ? { item, score, source, stands: stands(item) } : [],
  );
}

/** The words in memory that begin with these: `authentication` for `auth`. The index has no words, so all is read. */
function completions(terms: readonly Term[], corpora: readonly Corpus[], handoffs: readonly Unparsed[]): Term[] {
  const starts = terms.flatMap(({ word, isName }) => (isName || word.length < SHORTEST_BEGINNING ? [] : word));
  if (starts.length === 0) return [];
  const texts = corpora.flatMap((corpus) => [
    ...listedDates(corpus.store).map((date) => corpus.day(date).text),
    ...corpus.onlyInLongMemory().map(({ text }) => text),
  ]);
  const pattern = new RegExp(`(?:${starts.join('|')})[\\p{L}\\d]+`, 'giu');
  const words = new Set(
    [...texts, ...handoffs.map(({ raw }) => raw)].flatMap((text) => fold(text).match(pattern) ?? []),
  );
  return termsIn([...words].join(' ')).filter(({ word }) => starts.some((start) => word.startsWith(start)));
}

const passes = (item: Item, { since = '', section, branch, file }: Filter, fullText: string = item.text): boolean =>
  item.date >= since &&
  (!section || item.section === section) &&
  (branch === undefined || item.branch === branch) &&
  (file === undefined || [fullText, ...(item.files ?? [])].some((text) => mentions(text, file)));

/** `cart.ts` is not mentioned by `minicart.ts` or by `cart.tsx`. A name without its ending stands for any. */
function mentions(text: string, path: string): boolean {
  const goesOn = path.includes('.') ? /^\.?[\w-]/ : /^[\w-]/;
  for (let at = text.indexOf(path); at >= 0; at = text.indexOf(path, at + 1)) {
    if (!/[\w.-]/.test(text.charAt(at - 1)) && !goesOn.test(text.substr(at + path.length, 2))) return true;
  }
  return false;
}
