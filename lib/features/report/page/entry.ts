// How an item is drawn, wherever it appears.
import { TRUNKS } from '../../../core/memory/item.ts';
import type { Entry } from '../page-data.ts';
import { byDate, byId } from './data.ts';
import { badge, type Child, element, link } from './dom.ts';

const KINDS_SHOWN = ['cause', 'wrong-turn', 'blocker', 'environment'];

/** Code spans are the only Markdown that is honoured. */
export const prose = (text: string): Child[] =>
  text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? element('code', {}, piece) : piece));

export function textOf({ section, text }: Entry): HTMLElement {
  const arrow = section === 'done' ? text.indexOf(' → ') : -1;
  if (arrow < 0) return element('p', { className: 'text', dir: 'auto' }, ...prose(text));
  const request = element('b', {}, ...prose(text.slice(0, arrow)));
  return element('p', { className: 'text', dir: 'auto' }, request, ...prose(text.slice(arrow)));
}

export function marksOf({ status, pin, kind, by, branch, section }: Entry): Child[] {
  const isBranchShown = section === 'done' || status === 'open';
  return [
    status && status !== 'open' && badge(status),
    pin && badge('pinned', 'decided'),
    kind && KINDS_SHOWN.includes(kind) && badge(kind.replace('-', ' '), 'encountered'),
    by === 'tool' && badge('tool output'),
    isBranchShown && branch && !TRUNKS.includes(branch) && badge(branch, 'branch'),
  ];
}

/** A line typed into long memory may belong to no day. */
export const dateOf = ({ id, date }: Entry): Child => (byDate.has(date) ? link(id, date) : date || 'Undated');

export function successorOf({ replacedBy }: Entry): Child {
  if (!replacedBy) return undefined;
  const successor = byId.get(replacedBy);
  const words = successor
    ? [...prose(successor.text), ' ', dateOf(successor)]
    : [replacedBy.includes('.') ? 'an item that is no longer in the log' : 'nothing that the log names'];
  return element('p', { className: 'successor' }, element('b', {}, 'Replaced by '), ...words);
}

export const row = (entry: Entry, ...children: Child[]): HTMLElement =>
  element('li', { className: `entry ${entry.status ?? ''}`, title: entry.id }, ...children);

export const metaLine = (...children: Child[]): HTMLElement => element('p', { className: 'meta' }, ...children);
