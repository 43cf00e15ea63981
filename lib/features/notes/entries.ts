// Notes as people keep them, turned into dated entries, each in its section. Nothing is dropped without a word.
import { splitFrontMatter } from '../../core/memory/page.ts';
import { findDate, orderIn } from './dates.ts';
import { type Calendar, type Marks, marksOf } from './marks.ts';
import { isMetadata, recordOf, withOurLabels } from './record.ts';
import { below, placeOfEntry, placeOfRecord, type Scope, within } from './scope.ts';
import { fieldOf, flatten, type Note, treeOf } from './tree.ts';
import { type Place, sectionNamedBy, sectionOfFile, stateFrom } from './vocabulary.ts';

const ABOUT_THE_FILE = 'it only describes the notes';
const NOTHING = /^(?:none|nothing|n\/a|tbd)?(?: yet| so far)?[.\s-]*$/i;
const POINTER = /^(?:[^()]{1,60} \(\S+\.md\)|\S+\.md)(?:$| [—–-] )/;
const LABELS: Record<string, string> = { 'wrong-turn': 'Wrong turn', cause: 'Root cause' };
/** Fields such as `Date:` stand at the top of what they describe. */
const TOP_NOTES = 8;

export interface Entry extends Place {
  text: string;
  /** Its own day, or that of a heading above it or of the file's name. */
  date?: string;
  time?: string;
  /** Struck out, or superseded. */
  isWithdrawn: boolean;
}

export interface Unplaced {
  line: number;
  text: string;
  /** The heading above it. */
  under: string;
  why: string;
}

export interface Reading {
  entries: Entry[];
  unplaced: Unplaced[];
  /** The day on which the file says that it was last written. */
  writtenOn?: string;
}

export function readNotes(markdown: string, fileName: string, latest: string): Reading {
  const { frontMatter, body } = splitFrontMatter(markdown);
  const reader = new NotesReader({ order: orderIn(markdown), latest });
  const fields = frontMatter.split('\n').map((text): Note => ({ kind: 'paragraph', text, line: 1, children: [] }));
  reader.readFile(treeOf(frontMatter.replace(/[^\n]+/g, '') + body), fileName, fields);
  return reader.reading;
}

class NotesReader {
  readonly reading: Reading = { entries: [], unplaced: [] };
  private readonly calendar: Calendar;

  constructor(calendar: Calendar) {
    this.calendar = calendar;
  }

  readFile(tree: Note[], fileName: string, frontMatter: Note[]): void {
    const title = tree.length === 1 && tree[0]?.kind === 'heading' ? tree[0] : undefined;
    const marks = title ? marksOf(title, this.calendar) : { text: '' };
    const notes = title?.children ?? tree;
    const name = fileName
      .replace(/\.\w+$/, '')
      .replace(/(?<!\d)(20\d\d)(\d\d)(\d\d)(?!\d)/, '$1-$2-$3')
      .replace(/([a-z])([A-Z])/g, '$1 $2');
    const date = marks.date ?? this.dayIn(name).date;
    const fields = [...frontMatter, ...notes.slice(0, TOP_NOTES)];
    const stated = this.statedDay(fields);
    this.reading.writtenOn = stated.date;
    const scope: Scope = {
      date,
      ambiguous: date ? undefined : (marks.ambiguous ?? stated.ambiguous),
      usual: sectionOfFile(marks.text, name) ?? (date ? 'done' : undefined),
      isResolved: fields.map(fieldOf).some((field) => field.name === 'status' && stateFrom(field.value) === 'done'),
      titles: [],
      heading: '',
    };
    if (title && isMoreThanTitle(marks.text, notes)) this.readGroup(title, marks, scope);
    else this.readAll(notes, scope);
  }

  private readAll(notes: readonly Note[], outer: Scope): void {
    let scope = outer;
    for (const note of notes) {
      const marks = marksOf(note, this.calendar);
      const isDayAlone = marks.text === '' && note.children.length === 0 && !!(marks.date ?? marks.ambiguous);
      // A day with nothing below it dates what follows.
      if (isDayAlone) scope = { ...within(outer, marks), usual: outer.usual ?? 'done' };
      else if (isMetadata(note)) this.readMetadata(note, scope);
      else if (note.kind === 'heading' || this.isGroup(note, marks)) this.readGroup(note, marks, scope);
      else if (note.kind === 'code') this.leave(note, scope, 'it is a block of code');
      else this.readEntry(note, marks, within(scope, marks));
    }
  }

