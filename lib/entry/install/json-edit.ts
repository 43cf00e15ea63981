// Edits JSON by splicing, so that every byte that is not ours stays as it was.
import {
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';

/** Throws, saying where but never quoting, unless the text is JSON. */
export function treeOf(text: string, { allowsComments = true } = {}): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: !allowsComments, allowTrailingComma: false });
  const [first] = errors;
  if (tree && !first) return tree;
  const line = text.slice(0, first?.offset).split('\n').length;
  throw new Error(`is not valid JSON (${first ? printParseErrorCode(first.error) : 'empty'} on line ${line})`);
}

export const nodeAt = (text: string, path: JSONPath): Node | undefined => findNodeAtLocation(treeOf(text), path);

const endOf = ({ offset, length }: Node): number => offset + length;
/** Where the blank space before `offset` begins. */
const endOfText = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';

function splice(text: string, start: number, end: number, insertion: string): string {
  const edited = text.slice(0, start) + insertion + text.slice(end);
  treeOf(edited);
  return edited;
}

/** Adds a last element to an array, or with `key` a last property to an object. */
export function append(text: string, parent: Node, value: unknown, key?: string): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, parent.offset);
  const entry = `${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, unit)}`;
  const indented = `\n${entry}`.replaceAll('\n', `\n${outer}${unit}`);
  const last = parent.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${indented}`);
  return splice(text, endOfText(text, endOf(parent) - 1), endOf(parent) - 1, `${indented}\n${outer}`);
}

/** The exact reverse of `append`. */
export function remove(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const { parent } = node;
  if (!parent) return text;
  const siblings = parent.children ?? [];
  const [before, after] = [siblings[siblings.indexOf(node) - 1], siblings[siblings.indexOf(node) + 1]];
  if (before) return splice(text, endOf(before), endOf(node), '');
  if (after) return splice(text, node.offset, after.offset, '');
  const start = endOfText(text, node.offset);
  const hasComments = start > parent.offset + 1 || text.slice(endOf(node), endOf(parent) - 1).trim() !== '';
  return splice(text, start, hasComments ? endOf(node) : endOf(parent) - 1, '');
}
