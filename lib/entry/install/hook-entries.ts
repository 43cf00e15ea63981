// Our entries in the text of a host's settings. All hosts share the shape hooks → event → groups → hooks.
import { getNodeValue, type JSONPath, type Node } from 'jsonc-parser';
import type { HookEntry } from '../../core/hosts/host.ts';
import { PROGRAM_FOLDER } from '../../core/store/layout.ts';
import { append, nodeAt, remove, treeOf } from './json-edit.ts';

const membersOf = (node: Node | undefined, type: Node['type']): Node[] => (node?.type === type && node.children) || [];
const propertyOf = (node: Node, key: string): Node | undefined =>
  membersOf(node, 'object').find(({ children }) => children?.[0]?.value === key)?.children?.[1];
const eventsIn = (text: string): string[] =>
  membersOf(nodeAt(text, ['hooks']), 'object').map(({ children }) => children?.[0]?.value);
const groupsOf = (text: string, event: string): Node[] => membersOf(nodeAt(text, ['hooks', event]), 'array');
const hooksOf = (group: Node): Node[] => membersOf(propertyOf(group, 'hooks'), 'array');
const isOurs = (hook: Node): boolean => String(propertyOf(hook, 'command')?.value).includes(`${PROGRAM_FOLDER}/`);
const isSame = (group: Node, entry: HookEntry): boolean =>
  JSON.stringify(getNodeValue(group)) === JSON.stringify(entry.group);

/** The keys that exist, as `hooks` and `hooks.Stop`. */
export const containersIn = (text: string): string[] =>
  nodeAt(text, ['hooks']) ? ['hooks', ...eventsIn(text).map((event) => `hooks.${event}`)] : [];

export const isRegistered = (text: string, event: string): boolean =>
  groupsOf(text, event).flatMap(hooksOf).some(isOurs);

function requireType(text: string, path: JSONPath, type: 'object' | 'array'): Node {
  const node = nodeAt(text, path);
  if (node?.type === type) return node;
  throw new Error(
    `has something other than an ${type} ${path.length > 0 ? `under "${path.join('.')}"` : 'at its top'}`,
  );
}

/** Leaves our entries exactly as `entries`. Keys that this empties go too, unless they are in `kept`. */
export function withEntries(original: string, entries: readonly HookEntry[], kept: readonly string[]): string {
  let text = original;
  requireType(text, [], 'object');
  const hadOurs = eventsIn(text).filter((event) => isRegistered(text, event));
  for (let stale = staleEntry(text, entries); stale; stale = staleEntry(text, entries)) text = remove(text, stale);
  for (const entry of entries) {
    if (!nodeAt(text, ['hooks'])) text = append(text, treeOf(text), {}, 'hooks');
    const hooks = requireType(text, ['hooks'], 'object');
    if (!propertyOf(hooks, entry.event)) text = append(text, hooks, [], entry.event);
    const groups = requireType(text, ['hooks', entry.event], 'array');
    if (!groups.children?.some((group) => isSame(group, entry))) text = append(text, groups, entry.group);
  }
  for (const path of hadOurs.length > 0 ? [...hadOurs.map((event) => ['hooks', event]), ['hooks']] : []) {
    const node = nodeAt(text, path);
    if (node?.children?.length === 0 && !kept.includes(path.join('.'))) text = remove(text, node);
  }
  return text;
}

/** A group that is all ours, or our one hook in a group that is shared. */
function staleEntry(text: string, entries: readonly HookEntry[]): Node | undefined {
  for (const event of eventsIn(text)) {
    const wanted = entries.filter((entry) => entry.event === event);
    const groups = groupsOf(text, event);
    const current = wanted.map((entry) => groups.find((group) => isSame(group, entry)));
    const stale = groups.find((group) => !current.includes(group) && hooksOf(group).some(isOurs));
    if (stale) return hooksOf(stale).every(isOurs) ? stale : hooksOf(stale).find(isOurs);
  }
  return undefined;
}
