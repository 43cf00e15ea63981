// A notes file as a tree: headings hold what follows them, and bullets what is indented below them.
import { asSentence, code, oneLine } from '../../core/text/cut.ts';
import { type Block, outline, plainText } from '../../core/text/outline.ts';
import { gist } from '../../core/text/words.ts';

const DEEPEST = 16;

export interface Note {
  kind: Block['kind'];
  text: string;
  /** From one. */
  line: number;
  children: Note[];
}

export function treeOf(markdown: string): Note[] {
  const top: Note[] = [];
  const open: { block: Block; note: Note }[] = [];
  for (const block of outline(markdown)) {
    while (open.length > 0 && !holds(open.at(-1)?.block, block)) open.pop();
    const text = oneLine(block.kind === 'code' ? block.text : plainText(block.text));
    const note = { kind: block.kind, text, line: block.start + 1, children: [] };
    (open.at(-1)?.note.children ?? top).push(note);
    if (open.length < DEEPEST) open.push({ block, note });
  }
  return top;
}

function holds(parent: Block | undefined, block: Block): boolean {
  if (parent?.kind === 'heading') return block.kind !== 'heading' || block.depth > parent.depth;
  if (block.kind === 'heading' || parent === undefined) return false;
  if (parent.kind === 'paragraph')
    return block.kind === 'code' || (block.kind === 'bullet' && /[:：]\W*$/.test(parent.text.slice(-4)));
  return parent.kind === 'bullet' && block.depth > parent.depth;
}

/** `Why: floats drifted`, or a heading with what stands below it. */
export interface Field {
  /** In lower case; empty if the note has no label. */
  name: string;
  value: string;
}

export function labelOf(text: string): { label: string; rest: string } {
  const [lead = '', label = ''] = /^([^:：`.,]{1,40})(?::(?: |$)|： ?)/.exec(text) ?? [];
  return { label, rest: text.slice(lead.length) };
}

export function fieldOf({ kind, text, children }: Note): Field {
  const { label, rest } = kind === 'heading' ? { label: text, rest: '' } : labelOf(text);
  return { name: gist(label), value: flatten({ kind: 'paragraph', text: rest, line: 0, children }) };
}

/** A note with all below it, as sentences on one line. */
export function flatten({ kind, text, children }: Note): string {
  const own = kind === 'code' ? code(text) : text;
  if (children.length === 0) return own;
  const lead = own === '' || /[.:!?。：]$/.test(own) ? own : `${own}:`;
  return [lead, ...children.map((child) => asSentence(flatten(child)))].join(' ').trim();
}
