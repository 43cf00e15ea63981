// Long memory, open work, handoffs and decisions.
import type { Handoff, HandoffStatus } from '../../handoff/handoff.ts';
import type { PageData, PageItem } from '../page-data.ts';
import { data, itemsWith } from './data.ts';
import { amount, badge, element, fill, pagedList, part, quiet } from './dom.ts';
import { dateOf, marksOf, metaLine, row, successorOf, textOf } from './item.ts';
import { markdown, withCode } from './markdown.ts';

const PANEL_ROWS = 8;
const TONES: Record<HandoffStatus, string> = { 'IN PROGRESS': 'pending', PLANNED: 'decided', RESOLVED: 'done' };

export function showPanels(): void {
  const hint =
    data.long.length > 0
      ? 'Each line, here and below, gives the command that closes, corrects or drops it.'
      : 'Nothing lasting has been said yet. /remember adds a line.';
  fill(part('long-memory-body'), ...data.long.map(longSection), quiet(hint));
  showPanel('open', itemsWith(data.open), openRow, 'Nothing is left open.');
  showPanel('handoffs', data.handoffs, handoffRow, 'None yet. /handoff writes one.');
  showPanel('decisions', itemsWith(data.decisions), decisionRow, 'Nothing has been decided yet.');
}

function showPanel<Row>(id: string, rows: Row[], draw: (row: Row) => HTMLElement, whenEmpty: string): void {
  fill(part(`${id}-aside`), rows.length.toLocaleString('en'));
  fill(part(`${id}-body`), rows.length > 0 ? pagedList(rows, draw, PANEL_ROWS) : quiet(whenEmpty));
}

function longSection({ heading, ids, prose }: PageData['long'][number]): HTMLElement {
  const line = (item: PageItem): HTMLElement =>
    row(item, dateOf(item), element('div', {}, textOf(item), ...marksOf({ ...item, pin: false })));
  const items = itemsWith(ids);
  return element(
    'div',
    { className: `lines ${items[0]?.section ?? ''}` },
    element('h3', {}, heading),
    element('ul', {}, ...items.map(line)),
    prose.length > 0 && markdown(prose.join('\n')),
  );
}

const openRow = (item: PageItem): HTMLElement => row(item, textOf(item), metaLine(dateOf(item), ...marksOf(item)));

function decisionRow(item: PageItem): HTMLElement {
  const { decision, reason, rejected, constraint } = { decision: item.text } as Record<string, string>;
  const details = Object.entries({ Reason: reason, Rejected: rejected, Constraint: constraint }).flatMap(
    ([label, text]) => (text ? [element('dt', {}, label), element('dd', { dir: 'auto' }, ...withCode(text))] : []),
  );
  return row(
    item,
    element('p', { className: 'text', dir: 'auto' }, ...withCode(decision)),
    details.length > 0 && element('dl', {}, ...details),
    successorOf(item),
    metaLine(dateOf(item), ...marksOf(item)),
  );
}

export function handoffRow({
  topic,
  description,
  status,
  date,
  path,
  commit,
  revisions,
  stale,
  body,
}: Handoff): HTMLElement {
  const summary = element(
    'summary',
    {},
    element('p', { className: 'text', dir: 'auto' }, ...withCode(description || topic)),
    metaLine(
      badge(status, TONES[status]),
      stale && badge('stale', 'encountered'),
      element('span', {}, date),
      commit && element('code', {}, commit.slice(0, 7)),
      revisions.length > 0 && element('span', {}, amount(revisions.length, 'revision')),
    ),
  );
  const history = revisions.map(({ at, reason }) =>
    element('li', {}, element('time', { title: at }, at.slice(0, 10)), ' ', ...withCode(reason)),
  );
  return element(
    'li',
    { className: 'item' },
    element('details', {}, summary, quiet(stale ? `${path} (${stale})` : path), markdown(body)),
    history.length > 0 && element('ol', { className: 'revisions' }, ...history),
  );
}
