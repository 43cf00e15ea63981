// Building the page from nodes. Strings only ever become text, so nothing remembered is read as HTML.

export type Child = Node | string | false | undefined;

const MORE_AT_ONCE = 100;

export function part(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page lacks #${id}`);
  return found;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => !!child));
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export const quiet = (text: string): HTMLElement => element('p', { className: 'quiet' }, text);

export const badge = (text: string, tone = ''): HTMLElement => element('span', { className: `badge ${tone}` }, text);

export const button = (label: string, onclick: () => void): HTMLButtonElement =>
  element('button', { type: 'button', onclick }, label);

export const addressOf = (target: string): string => `#${encodeURIComponent(target.toWellFormed())}`;

/** Draws only the first rows, and the rest on request: a year of memory is too much for one document. */
export function pagedList<Row>(
  rows: readonly Row[],
  draw: (row: Row) => HTMLElement,
  first: number,
  step = MORE_AT_ONCE,
): HTMLElement {
  const list = element('ul', {}, ...rows.slice(0, first).map(draw));
  const more = element('button', { type: 'button', className: 'more' });
  const label = (): void => {
    const left = rows.length - list.children.length;
    more.hidden = left === 0;
    more.textContent = left > step ? `Show ${step} more of ${left.toLocaleString('en')}` : `Show ${left} more`;
  };
  more.onclick = () => {
    const added = rows.slice(list.children.length, list.children.length + step).map(draw);
    list.append(...added);
    label();
    focusOn(added[0]);
  };
  label();
  return element('div', {}, list, more);
}

/** Lets the keyboard go on from a node that is not a control. */
export function focusOn(node: HTMLElement | null | undefined): void {
  if (!node) return;
  node.tabIndex = -1;
  node.focus();
}

export const amount = (number: number, noun: string): string =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
