// What holds now. A fact's words stand in long_memory.md (the page) or in facts.md (the rest); in neither, it has ended.
import type { Entry, Item, Layout } from '#format';
import { FORMAT, formatFactLine, isHandEdited, isTypedId, Sheet, wordsHash } from '#format';
import { addDays, unique, uniqueBy } from '#text';
import { type Details, detailLines, detailsLine, formatDetails, parseDetails } from './details.ts';

const HABITS = 'how we work';
/** Learned comes last, so that a line which is added to the end of a file does not become open work. */
export const FACTS_LAYOUT: Layout = {
  headings: { pinned: 'decided', [HABITS]: 'decided', decided: 'decided', pending: 'pending', learned: 'encountered' },
  elsewhere: 'decided',
};
/** How long a fact that is scoped to its task holds. The diary still has it afterwards. */
const TASK_DAYS = 90;
const LATEST_PER_HEADING = 100;
const DATED_LINE = /^- \d{4}-\d\d-\d\d/gm;
const OPEN_BOX = /^[-*+•] \[ ?\]/gm;
const TITLES = { page: 'Long memory', rest: 'More facts' };

export type FactFile = keyof typeof TITLES;
export const FACT_FILES: readonly FactFile[] = ['page', 'rest'];
/** The page's text is without Recent work. */
export type FactTexts = Record<FactFile | 'details', string>;

/** With the page, it is enough to know the page's facts and the open work. */
export type Excerpt = Omit<FactTexts, 'page'>;

export type NewFact = Omit<Item, 'kind'> & Omit<Details, 'by' | 'time' | 'section'> & { pin?: boolean };

export interface Fact extends NewFact {
  file: FactFile;
  /** The layout's name for its heading; empty under a person's own. */
  under: string;
  raw: string;
}

/** Written, reworded or pinned by a person. No model may end or reword it. */
export const isPersons = (fact: Fact): boolean => fact.by === 'user' || !!fact.pin || isHandEdited(fact);

export function headingFor({ pin, kind, section }: NewFact): string {
  if (pin) return 'pinned';
  if (section === 'decided' && (kind === 'habit' || kind === 'setup')) return HABITS;
  return { done: 'learned', decided: 'decided', encountered: 'learned', pending: 'pending' }[section];
}

export const factSheet = (file: FactFile, text: string): Sheet =>
  new Sheet(/\S/.test(text) ? text : `---\nformat: ${FORMAT}\n---\n# ${TITLES[file]}\n`, FACTS_LAYOUT);

export class Facts {
  isChanged = false;
  private readonly sheets: Partial<Record<FactFile, Sheet>> = {};
  /** One change asks for all the facts several times, and there may be thousands. */
  private parsed: Partial<Record<FactFile, { text: string; facts: Fact[] }>> = {};
  private readonly addedIds: string[] = [];
  private loadedDetails?: Map<string, string>;

  constructor(private readonly read: (name: keyof FactTexts) => string) {}

  sheet(file: FactFile): Sheet {
    this.sheets[file] ??= factSheet(file, this.read(file));
    return this.sheets[file];
  }

  in(file: FactFile): readonly Fact[] {
    const [sheet, text] = [this.sheet(file), this.sheet(file).toString()];
    if (this.parsed[file]?.text !== text)
      this.parsed[file] = { text, facts: sheet.entries().map((entry) => this.toFact(entry, file)) };
    return this.parsed[file].facts;
  }

  /** The open work, found without parsing the other lines. */
  open(): Fact[] {
    return this.found((sheet) => [...sheet.entries('pending'), ...sheet.matching(OPEN_BOX)]);
  }

  /** Those of these days, found without parsing the other lines. */
  on(dates: readonly string[]): Fact[] {
    const dated = new RegExp(`^.{0,9}(?:${dates.join('|')})`, 'gm');
    return this.found((sheet) => sheet.matching(dated)).filter(({ date }) => dates.includes(date));
  }

  /** Those that have one of a text's three longest words, found without parsing the other lines. With no word, all. */
  like(text: string): Fact[] {
    const words = text.match(/[\p{L}\p{N}]+/gu)?.sort((a, b) => b.length - a.length) ?? ['^.'];
    return this.found((sheet) => sheet.matching(new RegExp(words.slice(0, 3).join('|'), 'gim')));
  }

