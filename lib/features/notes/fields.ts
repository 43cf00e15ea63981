// Fields such as `Why: floats drifted`, and records: a heading whose fields describe one decision or piece of work.
import { asSentence, code, oneLine } from '../../core/text/cut.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { plainText, type Tree } from '../../old/outline.ts';
import { placeNamedBy, type State, stateFrom } from './vocabulary.ts';

const CHOICE = /^(?:decision(?: outcome)?|choice|chosen)$/;
const REASON = /^(?:why|reasons?|reasoning|rationale)$/;
const BACKGROUND = /^(?:context(?: and problem statement)?|background|problem)$/;
const REJECTED = /^(?:(?:rejected )?alternatives?(?: considered| rejected)?|rejected)$/;
const OTHER_PARTS =
  /^(?:status|notes?|how to apply|consequences|trade ?offs?|implications|impact|constraints?|(?:considered )?options(?: considered)?)$/;

const isPart = (name: string): boolean =>
  [CHOICE, REASON, BACKGROUND, REJECTED, OTHER_PARTS].some((part) => part.test(name));

/** The sign keeps two commands from reading as one. */
export const textOf = ({ kind, text }: Tree): string =>
  kind === 'code' ? code(oneLine(text.trim().replace(/\n\s*/g, ' ↵ '))) : oneLine(plainText(text));

/** A text with all that stands below it, as sentences on one line. */
export function flatten(own: string, children: readonly Tree[]): string {
  const lead = own === '' || children.length === 0 || /[.:!?。：]$/.test(own) ? own : `${own}:`;
  return [lead, ...children.map((child) => asSentence(flatten(textOf(child), child.children)))].join(' ').trim();
}

export function labelOf(text: string): { label: string; rest: string } {
  const [lead = '', label = ''] = /^([^:：`.,]{1,40})(?::(?: |$)|： ?)/.exec(text) ?? [];
  return { label, rest: text.slice(lead.length) };
}

interface Field {
  node: Tree;
  /** In lower case; empty if it has no label. */
  name: string;
  value: string;
}

function fieldOf(node: Tree): Field {
  const { label, rest } = node.kind === 'heading' ? { label: node.text, rest: '' } : labelOf(textOf(node));
  return { node, name: normalizeWords(label), value: flatten(rest, node.children) };
}

/** A reason belongs to the entry before it, and so does a list to the paragraph that introduces it. */
export function withExplanations(nodes: readonly Tree[]): Tree[] {
  const joined: Tree[] = [];
  for (const node of nodes) {
    const last = joined.at(-1);
    const name = normalizeWords(labelOf(textOf(node)).label);
    const explains = node.kind !== 'heading' && (REASON.test(name) || name === 'how to apply');
    const isListed = node.kind === 'bullet' && last?.kind === 'paragraph' && /[:：]\W{0,3}$/.test(last.text.slice(-4));
    if (last && last.kind !== 'heading' && (explains || isListed)) last.children.push(node);
    else joined.push({ ...node, children: [...node.children] });
  }
  return joined;
}

export interface FieldRecord {
  text: string;
  isDecision: boolean;
  state?: State;
  /** What stands under the heading and is an entry of its own, such as a `Next:` field or a subheading. */
  others: Tree[];
}

/** Undefined if the heading only groups entries. Among decisions, a title with a reason is one too. */
export function recordOf(title: string, children: readonly Tree[], isAmongDecisions: boolean): FieldRecord | undefined {
  const fields = children.map(fieldOf);
  const named = (pattern: RegExp): Field[] => fields.filter(({ name }) => pattern.test(name));
  const [choices, reasons] = [named(CHOICE), named(REASON)];
  const isDecision =
    choices.length === 1
      ? fields.filter(({ name }) => isPart(name)).length > 1
      : isAmongDecisions && title !== '' && reasons.length + named(REJECTED).length > 0;
  const status = named(/^status$/).find(({ node }) => isDecision || (node.kind !== 'heading' && title !== ''));
  if (choices.length > 1 || reasons.length > 1 || !(isDecision || status)) return undefined;
  const state = status && stateFrom(status.value);
  const sentences = fields
    .filter(
      (field) =>
        isInRecord(field, isDecision) && !(field === status && /^\W*\w+\W*$/.test(field.value) && state === 'done'),
    )
    .map((field) => worded(field, isDecision && (reasons.length > 0 ? REASON : BACKGROUND).test(field.name)))
    .sort(([a], [b]) => a - b)
    .flatMap(([, text]) => (text ? asSentence(text) : []));
  const others = fields.flatMap((field) => (isInRecord(field, isDecision) ? [] : field.node));
  return { text: [title, sentences.join(' ')].filter(Boolean).join(': '), isDecision, state, others };
}

function isInRecord({ node, name }: Field, isDecision: boolean): boolean {
  if (isPart(name)) return isDecision || node.kind !== 'heading';
  const section = placeNamedBy(name)?.section;
  const isOtherSection = section !== undefined && (isDecision || section !== 'done');
  const isListEntry = /^\[.\]/.test(node.text) || (node.kind === 'bullet' && name === '');
  return node.kind !== 'heading' && !isOtherSection && !isListEntry;
}

/** With its rank: the choice, then the reason, then what was rejected, as in any other decision in memory. */
function worded({ node, name, value }: Field, isReason: boolean): [number, string] {
  if (CHOICE.test(name) || name === 'what') return [0, value];
  if (isReason) return [1, `Why: ${value}`];
  if (REJECTED.test(name)) return [2, `Rejected: ${value}`];
  return [name === '' ? 0 : 3, flatten(textOf(node), node.children)];
}

/** The same labels in a bullet that runs on: "Cents Decision: use integers Reason: floats drift". */
export const withOurLabels = (text: string): string =>
  text
    .replace(/[.:]? Decision: /, ': ')
    .replace(/(?:[.:]| —)? (?:Reason|Rationale): /, '. Why: ')
    .replace(/(?:[.:]| —)? Alternatives?(?: considered)?: /, '. Rejected: ');
