// How an item is drawn, wherever it appears.
import { TRUNKS } from '../../../old/memory/item.ts';
import type { PageItem } from '../page-data.ts';
import { commandButtons } from './commands.ts';
import { byDate, byId } from './data.ts';
import { addressOf, badge, type Child, element } from './dom.ts';
import { withCode } from './markdown.ts';

const KINDS_SHOWN = ['cause', 'wrong-turn', 'blocker', 'environment'];

export function textOf({ section, text }: PageItem): HTMLElement {
  const arrow = section === 'done' ? text.indexOf(' → ') : -1;
  if (arrow < 0) return element('p', { className: 'text', dir: 'auto' }, ...withCode(text));
  const request = element('b', {}, ...withCode(text.slice(0, arrow)));
  return element('p', { className: 'text', dir: 'auto' }, request, ...withCode(text.slice(arrow)));
}

export const shownBranch = ({ branch = '', section, status }: PageItem): string =>
  (section === 'done' || status === 'open') && !TRUNKS.includes(branch) ? branch : '';

export function marksOf(item: PageItem): Child[] {
  const { status, pin, kind, by } = item;
  return [
    status && status !== 'open' && badge(status),
    pin && badge('pinned', 'decided'),
    kind && KINDS_SHOWN.includes(kind) && badge(kind.replace('-', ' '), 'encountered'),
    by === 'tool' && badge('tool output'),
    shownBranch(item) && badge(shownBranch(item), 'branch'),
  ];
}

/** A personal note, or a line typed into long memory, may belong to no day. */
export const dateOf = ({ id, date, isPersonal }: PageItem): Child =>
  byDate.has(date) && !isPersonal
    ? element('a', { href: addressOf(id) }, date)
    : element('span', {}, date || 'Undated');

export function successorOf({ replacedBy }: PageItem): Child {
  if (!replacedBy) return undefined;
  const successor = byId.get(replacedBy);
  const words = successor
    ? [...withCode(successor.text), ' ', dateOf(successor)]
    : [replacedBy.includes('.') ? 'an item that is no longer in the log' : 'nothing that the log names'];
  return element('p', { className: 'successor' }, element('b', {}, 'Replaced by '), ...words);
}

export const row = (item: PageItem, ...children: Child[]): HTMLElement =>
  element('li', { className: `item ${item.status ?? ''}`, title: item.id }, ...children, ...commandButtons(item));

export const metaLine = (...children: Child[]): HTMLElement => element('p', { className: 'meta' }, ...children);
