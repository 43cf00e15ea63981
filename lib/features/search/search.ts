// Searching everything: the daily logs, long memory, handoffs and personal notes.

import { type Item, turnOf } from '../../core/memory/item.ts';
import { type Resolved, replacementsOf } from '../../core/memory/resolve.ts';
import type { Project } from '../../core/store/project.ts';
import { personalStore } from '../../core/store/project.ts';
import type { Problem } from '../../core/text/problem.ts';
import { byTime, localToday } from '../../core/text/time.ts';
import type { Lookup } from '../handoff/files.ts';
import { type Filter, passes, shapeTest } from './filter.ts';
import type { Findings } from './findings.ts';
import { type FoundHandoff, handoffItem, parseHandoff, type Unparsed, unparsedHandoffs } from './handoffs.ts';
import { Query, type Term, termsIn } from './query.ts';
import { type Places, promiseOf, rarity, scoreOf, utmostOf } from './rank.ts';
import { Shelf } from './shelf.ts';

/** Parsing can change an entry's rank, so this many more are parsed than are asked for. */
const SPARE_LEADS = 12;
const JUST_ABOVE = 1.001;

export interface Hit {
  item: Item;
  score: number;
  source: 'project' | 'personal' | 'handoff';
  handoff?: FoundHandoff;
  /** Whether the item may be handed back. */
  stands?: boolean;
}

export interface Results {
  hits: Hit[];
  warnings: Problem[];
  /** The caller should refresh the index. */
  wantsIndex: boolean;
}

/** When no word is found as it stands, words that begin with it are tried: `auth` for `authentication`. */
export async function search(
  project: Project,
  text: string,
  limit: number,
  filter: Filter = {},
  lookup: Lookup = {},
): Promise<Results> {
  const own = new Shelf(project.memory);
  const personal = new Shelf(personalStore());
  const handoffs = unparsedHandoffs(project, { ...lookup, warnings: own.store.warnings });
  const terms = termsIn(text);
  const run = (isLoose: boolean): Promise<Hit[]> =>
    new Search(terms, isLoose, filter, limit).over(own, personal, handoffs);
  const exact = await run(false);
  return {
    hits: exact.length > 0 ? exact : await run(true),
    warnings: [...own.store.warnings, ...personal.store.warnings],
    wantsIndex: !!project.marker && own.catalog.claimRefresh(),
  };
}

const byRank = (a: Hit, b: Hit): number =>
  Math.fround(b.score) - Math.fround(a.score) || byTime(b.item, a.item) || (a.item.id < b.item.id ? -1 : 1);

class Search {
  private readonly query: Query;
  private readonly filter: Filter;
  /** An entry must hold the words of the filter's file name. */
  private readonly fileTerms: Term[];
  private readonly limit: number;
  private readonly today = localToday();
  private weights: number[] = [];

  constructor(terms: readonly Term[], isLoose: boolean, filter: Filter, limit: number) {
    this.query = new Query(terms, { isLoose });
    this.filter = filter;
    this.fileTerms = isLoose ? [] : termsIn(filter.file?.split('/').at(-1)?.split(' ')[0] ?? '');
    this.limit = limit;
  }

  async over(own: Shelf, personal: Shelf, handoffs: readonly Unparsed[]): Promise<Hit[]> {
    const { terms, isLoose } = this.query;
    if (terms.length === 0) return [];
    const lookedUp = this.fileTerms.length > 0 ? new Query([...terms, ...this.fileTerms], { isLoose }) : this.query;
    const [inOwn, inPersonal] = [own.catalog.find(lookedUp), personal.catalog.find(lookedUp)];
    const frequencyOf = (number: number): number =>
      (inOwn.frequencies[number] ?? 0) + (inPersonal.frequencies[number] ?? 0);
    this.weights = terms.map((_, number) => rarity(frequencyOf(number), inOwn.total + inPersonal.total));
    const hits = [...this.hitsOn(own, inOwn, 'project'), ...this.hitsOn(personal, inPersonal, 'personal')];
    for (const unparsed of handoffs) {
      const utmost = utmostOf(this.query.placesIn(`handoff ${unparsed.topic} ${unparsed.raw}`), this.weights);
      if (utmost <= (hits.sort(byRank)[this.limit - 1]?.score ?? 0)) continue;
      const handoff = await parseHandoff(unparsed, own.store);
      const item = handoff && handoffItem(handoff, this.query, this.weights);
      const score = item && passes(item, this.filter, handoff.body) ? this.scoreOf(item) : 0;
      if (item && score > 0) hits.push({ item, score, source: 'handoff', handoff });
    }
    return hits.sort(byRank).slice(0, this.limit);
  }

  private hitsOn(shelf: Shelf, findings: Findings, source: Hit['source']): Hit[] {
    const hits = new Map<string, Hit>();
    const consider = (items: readonly Item[]): void => {
      for (const item of items) {
        const score = passes(item, this.filter) ? this.scoreOf(item) : 0;
        if (score > 0) hits.set(item.id, { item, score, source });
      }
    };
    consider(shelf.longOnly((item) => this.placesIn(item).size > 0));
    const mayPass = shapeTest(this.filter);
    const rating = {
      weights: this.weights,
      required: this.fileTerms.map((_, at) => this.weights.length + at),
      since: this.filter.since,
      rate: (sum: number, terms: number, shape: number) => (mayPass(shape) ? promiseOf(sum, terms, shape) : 0),
    };
    // Leads that turn out not to pass the filter are made up for by more.
    for (let seen = 0, count = this.limit + SPARE_LEADS; ; seen = count, count *= 4) {
      const leads = findings.best(rating, count);
      consider(shelf.itemsAt(leads.slice(seen)));
      if (leads.length < count || hits.size >= this.limit) break;
    }
    const best = [...hits.values()].sort(byRank).slice(0, this.limit);
    return this.withCurrentFirst(shelf.followLinks(best.map(({ item }) => item)), source);
  }

  /** What replaced a fact comes before it and before the request that stated it, even if it shares no word with them. */
  private withCurrentFirst({ logged: items, stands }: Resolved, source: Hit['source']): Hit[] {
    const scores = new Map(items.map((item) => [item, this.scoreOf(item)]));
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
      score > 0 && passes(item, this.filter) ? { item, score, source, stands: stands(item) } : [],
    );
  }

  private placesIn(item: Item): Places {
    return this.query.placesIn([item.text, ...(item.files ?? []), turnOf(item.id)].join(' '));
  }

  private scoreOf(item: Item): number {
    const places = this.placesIn(item);
    return places.size > 0 ? scoreOf(item, places, this.weights, this.today) : 0;
  }
}
