// How well an item answers a query: BM25 of the item, plus a share of the BM25 of its episode. People describe a
// problem in words that the whole conversation used, and the one line that settled it did not.

import { localToday } from '../../core/text/time.ts';
import { type Item, type Status, statusOf } from '../../old/memory/item.ts';
import type { Matches } from './corpus.ts';
import {
  dateToNumber,
  dayAt,
  episodeOf,
  episodeSizeOf,
  lengthOf,
  searchedText,
  TRUST,
  traitsOf,
  trustIn,
  trustOf,
} from './postings.ts';
import type { Query, Term } from './query.ts';

const USUAL_LENGTH = 200;
/** How much an item loses by being long. */
const LENGTH_EFFECT = 0.1;
/** BM25's usual k1 and b, and the number of items in a usual episode. */
const EPISODE = { saturation: 1.2, lengthEffect: 0.75, usualSize: 15 };
const EPISODE_SHARE = 0.25;
/** The score of the shortest text with no episode, over the weight of its terms. */
export const MOST_PER_WEIGHT = 1 / (1 - LENGTH_EFFECT) + EPISODE_SHARE;
/** The curator's facts are short and were chosen, so a word that they share says more. */
const WORTH = {
  [TRUST.usual]: 1,
  [TRUST.reviewed]: 0.85,
  [TRUST.tool]: 0.85,
  [TRUST.curated]: 1.3,
  [TRUST.lasting]: 1.55,
};
const STANDING: Record<Status, number> = { current: 1, open: 1, expired: 0.9, closed: 0.9, replaced: 0.7 };

/** An item that has not been read yet. */
export interface Candidate {
  place: number;
  traits: number;
  episode: Episode;
  /** The summed weights of its terms. */
  weight: number;
}

interface Episode {
  score: number;
  stems: string[];
  size: number;
  /** How many of its items hold the term that is being added. */
  holders: number;
}

/** The weight of each term by its rarity, over one store or several. */
export function rarities(query: Query, stores: readonly Matches[]): Map<string, number> {
  const total = sumOf(stores, (matches) => matches.total);
  const rarityOf = ({ stem }: Term): number => {
    const frequency = sumOf(stores, ({ frequencies }) => frequencies.get(stem) ?? 0);
    return Math.log(1 + (Math.max(0, total - frequency) + 1) / (frequency + 0.5));
  };
  return new Map(query.terms.map((term) => [term.stem, rarityOf(term)]));
}

export const sumOf = <Value>(values: readonly Value[], amount: (value: Value) => number): number =>
  values.reduce((sum, value) => sum + amount(value), 0);

const brevity = (length: number): number =>
  1 / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * Math.min(length, 800)) / USUAL_LENGTH);

const scoreFrom = (weight: number, length: number, episodeScore: number, trust: number): number =>
  (weight * brevity(length) + EPISODE_SHARE * episodeScore) * (WORTH[trust] ?? 1);

export class Ranking {
  readonly query: Query;
  readonly matches: Matches;
  private readonly candidates: Candidate[];
  private readonly weights: ReadonlyMap<string, number>;
  private readonly episodes = new Map<number, Episode>();
  private readonly today = localToday();

  constructor(query: Query, matches: Matches, weights = rarities(query, [matches])) {
    this.query = query;
    this.matches = matches;
    this.weights = weights;
    const candidates = new Map<number, Candidate>();
    for (const { stem } of query.terms) this.addTerm(stem, matches.postings.get(stem) ?? [], candidates);
    this.candidates = [...candidates.values()];
  }

  /** The places of the wanted candidates: the best first, and among equals the newest. */
  best(isWanted: (candidate: Candidate) => boolean, count = Infinity): number[] {
    const dateOf = ({ place }: Candidate): number => this.matches.dates[dayAt(place)] as number;
    const wanted = this.candidates.filter(isWanted);
    const scoreOf = ({ weight, traits, episode }: Candidate): number =>
      scoreFrom(weight, lengthOf(traits), episode.score, trustOf(traits));
    const scores = wanted.map(scoreOf);
    // Sorting plain numbers is native, and leaves few candidates for the slow comparison.
    const least = new Float64Array(scores).sort().at(-count) ?? 0;
    return wanted
      .filter((_, at) => (scores[at] as number) >= least)
      .sort((a, b) => scoreOf(b) - scoreOf(a) || dateOf(b) - dateOf(a) || a.place - b.place)
      .slice(0, count)
      .map(({ place }) => place);
  }

  weightOf(terms: readonly Term[]): number {
    return sumOf(terms, ({ stem }) => this.weights.get(stem) ?? 0);
  }

  termsOf(item: Item): Term[] {
    return this.query.termsHeldBy(searchedText(item));
  }

  /** Undefined for a handoff, or a line that only long memory has. */
  episodeOf(item: Item): Episode | undefined {
    return this.episodes.get(episodeOf(this.matches.dates.lastIndexOf(dateToNumber(item.date)), traitsOf(item, 0)));
  }

  /** 0 if the item itself holds no term. */
  scoreOf(item: Item): number {
    const weight = this.weightOf(this.termsOf(item));
    const match = scoreFrom(weight, item.text.length, this.episodeOf(item)?.score ?? weight, trustIn(item));
    return weight > 0 ? match * STANDING[statusOf(item, this.today)] : 0;
  }

  private addTerm(stem: string, postings: readonly number[], candidates: Map<number, Candidate>): void {
    const weight = this.weights.get(stem) ?? 0;
    const holding: Episode[] = [];
    for (let at = 0; at < postings.length; at += 2) {
      const place = postings[at] as number;
      const traits = postings[at + 1] as number;
      const episode = this.episodeAt(place, traits);
      const candidate = candidates.get(place);
      if (candidate) candidate.weight += weight;
      else candidates.set(place, { place, traits, episode, weight });
      if (episode.holders++ === 0) holding.push(episode);
    }
    const { saturation, lengthEffect, usualSize } = EPISODE;
    for (const episode of holding) {
      const damping = saturation * (1 - lengthEffect + (lengthEffect * episode.size) / usualSize);
      episode.score += (weight * episode.holders * (saturation + 1)) / (episode.holders + damping);
      episode.stems.push(stem);
      episode.holders = 0;
    }
  }

  private episodeAt(place: number, traits: number): Episode {
    const key = episodeOf(dayAt(place), traits);
    if (!this.episodes.has(key))
      this.episodes.set(key, { score: 0, stems: [], size: episodeSizeOf(traits), holders: 0 });
    return this.episodes.get(key) as Episode;
  }
}
