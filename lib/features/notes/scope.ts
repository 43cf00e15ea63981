// Which section a note belongs in. The nearest word decides: its own box or label, a heading above it, the file's name.
import type { Section } from '../../core/memory/item.ts';
import type { Marks } from './marks.ts';
import type { FieldRecord } from './record.ts';
import { labelOf } from './tree.ts';
import { isAboutTheFile, type Place, type State, sectionByWording, sectionNamedBy, tellsOfWork } from './vocabulary.ts';

/** What the file and the headings above a note say about it. */
export interface Scope extends Omit<Marks, 'text'> {
  /** The nearest heading; empty at the top of the file. */
  heading: string;
  /** Named by a heading. */
  place?: Place;
  /** What this kind of file, or of heading, mostly holds. */
  usual?: Section;
  /** What entries need before them, to be read on their own. */
  titles: string[];
  isAboutTheFile?: boolean;
  /** The file says that its work is finished. */
  isResolved?: boolean;
}

/** Labels that only name a section, and hold under any heading. Under "Done", "Bug: …" says what was fixed. */
const PLAIN_LABEL = /^(?:to ?do|decision|decided|done)$/i;

/** A nearer date takes the place of all that was said about the day. */
export function within(scope: Scope, { state, date, ambiguous, time }: Omit<Marks, 'text'>): Scope {
  const day = date || ambiguous ? { date, ambiguous, time } : { time: time ?? scope.time };
  return { ...scope, ...day, state: state ?? scope.state };
}

const placeByState = (state: State | undefined): Place | undefined =>
  state && state !== 'withdrawn' ? { section: state === 'open' ? 'pending' : 'done' } : undefined;

/** The scope below a heading, and what the heading says besides its day and its section. */
export function below(outer: Scope, marks: Marks): { scope: Scope; title: string } {
  const { label, rest } = labelOf(marks.text);
  const [whole, labelled] = [sectionNamedBy(marks.text), sectionNamedBy(label)];
  const named = [whole, labelled].find((naming) => naming?.isBare);
  const title = whole?.isBare ? '' : (named ? rest : marks.text).replace(/[:：]$/, '');
  const isDated = !!(marks.date ?? marks.time ?? marks.ambiguous);
  // "Current blockers on staging" names a section; "Error handling" in a list of decisions does not.
  const loosely = isDated || outer.usual === 'decided' ? undefined : whole;
  // In a log of work, an unknown heading without a day could be about anything.
  const isUnknown = outer.heading === '' && outer.usual === 'done';
  const scope = {
    ...within(outer, marks),
    heading: marks.text || (marks.date ?? marks.ambiguous ?? marks.time ?? ''),
    place: named ?? placeByState(marks.state) ?? outer.place ?? loosely,
    usual: isDated ? (outer.usual ?? 'done') : isUnknown ? undefined : outer.usual,
    isAboutTheFile: outer.isAboutTheFile || isAboutTheFile(marks.text),
  };
  return { scope, title };
}

export function placeOfRecord({ state, isDecision }: FieldRecord, { place, usual = 'done' }: Scope): Place {
  const isSettled = state !== 'open' && (isDecision || (place?.section ?? usual) === 'decided');
  return isSettled ? { section: 'decided' } : (placeByState(state) ?? place ?? { section: usual });
}

/** The entry's place, if it has one, and its text without a label that only said so. */
export function placeOfEntry(marks: Marks, scope: Scope, isProse: boolean): { place?: Place; text: string } {
  const { label, rest } = labelOf(marks.text);
  const text = PLAIN_LABEL.test(label) ? rest : marks.text;
  const named = sectionNamedBy(label);
  const holds = named?.isBare && (!scope.place || named.section === 'pending' || PLAIN_LABEL.test(label));
  // Prose at the top of a file introduces it.
  const isPreface = isProse && scope.heading === '' && !scope.date;
  const labelled = holds && !(isPreface && /^notes?$/i.test(label)) ? named : undefined;
  const place = labelled ?? scope.place ?? placeByWording(marks, isPreface ? undefined : scope);
  if (marks.state === 'open') return { text, place: place?.section === 'pending' ? place : { section: 'pending' } };
  const isFinished =
    marks.state === 'done' ||
    /^(?:DONE|FIXED|COMPLETED?)\b/.test(rest) ||
    (scope.isResolved && /^plan/i.test(scope.heading));
  return { text, place: isFinished && place?.section !== 'decided' ? { section: 'done' } : place };
}

function placeByWording({ text, date }: Marks, scope: Scope | undefined): Place | undefined {
  if (scope?.usual === 'decided' || scope?.usual === 'pending') return { section: scope.usual };
  const isWork = scope && (date || tellsOfWork(text));
  const section = sectionByWording(text) ?? scope?.usual ?? (isWork ? 'done' : undefined);
  return section && { section };
}
