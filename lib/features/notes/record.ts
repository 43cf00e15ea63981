// A heading whose fields describe one thing: a decision with its context, or a piece of work with its status.
import { asSentence } from '../../core/text/cut.ts';
import { findDate } from './dates.ts';
import { type Field, fieldOf, flatten, type Note } from './tree.ts';
import { type State, sectionNamedBy, stateFrom } from './vocabulary.ts';

const CHOICE = /^(?:decision(?: outcome)?|choice|chosen)$/;
const REASON = /^(?:why|reasons?|reasoning|rationale)$/;
const BACKGROUND = /^(?:context(?: and problem statement)?|background|problem)$/;
const REJECTED = /^(?:(?:rejected )?alternatives?(?: considered| rejected)?|rejected)$/;
const OTHER_PARTS =
  /^(?:status|date|notes?|consequences|trade ?offs?|implications|impact|constraints?|(?:considered )?options(?: considered)?)$/;
const DAY_FIELD = /^(?:(?:last )?(?:updated|modified)|date|created)$/;
const ORIGIN_FIELD = /^(?:authors?|owner|branch|from session|session id|tags)$/;

const isPart = (name: string): boolean =>
  [CHOICE, REASON, BACKGROUND, REJECTED, OTHER_PARTS].some((part) => part.test(name));

/** A short field about the notes, rather than a note. "Updated: the README" is a note. */
export function isMetadata(note: Note): boolean {
  const { name, value } = note.children.length > 1 ? { name: '', value: '' } : fieldOf(note);
  const day = DAY_FIELD.test(name) && value.length < 100 ? findDate(value, undefined) : undefined;
  return day ? value.length - day.written.length < 12 : ORIGIN_FIELD.test(name) && value.length < 100;
}

export interface FieldRecord {
  text: string;
  isDecision: boolean;
  state?: State;
  /** What stands under the heading and is a note of its own, such as a `Next:` field or a subheading. */
  others: Note[];
}

type NoteField = Field & { note: Note };

/** Undefined if the heading only groups entries. */
export function recordOf(title: string, children: readonly Note[]): FieldRecord | undefined {
  const fields = children.map((note) => ({ note, ...fieldOf(note) }));
  const named = (pattern: RegExp): NoteField[] => fields.filter(({ name }) => pattern.test(name));
  const [choices, reasons] = [named(CHOICE), named(REASON)];
  const isExplained = reasons.length + named(REJECTED).length > 0;
  const isDecision =
    choices.length === 1
      ? isExplained || fields.some(({ name }) => isPart(name) && !CHOICE.test(name))
      : isExplained && title !== '';
  const status = named(/^status$/).find(({ note }) => isDecision || (note.kind !== 'heading' && title !== ''));
  if (choices.length > 1 || reasons.length > 1 || !(isDecision || status)) return undefined;
  const state = status && stateFrom(status.value);
  const isOwn = (field: NoteField): boolean => !standsApart(field, isDecision);
  const sentences = fields
    .filter((field) => isOwn(field) && !(field === status && state === 'done'))
    .map((field) => worded(field, isDecision, reasons.length > 0))
    .sort(([a], [b]) => a - b)
    .flatMap(([, text]) => (text ? asSentence(text) : []));
  return {
    text: [title, sentences.join(' ')].filter(Boolean).join(': '),
    isDecision,
    state,
    others: fields.filter((field) => !isOwn(field)).map(({ note }) => note),
  };
}

function standsApart({ note, name }: NoteField, isDecision: boolean): boolean {
  if (isMetadata(note)) return true;
  if (note.kind === 'heading') return !(isDecision && isPart(name));
  if (isPart(name)) return false;
  const named = sectionNamedBy(name);
  const isOtherSection = named?.isBare === true && (isDecision || named.section !== 'done');
  return isOtherSection || /^\[.\]/.test(note.text) || (note.kind === 'bullet' && name === '');
}

/** With its rank: the choice, then the reason, then what was rejected, as in any other decision in memory. */
function worded({ note, name, value }: NoteField, isDecision: boolean, hasReason: boolean): [number, string] {
  if (CHOICE.test(name) || name === 'what') return [0, value];
  if (isDecision && (hasReason ? REASON : BACKGROUND).test(name)) return [1, `Why: ${value}`];
  if (REJECTED.test(name)) return [2, `Rejected: ${value}`];
  return [name === '' ? 0 : 3, flatten(note)];
}

/** The same labels in a bullet that runs on: "Cents Decision: use integers Reason: floats drift". */
export const withOurLabels = (text: string): string =>
  text
    .replace(/[.:]? Decision: /, ': ')
    .replace(/(?:[.:]| —)? (?:Reason|Rationale): /, '. Why: ')
    .replace(/(?:[.:]| —)? Alternatives?(?: considered)?: /, '. Rejected: ');
