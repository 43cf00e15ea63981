import { describeItem, inert, type Viewpoint } from '../../core/briefing/wording.ts';
import { statusOf, titleOf } from '../../core/memory/item.ts';
import type { Hit } from './search.ts';

/** A hit as an agent reads it: dated, and marked if it no longer holds. */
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
