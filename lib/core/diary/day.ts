// The daily file: four fixed sections, and in its front matter the turns that it has taken in.

import { formatDiaryLine, type Layout, Sheet, withMarks } from '#format';
import { byTime, type Stamp, unique } from '#text';
import { FORMAT, type Item, isTypedId, SECTIONS, type Section, turnOf, wordsHash } from '../format/item.ts';
import { mapThree, mergeSheets, pick, type Three, withoutConflicts } from '../format/merge.ts';

export const DAY_LAYOUT: Layout = {
  headings: Object.fromEntries(SECTIONS.map((section) => [section, section])),
  elsewhere: 'encountered',
};

const TIMED_ENTRY = /^- (?:\[x\] )?(\d\d:\d\d) .*<!-- id=(?:[^>\n]* tz=(\S+))?.*(?:\n+[ \t].*)*/gm;
const PLACED_ONE_BY_ONE = 20;

/** One change to a day, in a form that can be made again on an older text of it. */
export type DayChange =
  | { op: 'put'; item: Item }
  | { op: 'mark'; id: string; fields: Partial<Item> }
  | { op: 'remove'; id: string }
  /** Markdown for the end of the file. */
  | { op: 'write'; text: string };

export class Day {
  readonly sheet: Sheet;
  /** Since it was read or saved. */
  changes: DayChange[] = [];
  /** A turn stays listed when a person deletes its lines, so that a replay does not bring them back. */
  readonly turns: Set<string>;
  private readonly lastStamps = new Map<Section, Stamp | undefined>();
  private readonly unsorted = new Set<Section>();

  constructor(
    readonly date: string,
    text = '',
  ) {
    const clean = withoutConflicts(text, (sides) => mergeDays(date, sides));
    const empty = `---\nformat: ${FORMAT}\ndate: ${date}\n---\n# ${date}\n`;
    this.sheet = new Sheet(/\S/.test(clean) ? clean : empty, DAY_LAYOUT, date);
    const listed = this.sheet.field('turns');
    this.turns = new Set(listed === undefined ? clean.match(/(?<=<!-- id=)[0-9a-f]{10}/g) : listed.match(/\w+/g));
  }

  /** Parses the whole day. */
  get items(): Item[] {
    return this.sheet.entries().map(({ item }) => item);
  }

  find(id: string): Item | undefined {
    return this.sheet.find(id)?.item;
  }

  /** The last `most` items whose first line, comment included, matches a global pattern. */
  matching(pattern: RegExp, section?: Section | '', most?: number): Item[] {
    return this.sheet.matching(pattern, section, most).map(({ item }) => item);
  }

  itemsOfTurn(turn: string): Item[] {
    return this.turns.has(turn) ? this.matching(new RegExp(`id=${turn}\\.`, 'g')) : [];
  }

  /** Writes generated words: as a new line, or over the line with the same id. */
  put(generated: Item, isNew = !this.turns.has(turnOf(generated.id)) && !isTypedId(generated.id)): Item {
    const item = { ...generated, hash: generated.by === 'hand' ? undefined : wordsHash(generated) };
    const existing = isNew ? undefined : this.sheet.find(item.id);
    const raw = formatDiaryLine(item);
    if (existing?.raw === raw) return item;
    this.changes.push({ op: 'put', item });
    const staysInPlace = existing?.item.section === item.section;
    if (existing) this.sheet.replace(existing, staysInPlace ? raw : undefined);
    if (!staysInPlace) this.append(item, raw);
    this.turns.add(turnOf(item.id));
    return item;
  }

  /** Changes a line's box or the fields of its comment, and leaves its words as they are. */
  mark(id: string, fields: Partial<Item>): void {
    const entry = this.sheet.find(id);
    const raw = entry && withMarks(entry.raw, { ...entry.item, ...fields });
    if (!entry || raw === entry.raw) return;
    this.sheet.replace(entry, raw);
    this.changes.push({ op: 'mark', id, fields });
  }

