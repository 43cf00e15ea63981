// What was found, and how it is handed to an agent.

import type { Hook } from '../../core/capture/hook.ts';
import { readHead } from '../../core/store/git.ts';
import { cut } from '../../core/text/cut.ts';
import { byTime, localToday } from '../../core/text/time.ts';
import { describeItem, inert, TAG, type Viewpoint } from '../../old/briefing/wording.ts';
import { type Item, statusOf, TRUNKS, titleOf } from '../../old/memory/item.ts';
import { noteGiven } from './given.ts';
import type { FoundHandoff } from './handoffs.ts';

/** The end of a Done item is its files and checks, which matter less than one more item. */
const ADVICE = { items: 5, length: 1800, itemLength: 600, doneLength: 400 };

export interface Hit {
  item: Item;
  score: number;
  source: 'project' | 'personal' | 'handoff';
  handoff?: FoundHandoff;
  /** Whether the item may be handed back. */
  stands?: boolean;
}

/** Age only breaks ties. */
export const byRank = (a: Hit, b: Hit): number =>
  Math.fround(b.score) - Math.fround(a.score) || byTime(b.item, a.item) || (a.item.id < b.item.id ? -1 : 1);

/** Dated, and marked if it no longer holds. */
export function hitLine(
  { item, source, handoff }: Omit<Hit, 'score'>,
  viewpoint: Viewpoint,
  { withSection = false } = {},
): string {
  const text = describeItem(item, viewpoint);
  if (handoff) return `${item.date} ${text} File: ${inert(handoff.path)}`;
  const status = statusOf(item, viewpoint.today);
  const section = withSection && `${titleOf(item.section)}${source === 'personal' ? ', for all projects' : ''}:`;
  return [item.date, !['current', 'open'].includes(status) && `[${status}]`, section, text].filter(Boolean).join(' ');
}

/** The first hits that fit, in a frame. They are recorded as given, along with `alsoGiven`. */
export function giveAdvice(
  hook: Hook,
  preface: string,
  hits: readonly Omit<Hit, 'score'>[],
  alsoGiven: readonly string[] = [],
): string | undefined {
  if (hits.length === 0) return undefined;
  const { project, host } = hook;
  const { branch } = readHead(project.checkout);
  // Asking git whether a branch was merged would take longer than all the rest.
  const branchNote = (other: string): string | undefined =>
    [branch, ...TRUNKS].includes(other) ? undefined : `branch ${other}`;
  const viewpoint = { today: localToday(), author: project.marker?.author, branchNote };
  const framed = (lines: string): string => `<${TAG}>\n${preface}\n${lines}</${TAG}>`;
  const ids: string[] = [];
  let lines = '';
  for (const hit of hits) {
    if (ids.length === ADVICE.items) break;
    const limit = hit.item.section === 'done' ? ADVICE.doneLength : ADVICE.itemLength;
    // A host that counts bytes has room for fewer characters of some scripts.
    const unitsEach = host.measure(hit.item.text) / hit.item.text.length;
    const text = cut(hit.item.text, Math.floor(limit * Math.min(1, 2 / unitsEach)));
    const line = `- ${hitLine({ ...hit, item: { ...hit.item, text } }, viewpoint, { withSection: true })}\n`;
    if (host.measure(framed(lines + line)) > ADVICE.length) continue;
    lines += line;
    ids.push(hit.item.id);
  }
  // Advice that cannot be recorded would come every time.
  return ids.length > 0 && noteGiven(hook, [...ids, ...alsoGiven]) ? framed(lines) : undefined;
}
