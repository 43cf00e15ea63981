// Items as lines for the briefing's budget.

import { alreadyRedacted } from '../../core/redact/redact.ts';
import { shortHash } from '../../core/text/hash.ts';
import { ITEM_LIMIT, type Item, titleOf } from '../memory/item.ts';
import { headingFor } from '../memory/long-memory.ts';
import { isUnfinished } from '../work.ts';
import type { Line } from './budget.ts';
import { rankLasting } from './rank.ts';
import { datedItem, describeItem, inert, isOthers, type Viewpoint } from './wording.ts';

export const longHeading = (name: string): string => `Long memory: ${titleOf(name)}`;

export const plainLines = (texts: readonly string[], heading: string): Line[] =>
  texts.map((text, order) => ({ key: shortHash(text, 10), heading, order, text: inert(text) }));

export function lastingLines(items: readonly Item[], viewpoint: Viewpoint, heading?: string): Line[] {
  return rankLasting(items, viewpoint).map((item) => ({
    key: item.id,
    heading: heading ?? longHeading(headingFor(item)),
    order: items.indexOf(item) + (item.section === 'pending' && isOthers(item, viewpoint) ? items.length : 0),
    text: datedItem(item, viewpoint),
    fact: item.text,
    restates: item.restates,
  }));
}

function labelOf(item: Item): string {
  if (item.kind === 'excerpt') return item.by === 'user' ? 'User said' : 'Agent said';
  if (item.kind === 'state') return 'Task';
  return isUnfinished(item) ? 'Unfinished' : titleOf(item.section);
}

/** The heading names the item's branch, so the line does not. */
export function logLine(item: Item, heading: string, order: number, viewpoint: Viewpoint, task?: string): Line {
  const request = `${task} →`;
  // The task's request stands at the top already.
  const text = item.text.startsWith(request)
    ? alreadyRedacted(`The task above →${item.text.slice(request.length)}`)
    : item.text;
  let line: string | undefined;
  return {
    key: item.id,
    heading,
    order,
    least: Math.min(text.length, ITEM_LIMIT),
    fact: item.text,
    restates: item.restates,
    get text(): string {
      line ??= `${item.time} ${labelOf(item)}: ${describeItem({ ...item, text, branch: undefined }, viewpoint)}`.trim();
      return line;
    },
  };
}
