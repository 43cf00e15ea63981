// How well an item answers a query: BM25 of the item, plus a share of the BM25 of its episode. People describe a
// problem in words that the whole conversation used, and the one line that settled it did not.
import { type Item, isSetAside, type Status, statusOf } from '../../core/memory/item.ts';
import { localToday } from '../../core/text/time.ts';
import type { Matches } from './corpus.ts';
import { dateToNumber, dayAt, episodeOf, episodeSizeOf, lengthOf, searchedText, traitsOf } from './postings.ts';
import type { Query, Term } from './query.ts';

const USUAL_LENGTH = 200;
/** How much an item loses by being long. */
const LENGTH_EFFECT = 0.1;
/** BM25's usual k1 and b, and the number of items in a usual episode. */
const EPISODE = { saturation: 1.2, lengthEffect: 0.75, usualSize: 15 };
const EPISODE_SHARE = 0.25;
/** The score of the shortest text with no episode, over the weight of its terms. */
export const MOST_PER_WEIGHT = 1 / (1 - LENGTH_EFFECT) + EPISODE_SHARE;
/** Tool output, and guesses of the rules that the curator has been over. */
const LESS_TRUSTED = 0.85;
const STANDING: Record<Status, number> = { current: 1, open: 1, expired: 0.9, closed: 0.9, replaced: 0.7 };

/** An item that has not been read yet. */
export interface Candidate {
  place: number;
  traits: number;
  stems: string[];
  /** The summed weights of its terms. */
  weight: number;
  score: number;
}

interface Episode {
  score: number;
  stems: string[];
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
    for (const candidate of candidates.values()) {
      const { place, traits, weight } = candidate;
      const episode = this.episodes.get(episodeOf(dayAt(place), traits)) as Episode;
      candidate.score = weight * brevity(lengthOf(traits)) + EPISODE_SHARE * episode.score;
    }
    this.candidates = [...candidates.values()];
  }

  /** The places of the wanted candidates: the best first, and among equals the newest. */
  best(isWanted: (candidate: Candidate) => boolean, count = Infinity): number[] {
    const dateOf = ({ place }: Candidate): number => this.matches.dates[dayAt(place)] as number;
    const wanted = this.candidates.filter(isWanted);
    // Sorting plain numbers is native, and leaves few candidates for the slow comparison.
    const least =
      Float64Array.from(wanted.map(({ score }) => score))
        .sort()
        .at(-count) ?? 0;
    return wanted
      .filter(({ score }) => score >= least)
      .sort((a, b) => b.score - a.score || dateOf(b) - dateOf(a) || a.place - b.place)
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
    const match = weight * brevity(item.text.length) + EPISODE_SHARE * (this.episodeOf(item)?.score ?? weight);
    const trust = item.by === 'tool' || isSetAside(item) ? LESS_TRUSTED : 1;
    return weight > 0 ? match * trust * STANDING[statusOf(item, this.today)] : 0;
  }

  private addTerm(stem: string, postings: readonly number[], candidates: Map<number, Candidate>): void {
    const weight = this.weights.get(stem) ?? 0;
    const tallies = new Map<number, { holders: number; size: number }>();
    for (let at = 0; at < postings.length; at += 2) {
      const place = postings[at] as number;
      const traits = postings[at + 1] as number;
      const candidate = candidates.get(place) ?? { place, traits, stems: [], weight: 0, score: 0 };
      candidates.set(place, candidate);
      candidate.stems.push(stem);
      candidate.weight += weight;
      const key = episodeOf(dayAt(place), traits);
      const tally = tallies.get(key) ?? { holders: 0, size: episodeSizeOf(traits) };
      tallies.set(key, tally);
      tally.holders++;
    }
    const { saturation, lengthEffect, usualSize } = EPISODE;
    for (const [key, { holders, size }] of tallies) {
      const episode = this.episodes.get(key) ?? { score: 0, stems: [] };
      this.episodes.set(key, episode);
      const damping = saturation * (1 - lengthEffect + (lengthEffect * size) / usualSize);
      episode.score += (weight * holders * (saturation + 1)) / (holders + damping);
      episode.stems.push(stem);
    }
  }
}
