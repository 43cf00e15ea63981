// The entries that hold a query's terms, and the best among them. Common words have tens of thousands, so they stay numbers.
import { lineOf } from './entries.ts';

/** Entries are numbered within one listing: the index's, or the scan's. */
export interface Listing {
  shapes: ArrayLike<number>;
  /** The entries that hold each term. */
  holders: (Uint32Array | number[])[];
}

export interface ListedDay {
  date: string;
  listing: Listing;
  first: number;
  end: number;
}

/** An entry that is worth parsing. */
export interface Lead {
  day: ListedDay;
  entry: number;
  value: number;
  /** Undefined if the whole day must be parsed. */
  line?: number;
}

export interface Rating {
  weights: readonly number[];
  /** Terms that an entry must hold. */
  required?: readonly number[];
  since?: string;
  /** From the summed weights and the number of an entry's terms. 0 leaves it out. */
  rate(sum: number, terms: number, shape: number): number;
}

export class Findings {
  /** How many entries hold each term. */
  readonly frequencies: readonly number[];
  /** How many entries there are. */
  readonly total: number;
  private readonly days: readonly ListedDay[];

  constructor(days: readonly ListedDay[], frequencies: readonly number[], total: number) {
    this.days = days.toSorted((a, b) => (a.date < b.date ? 1 : -1));
    this.frequencies = frequencies;
    this.total = total;
  }

  /** The best first, and among equals the newest. */
  best({ weights, required = [], since = '', rate }: Rating, count: number): Lead[] {
    if (!this.frequencies.some((frequency) => frequency > 0)) return [];
    const listings = new Set(this.days.map(({ listing }) => listing));
    const tallies = new Map([...listings].map((listing) => [listing, tally(listing, weights, required)]));
    const leads: Lead[] = [];
    let weakest = 0;
    for (const day of this.days) {
      if (day.date < since) break;
      const { isHolder, sums, terms } = tallies.get(day.listing) as Tally;
      const ofDay = isHolder.subarray(day.first, day.end);
      for (let found = ofDay.lastIndexOf(1); found >= 0; found = found > 0 ? ofDay.lastIndexOf(1, found - 1) : -1) {
        const entry = day.first + found;
        const shape = day.listing.shapes[entry] as number;
        const value = rate(sums[entry] as number, terms[entry] as number, shape);
        if (value <= weakest) continue;
        let at = leads.length;
        while (at > 0 && (leads[at - 1] as Lead).value < value) at--;
        leads.splice(at, 0, { day, entry, value, line: lineOf(shape) });
        if (leads.length > count) leads.pop();
        if (leads.length === count) weakest = (leads.at(-1) as Lead).value;
      }
    }
    return leads;
  }
}

export const termsOfLead = ({ day, entry }: Lead): number[] =>
  day.listing.holders.flatMap((holders, number) => (holders.includes(entry) ? number : []));

interface Tally {
  isHolder: Uint8Array;
  sums: Float32Array;
  terms: Uint8Array;
}

function tally({ shapes, holders }: Listing, weights: readonly number[], required: readonly number[]): Tally {
  const sums = new Float32Array(shapes.length);
  const terms = new Uint8Array(shapes.length);
  let isHolder = new Uint8Array(shapes.length);
  weights.forEach((weight, number) => {
    const list = holders[number] ?? [];
    for (let at = 0; at < list.length; at++) {
      const entry = list[at] as number;
      sums[entry] = (sums[entry] as number) + weight;
      terms[entry] = (terms[entry] as number) + 1;
      isHolder[entry] = 1;
    }
  });
  for (const number of required) {
    const kept = new Uint8Array(shapes.length);
    for (const entry of holders[number] ?? []) kept[entry] = isHolder[entry] as number;
    isHolder = kept;
  }
  return { isHolder, sums, terms };
}