  remove(id: string): void {
    const entry = this.sheet.find(id);
    if (!entry) return;
    this.sheet.replace(entry);
    this.changes.push({ op: 'remove', id });
  }

  apply(change: DayChange): void {
    if (change.op === 'put') this.put(change.item);
    else if (change.op === 'mark') this.mark(change.id, change.fields);
    else if (change.op === 'remove') this.remove(change.id);
    else {
      this.sheet.addMissingHeadings();
      this.sheet.parts.push({ heading: '', under: '', text: `\n${change.text}\n`, gap: '' });
      this.changes.push(change);
    }
  }

  toString(): string {
    for (const section of this.unsorted) this.sortByTime(section);
    this.unsorted.clear();
    this.sheet.addMissingHeadings();
    if (!this.sheet.field('format')) this.sheet.setField('format', `${FORMAT}`);
    this.sheet.setField('turns', [...this.turns].join(','));
    return this.sheet.toString();
  }

  private append(item: Item, raw: string): void {
    const [{ section }, part] = [item, this.sheet.partNamed(item.section)];
    const last = this.lastStamps.has(section) ? this.lastStamps.get(section) : this.sheet.last(section)?.item;
    // Beside another session, a turn often ends after later ones. A few are put in place, and many are sorted later.
    const isLate = last?.time && item.time && byTime(last, item) > 0;
    const at = isLate && this.changes.length <= PLACED_ONE_BY_ONE ? startOfLater(part.text, item) : -1;
    if (isLate && at < 0) this.unsorted.add(section);
    this.lastStamps.set(section, at < 0 ? item : last);
    part.text = at < 0 ? `${part.text}${raw}\n` : `${part.text.slice(0, at)}${raw}\n${part.text.slice(at)}`;
  }

  /** Generated entries trade places. All else stays where it is. */
  private sortByTime(section: Section): void {
    const [{ date }, part] = [this, this.sheet.partNamed(section)];
    const entries = Array.from(part.text.matchAll(TIMED_ENTRY), ([raw, time = '', tz]) => ({ raw, date, time, tz }));
    const latestFirst = entries.sort(byTime).reverse();
    part.text = part.text.replace(TIMED_ENTRY, (raw) => latestFirst.pop()?.raw ?? raw);
  }
}

function startOfLater(text: string, item: Item): number {
  for (const { 1: time = '', 2: tz, index } of text.matchAll(TIMED_ENTRY))
    if (byTime({ date: item.date, time, tz }, item) > 0) return index;
  return -1;
}

const turnsOf = (sheet?: Sheet): string[] => sheet?.field('turns')?.match(/\w+/g) ?? [];

/** False for a file that was lost and begun again: it lacks the base's turns or, if one lists none, all its lines. */
function descendsFrom(side: Sheet, base?: Sheet): boolean {
  const [had, has] = [turnsOf(base), new Set(turnsOf(side))];
  if (had.length > 0 === has.size > 0) return had.every((turn) => has.has(turn));
  const [before = [], now = []] = [base, side].map((sheet) => sheet?.entries().map(({ item }) => item.id));
  return before.length === 0 || before.some((id) => now.includes(id));
}

/** What a file that was begun again lacks was not deleted, unless it lists that turn. */
export function mergeDays(date: string, texts: Three<string>): string {
  if (texts[1] === texts[2]) return texts[1];
  const sheets = mapThree(texts, (text) => new Day(date, text).sheet);
  const [base, ...sides] = sheets;
  const descendants = sides.filter((side) => descendsFrom(side, base));
  const hasSeen = (side: Sheet, item?: Item): boolean =>
    descendants.includes(side) || turnsOf(side).includes(turnOf(item?.id ?? ''));
  const merge = (): string => {
    const merged = new Sheet(mergeSheets(sheets, hasSeen), DAY_LAYOUT, date);
    merged.setField('turns', unique(sides.flatMap(turnsOf)).sort().join(','));
    merged.setField('revision', '');
    return merged.toString();
  };
  return descendants.length === 2 ? pick(mapThree(sheets, String), merge) : merge();
}
