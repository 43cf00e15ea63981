// The entries that hold a query's terms, and the best among them. Common words have tens of thousands, so they stay numbers.
import { lineOf } from './entries.ts';

/** Entries are numbered within one listing: the index's, or the scan's. */
export interface Listing {
  shapes: ArrayLike<number>;
  /** The entries that hold each term. */
  holders: (Uint32Array | number[])[];
  /** Undefined if the day has changed since it was listed. */
  dateOf(entry: number): string | undefined;
}

/** An entry that is worth parsing. */
export interface Lead {
  listing: Listing;
  entry: number;
  date: string;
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
  private readonly listings: readonly Listing[];

  constructor(listings: readonly Listing[], frequencies: readonly number[], total: number) {
    this.listings = listings;
    this.frequencies = frequencies;
    this.total = total;
  }

  /** The best first, and among equals the newest. */
  best({ weights, required = [], since = '', rate }: Rating, count: number): Lead[] {
    if (!this.frequencies.some((frequency) => frequency > 0)) return [];
    const leads: Lead[] = [];
    for (const listing of this.listings) {
      const { isHolder, sums, terms } = tally(listing, weights, required);
      for (
        let entry = isHolder.lastIndexOf(1);
        entry >= 0;
        entry = entry > 0 ? isHolder.lastIndexOf(1, entry - 1) : -1
      ) {
        const shape = listing.shapes[entry] as number;
        const value = rate(sums[entry] as number, terms[entry] as number, shape);
        if (value <= 0 || (leads.length === count && value < (leads[count - 1] as Lead).value)) continue;
        const date = listing.dateOf(entry);
        if (date === undefined || date < since) continue;
        let at = leads.length;
        while (at > 0 && isWeaker(leads[at - 1] as Lead, value, date)) at--;
        if (at < count) leads.splice(at, 0, { listing, entry, date, value, line: lineOf(shape) });
        if (leads.length > count) leads.pop();
      }
    }
    return leads;
  }
}

const isWeaker = (lead: Lead, value: number, date: string): boolean =>
  lead.value < value || (lead.value === value && lead.date < date);

export const termsOfLead = ({ listing, entry }: Lead): number[] =>
  listing.holders.flatMap((holders, number) => (holders.includes(entry) ? number : []));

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
