// Notes as people keep them, turned into dated entries. The nearest word that names a section decides: an entry's own
// box or label, a heading above it, the file's name. Where nothing does, the entry is kept as an unplaced note.

import { oneLine } from '../../core/text/cut.ts';
import { splitFrontMatter } from '../../old/memory/page.ts';
import { nest, outline, type Tree } from '../../old/outline.ts';
import { type Calendar, dayInName, orderIn, type When, withoutWhen } from './dates.ts';
import { flatten, labelOf, recordOf, textOf, withExplanations, withOurLabels } from './fields.ts';
import { LOG, type Place, placeNamedBy, type State, stateFrom, UNPLACED } from './vocabulary.ts';

const BOX = /^(?:\[([ xX✓~/-]?)\]|([✅✔☑✓])|[⬜☐🔲🚧⏳])\ufe0f?\s*/u;
const NOTHING = /^(?:none|nothing|n\/a|tbd)?(?: yet| so far)?[.\s-]*$/i;
/** Labels that only name a section, and hold under any heading. Under "Done", "Bug: …" says what was fixed. */
const PLAIN_LABEL = /^(?:to ?do|decision|decided|done)$/i;
/** Struck out, with a new sentence in its place. */
const AMENDED = /^~~.+~~ +(?:[-=]>|→)? *\p{Lu}\S* \S+ \S/u;
const LAST_WRITTEN = /^\W{0,4}(?:last[ _])?(?:updated|modified)\W{1,4}(.{6,40})$/im;
const FILE_STATUS = /^\W{0,4}status\W{1,4}(.*)/im;
const LABELS: Record<string, string> = { 'wrong-turn': 'Wrong turn', cause: 'Root cause' };

export interface Entry extends Place, When {
  text: string;
  /** Struck out, or superseded. */
  isWithdrawn: boolean;
}

/** What a heading or an entry says of itself before its text begins. */
interface Marks extends When {
  state?: State;
  text: string;
}

/** What the file and the headings above an entry say about it. */
interface Scope extends Omit<Marks, 'text'> {
  /** Named by a heading. It holds below subheadings too. */
  place?: Place;
  /** What the file mostly holds. It ends at a heading with no day and no known name. */
  usual?: Place;
  /** What entries need before them, to be read on their own. */
  titles: string[];
  /** The file's title, for unplaced notes that have no other. */
  subject?: string;
}

/** `writtenOn` is the day on which the file says that it was last changed. */
export function readNotes(
  markdown: string,
  fileName: string,
  latest: string,
): { entries: Entry[]; writtenOn?: string } {
  const calendar = { order: orderIn(markdown), latest };
  const { frontMatter, body } = splitFrontMatter(markdown);
  const reader = new NotesReader(
    calendar,
    stateFrom(FILE_STATUS.exec(markdown.split('\n## ', 1)[0] ?? '')?.[1] ?? '') === 'done',
  );
  reader.readFile(nest(outline(body)), fileName, frontMatter.trim().split('\n').slice(1, -1));
  const stated = LAST_WRITTEN.exec(markdown.slice(0, 2000))?.[1] ?? '';
  return { entries: reader.entries, writtenOn: withoutWhen(stated, calendar, true).date };
}

function within(scope: Scope, { state, date, time }: Omit<Marks, 'text'>): Scope {
  return { ...scope, state: state ?? scope.state, date: date ?? scope.date, time: date ? time : (time ?? scope.time) };
}

const placeByState = (state: State | undefined): Place | undefined =>
  state && state !== 'withdrawn' ? { section: state === 'open' ? 'pending' : 'done' } : undefined;

class NotesReader {
  readonly entries: Entry[] = [];
  private readonly calendar: Calendar;
  /** The file says that its work is finished, so its plan is not open work. */
  private readonly isResolved: boolean;

  constructor(calendar: Calendar, isResolved: boolean) {
    this.isResolved = isResolved;
    this.calendar = calendar;
  }

  readFile(nodes: Tree[], fileName: string, frontMatter: string[]): void {
    const title = nodes.length === 1 && nodes[0]?.kind === 'heading' && nodes[0].depth === 1 ? nodes[0] : undefined;
    const marks = title ? this.marksOf(title) : { text: '' };
    const name = fileName.replace(/\.\w+$/, '').replace(/([a-z])([A-Z])/g, '$1 $2');
    const named = [marks.text, name, ...marks.text.split(/ [—–-] |: /)].map(placeNamedBy).find(Boolean);
    const day = marks.date ?? dayInName(name, this.calendar);
    const field = (key: string): string => frontMatter.find((line) => line.startsWith(`${key}:`)) ?? '';
    const scope = {
      date: day ?? withoutWhen(field('date') || field('created'), this.calendar, true).date,
      usual: named ?? (day ? LOG : undefined),
      titles: [],
      subject: named || !title ? undefined : marks.text,
    };
    const about = frontMatter.filter((line) => line.trim() && !/^(?:date|created|status):/.test(line));
    if (about.length > 0) this.add(oneLine(about.join('; ')), scope, UNPLACED);
    const children = title?.children ?? nodes;
    const isEntry = title && (children.length === 0 || recordOf(marks.text, children, false)?.isDecision);
    if (isEntry) this.readGroup(title, marks, scope);
    else this.readAll(children, scope);
  }