  /** The latest of the rest, what was just added, and the page: all that one change can bring onto the page. */
  latest(): Fact[] {
    const rest = this.sheet('rest');
    const entries = unique(rest.parts.map(({ under }) => under)).flatMap((under) => {
      const openings = rest.textUnder(under).match(DATED_LINE) ?? [];
      const pattern = new RegExp(`^(?:${unique(openings.sort().slice(-LATEST_PER_HEADING)).join('|')})`, 'gm');
      return openings.length > LATEST_PER_HEADING ? rest.matching(pattern, under) : rest.entries(under);
    });
    const added = this.addedIds.flatMap((id) => this.get(id) ?? []);
    return uniqueBy([...entries.map((it) => this.toFact(it, 'rest')), ...added, ...this.in('page')], ({ id }) => id);
  }

  /** The page's first. One that a person has copied into both files counts once. */
  all(): Fact[] {
    const onPage = this.in('page');
    const ids = new Set(onPage.map(({ id }) => id));
    return [...onPage, ...this.in('rest').filter(({ id }) => !ids.has(id))];
  }

  get(id: string): Fact | undefined {
    for (const file of FACT_FILES) {
      const entry = this.sheet(file).find(id);
      if (entry) return this.toFact(entry, file);
    }
    return undefined;
  }

  /** It joins the rest, and condensing then gives it its place. */
  add(fact: NewFact): void {
    this.sheet('rest').partNamed(headingFor(fact)).text += `${formatFactLine(fact)}\n`;
    this.addedIds.push(fact.id);
    const expires = fact.expires ?? (fact.scope === 'task' ? addDays(fact.date, TASK_DAYS) : undefined);
    this.setDetails({ ...fact, expires, hash: fact.by === 'hand' ? undefined : wordsHash(fact) });
  }

  restore(line: Item): void {
    this.add({ ...line, kind: undefined, ...parseDetails(this.details.get(line.id)) });
  }

  update(id: string, change: Partial<Details>): void {
    this.setDetails({ ...parseDetails(this.details.get(id)), ...change, id });
  }

  remove(id: string): void {
    for (const sheet of FACT_FILES.map((file) => this.sheet(file)))
      for (let entry = sheet.find(id); entry; entry = sheet.find(id)) sheet.replace(entry);
    this.isChanged = true;
  }

  /** The line keeps its bytes. */
  move(fact: Fact, file: FactFile, under = fact.under || headingFor(fact)): void {
    this.remove(fact.id);
    const sheet = this.sheet(file);
    const later = file === 'page' ? sheet.entries(under).find(({ item }) => item.date > fact.date) : undefined;
    if (later && fact.date) sheet.replace(later, `${fact.raw}\n${later.raw}`);
    else sheet.partNamed(under).text += `${fact.raw}\n`;
  }

  /** Without the details of facts that have ended. */
  texts(): FactTexts {
    const [page, rest] = [this.sheet('page').toString(), this.sheet('rest').toString()];
    const ids = new Set((page + rest).match(/(?<=<!--\s*id=)[\w.-]+/g));
    // A typed line's id is a hash of its words, and only parsing tells it.
    if ([...this.details.keys()].some(isTypedId)) for (const { id } of this.all()) ids.add(id);
    const details = formatDetails([...this.details].flatMap(([id, line]) => (ids.has(id) ? line : [])));
    return { page, rest, details };
  }

  excerpt(): Excerpt {
    const open = this.open().filter(({ file }) => file === 'rest');
    const details = [...this.in('page'), ...open].flatMap(({ id }) => this.details.get(id) ?? []);
    return { rest: `## Pending\n${open.map(({ raw }) => `${raw}\n`).join('')}`, details: formatDetails(details) };
  }

  private found(entriesOf: (sheet: Sheet) => Entry[]): Fact[] {
    const facts = FACT_FILES.flatMap((file) => entriesOf(this.sheet(file)).map((entry) => this.toFact(entry, file)));
    return uniqueBy(facts, ({ id }) => id);
  }

  private get details(): Map<string, string> {
    this.loadedDetails ??= detailLines(this.read('details'));
    return this.loadedDetails;
  }

  private setDetails(details: Details): void {
    this.details.set(details.id, detailsLine(details));
    this.parsed = {};
    this.isChanged = true;
  }

  toFact({ item, raw, part: { under } }: Entry, file: FactFile): Fact {
    const details = parseDetails(this.details.get(item.id));
    const pin = under === 'pinned';
    const section = pin && item.section !== 'pending' ? (details?.section ?? item.section) : item.section;
    const kind = details?.kind ?? (under === HABITS ? 'habit' : undefined);
    // A spread takes several times as long here.
    return Object.assign({}, item, details, { section, kind, pin, isFact: true, file, under, raw });
  }
}
