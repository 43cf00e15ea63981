// Edits JSON by splicing, so that every byte that is not ours stays as it was.
import { findNodeAtLocation, getNodeValue, type JSONPath, type Node, type ParseError, parseTree } from 'jsonc-parser';

/** Throws, saying where but never quoting, unless the text is JSON. */
export function treeOf(text: string, allowsComments = true): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: !allowsComments });
  if (tree && errors.length === 0) return tree;
  throw new Error(`is not valid JSON (line ${text.slice(0, errors[0]?.offset).split('\n').length})`);
}

export function valueAt(text: string, path: JSONPath): unknown {
  const node = findNodeAtLocation(treeOf(text), path);
  return node && getNodeValue(node);
}

const endOf = ({ offset, length }: Node): number => offset + length;
/** Where the blank space before `offset` begins. */
const endOfText = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;
export const indentIn = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function splice(text: string, start: number, end: number, insertion = ''): string {
  const edited = text.slice(0, start) + insertion + text.slice(end);
  treeOf(edited);
  return edited;
}

/** Adds a last element to the array at `path`, or with `key` a last property to the object. It is made if need be. */
export function append(text: string, path: string[], value: unknown, key?: string): string {
  const parent = findNodeAtLocation(treeOf(text), path);
  if (!parent) return append(text, path.slice(0, -1), key ? { [key]: value } : [value], path.at(-1));
  const type = key ? 'object' : 'array';
  if (parent.type !== type) throw new Error(`has something other than an ${type} at "${path.join('.')}"`);
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', parent.offset) + 1))?.[0];
  const entry = `\n${key ? `"${key}": ` : ''}${JSON.stringify(value, null, indentIn(text))}`;
  const indented = entry.replaceAll('\n', `\n${outer}${indentIn(text)}`);
  const last = parent.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${indented}`);
  return splice(text, endOfText(text, endOf(parent) - 1), endOf(parent) - 1, `${indented}\n${outer}`);
}

/** The exact reverse of `append`. */
export function remove(text: string, path: JSONPath): string {
  const value = findNodeAtLocation(treeOf(text), path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  if (!node?.parent?.children) throw new Error(`has a key twice at "${path.join('.')}"`);
  const { parent } = node;
  const place = node.parent.children.indexOf(node);
  const [before, after] = [parent.children?.[place - 1], parent.children?.[place + 1]];
  if (before) return splice(text, endOf(before), endOf(node));
  if (after) return splice(text, node.offset, after.offset);
  const start = endOfText(text, node.offset);
  const hasComments = start > parent.offset + 1 || text.slice(endOf(node), endOf(parent) - 1).trim() !== '';
  return splice(text, start, hasComments ? endOf(node) : endOf(parent) - 1);
}
