// Our entries in the text of a host's settings. All hosts share the shape hooks → event → groups → hooks.
import { getNodeValue, type JSONPath, type Node } from 'jsonc-parser';
import { ALLOWED } from '../../core/hosts/claude/setup.ts';
import type { HookEntry, Wiring } from '../../core/hosts/host.ts';
import { runsOurHook } from '../../core/hosts/launch.ts';
import { append, nodeAt, remove, treeOf } from './json-edit.ts';

const membersOf = (node: Node | undefined, type: Node['type']): Node[] => (node?.type === type && node.children) || [];
const propertyOf = (node: Node, key: string): Node | undefined =>
  membersOf(node, 'object').find(({ children }) => children?.[0]?.value === key)?.children?.[1];
const eventsIn = (text: string): string[] =>
  membersOf(nodeAt(text, ['hooks']), 'object').map(({ children }) => children?.[0]?.value);
const groupsOf = (text: string, event: string): Node[] => membersOf(nodeAt(text, ['hooks', event]), 'array');
const hooksOf = (group: Node): Node[] => membersOf(propertyOf(group, 'hooks'), 'array');
const isOurs = (hook: Node): boolean => runsOurHook(String(propertyOf(hook, 'command')?.value));
const isSame = (group: Node, entry: HookEntry): boolean =>
  JSON.stringify(getNodeValue(group)) === JSON.stringify(entry.group);

const RULES = ['permissions', 'allow'];

/** The keys that exist, of those that we may add to, as `hooks` and `hooks.Stop`. */
export const containersIn = (text: string): string[] =>
  [['hooks'], ...eventsIn(text).map((event) => ['hooks', event]), ['permissions'], RULES]
    .filter((path) => nodeAt(text, path))
    .map((path) => path.join('.'));

/** The events that have one of our hooks, of any version. */
export const hookedEvents = (text: string): string[] =>
  eventsIn(text).filter((event) => groupsOf(text, event).flatMap(hooksOf).some(isOurs));

export const hasEntry = (text: string, entry: HookEntry): boolean =>
  groupsOf(text, entry.event).some((group) => isSame(group, entry));

function requireType(text: string, path: JSONPath, type: 'object' | 'array'): Node {
  const node = nodeAt(text, path);
  if (node?.type === type) return node;
  throw new Error(
    `has something other than an ${type} ${path.length > 0 ? `under "${path.join('.')}"` : 'at its top'}`,
  );
}

/** Adds to the list under two keys, and makes those if need be. */
function addTo(original: string, [outer = '', inner = '']: readonly string[], value: unknown): string {
  let text = original;
  if (!nodeAt(text, [outer])) text = append(text, treeOf(text), {}, outer);
  const parent = requireType(text, [outer], 'object');
  if (!propertyOf(parent, inner)) text = append(text, parent, [], inner);
  return append(text, requireType(text, [outer, inner], 'array'), value);
}

/** Leaves our hooks and rules exactly as given. Keys that this empties go too, unless they are in `kept`. */
export function withWiring(
  original: string,
  { entries, allowed = [] }: Pick<Wiring, 'entries' | 'allowed'>,
  kept: readonly string[],
): string {
  let text = original;
  requireType(text, [], 'object');
  const rules = (): Node[] => membersOf(nodeAt(text, RULES), 'array');
  const staleRule = (): Node | undefined =>
    rules().find(({ value }) => ALLOWED.includes(value) && !allowed.includes(value));
  const touched = [...(staleRule() ? [RULES] : []), ...hookedEvents(text).map((event) => ['hooks', event])];
  const nextStale = (): Node | undefined => staleRule() ?? staleEntry(text, entries);
  for (let stale = nextStale(); stale; stale = nextStale()) text = remove(text, stale);
  for (const entry of entries) if (!hasEntry(text, entry)) text = addTo(text, ['hooks', entry.event], entry.group);
  for (const rule of allowed) if (!rules().some(({ value }) => value === rule)) text = addTo(text, RULES, rule);
  for (const path of [...touched, ...touched.map((path) => path.slice(0, 1))]) {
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
