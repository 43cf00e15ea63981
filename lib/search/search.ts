// Searching everything: the daily logs, long memory, handoffs and personal notes.
import { currentAmong } from '../briefing/current.ts';
import type { Handoff } from '../handoff/handoff.ts';
import { readHandoffs } from '../handoff/read.ts';
import { type Item, turnOf } from '../memory/item.ts';
import { personalStore } from '../store/personal.ts';
import type { Project } from '../store/project.ts';
import type { Problem } from '../text/problem.ts';
import { byTime, localToday } from '../text/time.ts';
import type { Lead } from './catalog.ts';
import { type Filter, leadTest, passes } from './filter.ts';
import { handoffItem } from './prose.ts';
import { Query, type Term, termsIn } from './query.ts';
import { bestDays, type Places, promiseOf, rarity, scoreOf } from './rank.ts';
import { Shelf } from './shelf.ts';

/** Once there are enough hits, this many more days are parsed in the hope of better ones. */
const EXTRA_DAYS = 8;

export interface Hit {
  item: Item;
  score: number;
  source: 'project' | 'personal' | 'handoff';
  handoff?: Handoff;
}

export interface Results {
  hits: Hit[];
  warnings: Problem[];
  /** The caller should have a worker refresh the index. */
  wantsIndex: boolean;
}

/** When no word is found as it stands, words that begin with it are tried: `auth` for `authentication`. */
export async function search(project: Project, text: string, limit: number, filter: Filter = {}): Promise<Results> {
  const own = new Shelf(project.memory);
  const personal = new Shelf(personalStore());
  const handoffs = await readHandoffs(project);
  const terms = termsIn(text);
  const run = (isLoose: boolean): Hit[] => new Search(terms, isLoose, filter, limit).over(own, personal, handoffs);
  const exact = terms.length > 0 ? run(false) : [];
  return {
    hits: exact.length > 0 || terms.length === 0 ? exact : run(true),
    warnings: [...own.store.warnings, ...personal.store.warnings],
    wantsIndex: !!project.marker && own.catalog.claimRefresh(),
  };
}

const byRank = (a: Hit, b: Hit): number =>
  Math.fround(b.score) - Math.fround(a.score) || byTime(b.item, a.item) || (a.item.id < b.item.id ? -1 : 1);

class Search {
  private readonly query: Query;
  private readonly filter: Filter;
  private readonly limit: number;
  private readonly today = localToday();
  private weights: number[] = [];

  constructor(terms: readonly Term[], isLoose: boolean, filter: Filter, limit: number) {
    this.query = new Query(terms, { isLoose });
    this.filter = filter;
    this.limit = limit;
  }

  over(own: Shelf, personal: Shelf, handoffs: readonly Handoff[]): Hit[] {
    const [ownLeads = [], personalLeads = []] = this.findLeads([own, personal]);
    const inHandoffs = handoffs.flatMap((handoff): Hit[] => {
      const item = handoffItem(handoff, this.query, this.weights);
      const score = passes(item, this.filter, handoff.body) ? this.scoreOf(item) : 0;
      return score > 0 ? [{ item, score, source: 'handoff', handoff }] : [];
    });
    return [
      ...this.hitsOn(own, ownLeads, 'project'),
      ...this.hitsOn(personal, personalLeads, 'personal'),
      ...inHandoffs,
    ]
      .sort(byRank)
      .slice(0, this.limit);
  }

  /** Also sets the weights. The words of a file's name are looked up with the query's, and a lead must hold them. */
  private findLeads(shelves: readonly Shelf[]): Lead[][] {
    const { terms, isLoose } = this.query;
    const named = termsIn(this.filter.file?.split('/').at(-1)?.split(' ')[0] ?? '');
    const all = named.length > 0 ? new Query([...terms, ...named], { isLoose }) : this.query;
    const findings = shelves.map(({ catalog }) => catalog.find(all));
    const sum = (of: (found: (typeof findings)[number]) => number): number =>
      findings.reduce((total, found) => total + of(found), 0);
    const total = sum((found) => found.total);
    this.weights = terms.map((_, number) =>
      rarity(
        sum(({ frequencies }) => frequencies[number] ?? 0),
        total,
      ),
    );
    const mayPass = leadTest(this.filter);
    const hasName = ({ termNumbers }: Lead): boolean => named.every((_, at) => termNumbers.includes(terms.length + at));
    return findings.map(({ leads }) => leads.filter((lead) => hasName(lead) && mayPass(lead)));
  }

  private hitsOn(shelf: Shelf, leads: readonly Lead[], source: Hit['source']): Hit[] {
    const hits = new Map<string, Hit>();
    const consider = (items: readonly Item[]): void => {
      for (const item of items) {
        const score = passes(item, this.filter) ? this.scoreOf(item) : 0;
        if (score > 0) hits.set(item.id, { item, score, source });
      }
    };
    const best = (): Hit[] => [...hits.values()].sort(byRank).slice(0, this.limit);
    consider(shelf.longOnly((item) => this.placesIn(item).size > 0));
    for (const [opened, [date, promise]] of bestDays(leads, (lead) => promiseOf(lead, this.weights)).entries()) {
      const weakest = hits.size >= this.limit ? best().at(-1) : undefined;
      if (weakest && (promise <= weakest.score || opened >= this.limit + EXTRA_DAYS)) break;
      consider(shelf.itemsOn(date));
    }
    return this.withCurrentFirst(
      shelf,
      best().map(({ item }) => item),
      source,
    );
  }

  /** What replaced a fact comes before it and before the request that stated it, even if it shares no word with them. */
  private withCurrentFirst(shelf: Shelf, found: readonly Item[], source: Hit['source']): Hit[] {
    const turns = new Set(found.map(({ id }) => turnOf(id)));
    const days = new Set(found.flatMap(({ date, section }) => (section === 'done' ? date : [])));
    const ofSameTurns = [...days]
      .flatMap((date) => shelf.itemsOn(date))
      .filter((item) => item.replacedBy && turns.has(turnOf(item.id)));
    const items = shelf.followLinks([...found, ...ofSameTurns]);
    const { holds } = currentAmong(items, this.today);
    const hits = new Map(items.map((item) => [item.id, { item, source, score: this.scoreOf(item) }]));
    const standAbove = (old: Hit, later: Hit | undefined, depth = 0): void => {
      if (!later || old.score === 0 || depth > items.length) return;
      later.score = Math.max(later.score, old.score * 1.001);
      standAbove(later, hits.get(later.item.replacedBy ?? ''), depth + 1);
    };
    for (const hit of hits.values()) {
      const { item } = hit;
      const isStatedBy = (old: Item): boolean => !!old.replacedBy && turnOf(old.id) === turnOf(item.id);
      const outdated = item.section === 'done' && !holds(item) ? items.find(isStatedBy) : item;
      standAbove(hit, hits.get(outdated?.replacedBy ?? ''));
    }
    return [...hits.values()].filter(({ item, score }) => score > 0 && passes(item, this.filter));
  }

  private placesIn(item: Item): Places {
    return this.query.placesIn([item.text, ...(item.files ?? []), turnOf(item.id)].join(' '));
  }

  private scoreOf(item: Item): number {
    const places = this.placesIn(item);
    return places.size > 0 ? scoreOf(item, places, this.weights, this.today) : 0;
  }
}
