// Open work, handoffs and decisions.
import type { Handoff, HandoffStatus } from '../../handoff/handoff.ts';
import { splitDecision } from '../decision-parts.ts';
import type { Entry } from '../page-data.ts';
import { data, entriesWith } from './data.ts';
import { amount, badge, type Child, element, fill, pagedList, part, quiet } from './dom.ts';
import { dateOf, marksOf, metaLine, prose, row, successorOf, textOf } from './entry.ts';

const PANEL_ROWS = 8;
const TONES: Record<HandoffStatus, string> = { 'IN PROGRESS': 'pending', PLANNED: 'decided', RESOLVED: 'done' };

export function showPanels(): void {
  showPanel('open', entriesWith(data.open), openRow, 'Nothing is left open.');
  showPanel('handoffs', data.handoffs, handoffRow, 'None yet. /handoff writes one.');
  showPanel('decisions', entriesWith(data.decisions), decisionRow, 'Nothing has been decided yet.');
}

function showPanel<Row>(id: string, rows: Row[], draw: (row: Row) => HTMLElement, whenEmpty: string): void {
  fill(part(`${id}-aside`), rows.length.toLocaleString('en'));
  fill(part(`${id}-body`), rows.length > 0 ? pagedList(rows, draw, PANEL_ROWS) : quiet(whenEmpty));
}

const openRow = (entry: Entry): HTMLElement => row(entry, textOf(entry), metaLine(dateOf(entry), ...marksOf(entry)));

function decisionRow(entry: Entry): HTMLElement {
  const { decision, reason, rejected, constraint } = splitDecision(entry.text);
  const details = Object.entries({ Reason: reason, Rejected: rejected, Constraint: constraint }).flatMap(
    ([label, text]) => (text ? [element('dt', {}, label), element('dd', { dir: 'auto' }, ...prose(text))] : []),
  );
  return row(
    entry,
    element('p', { className: 'text', dir: 'auto' }, ...prose(decision)),
    details.length > 0 && element('dl', {}, ...details),
    successorOf(entry),
    metaLine(dateOf(entry), ...marksOf(entry)),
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
    element('p', { className: 'text', dir: 'auto' }, ...prose(description || topic)),
    metaLine(
      badge(status, TONES[status]),
      stale && badge('stale', 'encountered'),
      element('span', {}, date),
      commit && element('code', {}, commit.slice(0, 7)),
      revisions.length > 0 && element('span', {}, amount(revisions.length, 'revision')),
    ),
  );
  const history = revisions.map(({ at, reason }) =>
    element('li', {}, element('time', { title: at }, at.slice(0, 10)), ' ', ...prose(reason)),
  );
  const text = element('div', { className: 'document', dir: 'auto' }, ...body.trim().split(/\n+/).map(documentLine));
  return element(
    'li',
    { className: 'entry' },
    element('details', {}, summary, quiet(stale ? `${path} (${stale})` : path), text),
    history.length > 0 && element('ol', { className: 'revisions' }, ...history),
  );
}

function documentLine(line: string): Child {
  const heading = /^#{1,6} +(.*)/.exec(line)?.[1];
  return heading ? element('h3', {}, heading) : element('p', {}, ...prose(line));
}