  /** A bullet serves as a heading if it is only a day or a section's name, or has boxes below it. */
  private isGroup({ children }: Note, { text }: Marks): boolean {
    const hasBoxes = children.some((child) => marksOf(child, this.calendar).state);
    return children.length > 0 && (text === '' || sectionNamedBy(text)?.isBare === true || hasBoxes);
  }

  private readGroup(note: Note, marks: Marks, outer: Scope): void {
    const { children } = note;
    const stated = marks.date ? {} : this.statedDay(children.slice(0, TOP_NOTES));
    const { scope, title } = below(outer, { ...marks, ...stated });
    const record = recordOf(title, children);
    // A heading alone, or one over a mere list of names, is itself the entry.
    const isEntry = title !== '' && children.every((child) => /^`[^`]+`$/.test(flatten(child)));
    if (record) this.add(note, record.text, { ...scope, state: record.state }, placeOfRecord(record, scope));
    else if (isEntry) this.readEntry(note, { ...marks, text: title }, scope);
    const titles = title ? [...outer.titles.slice(0, 1), title] : outer.titles;
    if (!isEntry) this.readAll(record?.others ?? children, { ...scope, titles });
  }

  private readEntry(note: Note, marks: Marks, scope: Scope): void {
    const { place, text: own } = placeOfEntry(marks, scope, note.kind === 'paragraph');
    const text = flatten({ ...note, text: own });
    if (NOTHING.test(text)) return;
    if (POINTER.test(text) && !scope.place) this.leave(note, scope, 'it only points to another file');
    else if (place) this.add(note, text, scope, place);
    else this.leave(note, scope, 'no heading or wording shows its section');
  }

  /** A day has been put to use by now. */
  private readMetadata(note: Note, scope: Scope): void {
    if (!this.statedDay([note]).date) this.leave(note, scope, ABOUT_THE_FILE);
  }

  private add(note: Note, own: string, scope: Scope, { section, kind }: Place): void {
    const { date, time, ambiguous, state, titles } = scope;
    if (scope.isAboutTheFile || ambiguous) {
      this.leave(note, scope, ABOUT_THE_FILE);
      return;
    }
    const label = LABELS[kind ?? ''];
    const lead = label && !own.toLowerCase().startsWith(label.toLowerCase()) ? `${label}: ` : '';
    const text = lead + [...titles, section === 'decided' ? withOurLabels(own) : own].join(' — ');
    this.reading.entries.push({ section, kind, text, date, time, isWithdrawn: state === 'withdrawn' });
  }

  private leave(note: Note, { heading, isAboutTheFile, ambiguous }: Scope, otherwise: string): void {
    const why = ambiguous ? `${ambiguous} can be read in two ways: write it as year-month-day` : otherwise;
    this.reading.unplaced.push({
      line: note.line,
      text: flatten(note),
      under: heading,
      why: isAboutTheFile ? ABOUT_THE_FILE : why,
    });
  }

  private dayIn(text: string): Pick<Marks, 'date' | 'ambiguous'> {
    const found = findDate(text, this.calendar.order);
    if (!found || found.date > this.calendar.latest) return {};
    return found.date ? { date: found.date } : { ambiguous: found.written };
  }

  /** From a field such as `Date:` among these notes. */
  private statedDay(notes: readonly Note[]): Pick<Marks, 'date' | 'ambiguous'> {
    const days = notes.filter(isMetadata).map((note) => this.dayIn(flatten(note)));
    return days.find(({ date, ambiguous }) => date ?? ambiguous) ?? {};
  }
}

/** A file's only top heading may name the section of all below it, or be the subject of one decision. */
function isMoreThanTitle(text: string, notes: readonly Note[]): boolean {
  if (!sectionNamedBy(text)?.isBare) return recordOf(text, notes)?.isDecision === true;
  return (
    sectionOfFile(text, '') !== undefined &&
    sectionNamedBy(text)?.section !== 'done' &&
    notes.every(({ kind }) => kind !== 'heading' && kind !== 'paragraph')
  );
}