  private marksOf(node: Tree): Marks {
    const written = textOf(node);
    const [box = '', sign = '', tick] = BOX.exec(written) ?? [];
    const text = written.slice(box.length);
    const boxed = tick || /[x✓]/i.test(sign) ? 'done' : box ? 'open' : undefined;
    const status = node.kind === 'row' ? /(?:^| — )Status: (.*)/i.exec(text)?.[1] : undefined;
    const state = /^~~.+~~/.test(text) || sign === '-' ? 'withdrawn' : (boxed ?? stateFrom(status ?? ''));
    return { state, ...withoutWhen(text, this.calendar, node.kind === 'heading') };
  }

  private isDayAlone(node: Tree): boolean {
    const { text, date } = node.children.length === 0 ? this.marksOf(node) : { text: '', date: undefined };
    return text === '' && date !== undefined;
  }

  private readAll(nodes: readonly Tree[], outer: Scope): void {
    let scope = outer;
    for (const node of withExplanations(nodes)) {
      const marks = this.marksOf(node);
      const hasBoxes = node.children.some((child) => BOX.test(child.text));
      const isGroup = node.children.length > 0 && (marks.text === '' || placeNamedBy(marks.text) || hasBoxes);
      // A day with nothing below it dates what follows. Unless it is a field, it also makes that a log.
      const usual = outer.usual ?? (labelOf(textOf(node)).label.match(/^[a-z]+$/i) ? undefined : LOG);
      if (this.isDayAlone(node)) scope = { ...within(outer, marks), usual };
      else if (node.kind === 'heading' || isGroup) this.readGroup(node, marks, scope);
      else this.readEntry(node, marks, within(scope, marks));
    }
  }

  private readGroup(node: Tree, marks: Marks, outer: Scope): void {
    const { label, rest } = labelOf(marks.text);
    const [whole, labelled] = [placeNamedBy(marks.text), placeNamedBy(label)];
    const named = this.isResolved && /^plan$/i.test(marks.text) ? placeByState('done') : (whole ?? labelled);
    const title = whole ? '' : (labelled ? rest : marks.text).replace(/[:：]$/, '');
    const isDated = marks.date !== undefined || marks.time !== undefined;
    const scope = {
      ...within(outer, marks),
      place: (named === LOG ? undefined : named) ?? placeByState(marks.state) ?? outer.place,
      usual: named ?? (isDated ? (outer.usual ?? LOG) : undefined),
    };
    const fields = node.children.filter((child) => !this.isDayAlone(child));
    const isAmongDecisions = (scope.place ?? outer.usual)?.section === 'decided';
    const record = recordOf(title, fields, isAmongDecisions);
    const titles = title ? [...outer.titles.slice(0, 1), title] : outer.titles;
    if (record) {
      const day = node.children.find((child) => !fields.includes(child));
      const own = { ...within(scope, day ? this.marksOf(day) : {}), state: record.state };
      const isDecided = record.state !== 'open' && (record.isDecision || isAmongDecisions);
      const place = placeByState(record.state) ?? scope.place ?? scope.usual ?? UNPLACED;
      this.add(record.text, own, isDecided ? { section: 'decided' } : place);
      this.readAll(record.others, { ...own, state: scope.state, titles });
    } else if (title && node.children.every((child) => /^`[^`]+`$/.test(flatten(textOf(child), child.children)))) {
      // A heading alone, or one over a mere list of names, is itself the entry.
      this.readEntry(node, { ...marks, text: title }, scope);
    } else this.readAll(node.children, { ...scope, titles });
  }

  private readEntry(node: Tree, marks: Marks, scope: Scope): void {
    const { label, rest } = labelOf(marks.text);
    const text = flatten(PLAIN_LABEL.test(label) ? rest : marks.text, node.children);
    const named = placeNamedBy(label);
    const labelled = !scope.place || named?.section === 'pending' || PLAIN_LABEL.test(label) ? named : undefined;
    // Prose with no day or heading over it introduces the file.
    const isPreface = node.kind === 'paragraph' && !scope.date;
    const usual = isPreface ? undefined : (scope.usual ?? (marks.date && scope.titles.length === 0 ? LOG : undefined));
    const place = labelled ?? scope.place ?? usual ?? UNPLACED;
    const isFinished = marks.state === 'done' || /^(?:DONE|FIXED|COMPLETED?)\b/.test(rest);
    if (NOTHING.test(text) || withoutWhen(LAST_WRITTEN.exec(text)?.[1] ?? text, this.calendar, false).text === '')
      return;
    if (marks.state === 'open') this.add(text, scope, place.section === 'pending' ? place : { section: 'pending' });
    else this.add(text, scope, isFinished && place.section !== 'decided' ? { section: 'done' } : place);
  }

  private add(own: string, { date, time, state, titles, subject }: Scope, place: Place): void {
    const context = titles.length === 0 && subject && place === UNPLACED ? [subject] : titles;
    const label = LABELS[place.kind ?? ''];
    const lead = label && !own.toLowerCase().startsWith(label.toLowerCase()) ? `${label}: ` : '';
    const text = lead + [...context, place.section === 'decided' ? withOurLabels(own) : own].join(' — ');
    const isAmended = place.section !== 'pending' && AMENDED.test(own);
    this.entries.push({ ...place, text, date, time, isWithdrawn: state === 'withdrawn' && !isAmended });
  }
}
