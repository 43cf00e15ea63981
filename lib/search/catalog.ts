// Which entries of the daily logs hold which terms: from the index where it is current, else by scanning the files.
import { LOCAL } from '../store/layout.ts';
import type { Memory } from '../store/memory.ts';
import { hash32 } from '../text/hash.ts';
import { dayText, dayVersion } from './day-files.ts';
import { entriesOf, isSearched, shapeOf } from './entries.ts';
import { type IndexReader, withIndex } from './index-file.ts';
import type { Query } from './query.ts';

/** In a hurry, older days are taken to be as they were indexed, and only this much text is scanned, newest first. */
const HURRIED = { daysChecked: 3, scanned: 16_000_000 };
/** Scanning less than this is about as quick as reading an index. */
const WORTH_INDEXING = 200_000;
const REQUEST = `${LOCAL.cache}/index-requested`;
const REQUEST_GAP_MS = 60_000;

/** An entry that holds some of the terms. */
export interface Lead {
  date: string;
  shape: number;
  termNumbers: number[];
}

export interface Findings {
  leads: Lead[];
  /** How many entries hold each term. */
  frequencies: number[];
  /** How many entries there are. */
  total: number;
}

export class Catalog {
  readonly store: Memory;
  private readonly isHurried: boolean;
  private readonly dates: string[];
  private readonly versions = new Map<string, string>();
  private scannedBeforeLatest = 0;

  constructor(store: Memory, { isHurried = false } = {}) {
    this.store = store;
    this.isHurried = isHurried;
    this.dates = store.tolerate(() => store.dates()) ?? [];
  }

  /** A term that more than `most` entries hold is counted, but left out of the leads. */
  find(query: Query, most = Infinity): Findings {
    const indexed = query.isLoose
      ? undefined
      : withIndex(this.store.folder, (index) => this.lookUp(index, query, most));
    const findings = indexed?.findings ?? { leads: [], frequencies: query.terms.map(() => 0), total: 0 };
    let scanned = 0;
    for (const date of this.dates.toReversed()) {
      if (indexed?.dates.has(date)) continue;
      if (this.isHurried && scanned > HURRIED.scanned) break;
      const text = dayText(this.store, date) ?? '';
      scanDay(date, text, query, findings, most);
      scanned += text.length;
      if (!query.isLoose && date !== this.dates.at(-1)) this.scannedBeforeLatest += text.length;
    }
    return findings;
  }

  /** Whether a worker should refresh the index. It says so once a minute at most, and never where it cannot write. */
  claimRefresh(): boolean {
    if (this.scannedBeforeLatest < WORTH_INDEXING) return false;
    const { folder } = this.store;
    try {
      if (Math.abs(Date.now() - (folder.stat(REQUEST)?.mtimeMs ?? 0)) < REQUEST_GAP_MS) return false;
      folder.write(REQUEST, '');
      return true;
    } catch {
      return false;
    }
  }

  private lookUp(index: IndexReader, query: Query, most: number): { findings: Findings; dates: Set<string> } {
    const shapes = index.shapes();
    const present = new Set(this.dates);
    const checkedFrom = (this.isHurried && this.dates.at(-HURRIED.daysChecked)) || '';
    const dates = new Set<string>();
    // Days are numbered from 1 here, so that 0 marks the entries of a day that has changed.
    const dayOf = new Uint32Array(shapes.length);
    let first = 0;
    let total = 0;
    index.days.forEach(({ date, version, entries }, number) => {
      if (present.has(date) && (date < checkedFrom || version === this.versionOn(date))) {
        dates.add(date);
        dayOf.fill(number + 1, first, first + entries);
        total += entries;
      }
      first += entries;
    });
    const leads = new Map<number, Lead>();
    const frequencies = query.terms.map(({ stem }, termNumber) => {
      const { count, holders } = index.lookUp(hash32(stem), most);
      let frequency = 0;
      for (const entry of holders ?? []) {
        const day = index.days[(dayOf[entry] ?? 0) - 1];
        if (!day) continue;
        frequency++;
        const lead = leads.get(entry);
        if (lead) lead.termNumbers.push(termNumber);
        else leads.set(entry, { date: day.date, shape: shapes[entry] ?? 0, termNumbers: [termNumber] });
      }
      return holders ? frequency : count;
    });
    return { findings: { leads: [...leads.values()], frequencies, total }, dates };
  }

  private versionOn(date: string): string {
    const version = this.versions.get(date) ?? dayVersion(this.store, date);
    this.versions.set(date, version);
    return version;
  }
}

function scanDay(date: string, text: string, query: Query, findings: Findings, most: number): void {
  const { leads, frequencies } = findings;
  const entries = entriesOf(text);
  findings.total += entries.length;
  let current = 0;
  let lead: Lead | undefined;
  query.eachMatch(text, (termNumbers, at) => {
    for (; (entries[current]?.end ?? Infinity) <= at; current++) lead = undefined;
    const entry = entries[current];
    if (!entry || !isSearched(text, entry, at)) return;
    for (const number of termNumbers) {
      if (lead?.termNumbers.includes(number)) continue;
      const frequency = (frequencies[number] ?? 0) + 1;
      frequencies[number] = frequency;
      if (frequency > most) continue;
      if (!lead) {
        lead = { date, shape: shapeOf(text, entry), termNumbers: [] };
        leads.push(lead);
      }
      lead.termNumbers.push(number);
    }
  });
}
