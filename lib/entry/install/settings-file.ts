// Our entries in the text of a host's settings. All hosts share the shape hooks → event → groups → hooks.
import { findNodeAtLocation, getNodeValue, type JSONPath, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { asFields, asList, asText, type Fields } from '#text';
import { runsOurHook } from '../../core/hosts/protocol.ts';
import { ALLOWED, type Wiring } from '../../core/hosts/setups.ts';

const RULES = ['permissions', 'allow'];

const eventsIn = (text: string): string[] => Object.keys(asFields(valueAt(text, ['hooks'])));
const groupsOf = (text: string, event: string): Fields[] => asList(valueAt(text, ['hooks', event]));
const rulesIn = (text: string): string[] => [valueAt(text, RULES)].flat().map(asText);
const isOurs = ({ command }: Fields): boolean => runsOurHook(asText(command));
const placeOf = (text: string, event: string, group: object): number =>
  groupsOf(text, event).findIndex((each) => JSON.stringify(each) === JSON.stringify(group));

/** Of the keys that we may add to, those that hold nothing, as `file#hooks.Stop`. */
export const emptyKeysIn = (text: string, file: string): string[] =>
  [...eventsIn(text).map((event) => ['hooks', event]), ['hooks'], RULES, ['permissions']]
    .filter((path) => ['[]', '{}'].includes(JSON.stringify(valueAt(text, path))))
    .map((path) => `${file}#${path.join('.')}`);

/** A rule or group that is all ours, or our one hook in a group that is shared. */
function firstStale(text: string, { hooks, allowed = [] }: Wiring): JSONPath | undefined {
  const rule = rulesIn(text).findIndex((each) => ALLOWED.includes(each) && !allowed.includes(each));
  if (rule >= 0) return [...RULES, rule];
  for (const event of eventsIn(text)) {
    const current = hooks[event]?.map((group) => placeOf(text, event, group));
    for (const [place, group] of groupsOf(text, event).entries()) {
      const handlers = asList(group.hooks);
      if (current?.includes(place) || !handlers.some(isOurs)) continue;
      return ['hooks', event, place, ...(handlers.every(isOurs) ? [] : ['hooks', handlers.findIndex(isOurs)])];
    }
  }
  return undefined;
}

/** Leaves our hooks and rules exactly as given. Keys that this empties go too, unless they are in `kept`. */
export function withWiring(original: string, wiring: Wiring, kept: readonly string[] = []): string {
  let text = original;
  for (let stale = firstStale(text, wiring); stale; stale = firstStale(text, wiring)) text = remove(text, stale);
  for (const [event, groups] of Object.entries(wiring.hooks))
    for (const group of groups) if (placeOf(text, event, group) < 0) text = append(text, ['hooks', event], group);
  for (const rule of wiring.allowed ?? []) if (!rulesIn(text).includes(rule)) text = append(text, RULES, rule);
  const theirs = [...kept, ...emptyKeysIn(original, wiring.path)];
  const emptied = () => emptyKeysIn(text, wiring.path).find((key) => !theirs.includes(key));
  for (let key = emptied(); key; key = emptied()) text = remove(text, key.replace(/.*#/, '').split('.'));
  return text;
}

// JSON is edited by splicing, so that every byte that is not ours stays as it was. Each lookup parses the result again.

/** Throws, saying where but never quoting, unless the text is JSON. */
export function treeOf(text: string, allowsComments = true): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: !allowsComments });
  if (tree && errors.length === 0) return tree;
  throw new Error(`is not valid JSON (line ${text.slice(0, errors[0]?.offset).split('\n').length})`);
}

function valueAt(text: string, path: JSONPath): unknown {
  const node = findNodeAtLocation(treeOf(text), path);
  return node && getNodeValue(node);
}

const endOf = ({ offset, length }: Node): number => offset + length;
const endOfText = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;
export const indentIn = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

const splice = (text: string, start: number, end: number, insertion = ''): string =>
  text.slice(0, start) + insertion + text.slice(end);

/** Adds a last element to the array at `path`, or with `key` a last property to the object. It is made if need be. */
function append(text: string, path: string[], value: unknown, key?: string): string {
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
function remove(text: string, path: JSONPath): string {
  const value = findNodeAtLocation(treeOf(text), path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  const parent = node?.parent;
  if (!node || !parent?.children) throw new Error(`has a key twice at "${path.join('.')}"`);
  const place = parent.children.indexOf(node);
  const [before, after] = [parent.children[place - 1], parent.children[place + 1]];
  if (before) return splice(text, endOf(before), endOf(node));
  if (after) return splice(text, node.offset, after.offset);
  const start = endOfText(text, node.offset);
  const hasComments = start > parent.offset + 1 || text.slice(endOf(node), endOf(parent) - 1).trim() !== '';
  return splice(text, start, hasComments ? endOf(node) : endOf(parent) - 1);
}
