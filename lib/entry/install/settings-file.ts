// Our entries in the text of a host's settings. All hosts share the shape hooks → event → groups → hooks.
import type { JSONPath } from 'jsonc-parser';
import { asFields, asList, asText, type Fields } from '../../core/hosts/fields.ts';
import type { HookEntry, Wiring } from '../../core/hosts/host.ts';
import { runsOurHook } from '../../core/hosts/launch.ts';
import { ALLOWED } from '../../core/hosts/setups.ts';
import { append, remove, valueAt } from './json-edit.ts';

const RULES = ['permissions', 'allow'];

const eventsIn = (text: string): string[] => Object.keys(asFields(valueAt(text, ['hooks'])));
const groupsOf = (text: string, event: string): Fields[] => asList(valueAt(text, ['hooks', event]));
const rulesIn = (text: string): string[] => [valueAt(text, RULES)].flat().map(asText);
const isOurs = ({ command }: Fields): boolean => runsOurHook(asText(command));

const placeOf = (text: string, { event, group }: HookEntry): number =>
  groupsOf(text, event).findIndex((each) => JSON.stringify(each) === JSON.stringify(group));
export const hasEntry = (text: string, entry: HookEntry): boolean => placeOf(text, entry) >= 0;

/** The events that have one of our hooks, of any version. */
export const hookedEvents = (text: string): string[] =>
  eventsIn(text).filter((event) => groupsOf(text, event).some(({ hooks }) => asList(hooks).some(isOurs)));

/** Of the keys that we may add to, those that hold nothing, as `hooks.Stop`. */
export const emptyKeysIn = (text: string): string[] =>
  [...eventsIn(text).map((event) => ['hooks', event]), ['hooks'], RULES, ['permissions']]
    .filter((path) => ['[]', '{}'].includes(JSON.stringify(valueAt(text, path))))
    .map((path) => path.join('.'));

type Wanted = Pick<Wiring, 'entries' | 'allowed'>;

/** A rule or group that is all ours, or our one hook in a group that is shared. */
function firstStale(text: string, { entries, allowed = [] }: Wanted): JSONPath | undefined {
  const rule = rulesIn(text).findIndex((each) => ALLOWED.includes(each) && !allowed.includes(each));
  if (rule >= 0) return [...RULES, rule];
  for (const event of hookedEvents(text)) {
    const current = entries.filter((entry) => entry.event === event).map((entry) => placeOf(text, entry));
    for (const [place, group] of groupsOf(text, event).entries()) {
      const hooks = asList(group.hooks);
      if (current.includes(place) || !hooks.some(isOurs)) continue;
      return ['hooks', event, place, ...(hooks.every(isOurs) ? [] : ['hooks', hooks.findIndex(isOurs)])];
    }
  }
  return undefined;
}

/** Leaves our hooks and rules exactly as given. Keys that this empties go too, unless they are in `kept`. */
export function withWiring(original: string, wanted: Wanted, kept: readonly string[]): string {
  let text = original;
  for (let stale = firstStale(text, wanted); stale; stale = firstStale(text, wanted)) text = remove(text, stale);
  for (const entry of wanted.entries)
    if (!hasEntry(text, entry)) text = append(text, ['hooks', entry.event], entry.group);
  for (const rule of wanted.allowed ?? []) if (!rulesIn(text).includes(rule)) text = append(text, RULES, rule);
  const theirs = [...kept, ...emptyKeysIn(original)];
  const emptied = (): string | undefined => emptyKeysIn(text).find((key) => !theirs.includes(key));
  for (let key = emptied(); key; key = emptied()) text = remove(text, key.split('.'));
  return text;
}
