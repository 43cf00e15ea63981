// The Markdown that is honoured. It becomes nodes, never HTML, and only a web address becomes a link.
import { type Child, element } from './dom.ts';

const SPAN = /((?<!`)`[^`]+`|``.+?``|\*\*[^*\s][^*]*\*\*|!?\[[^[\]]+\]\((?:[^()\s]|\([^()\s]*\))+\))/;
const FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[|:\s-]+$/;

/** An item's text has only code spans. */
export const withCode = (text: string): Child[] =>
  text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? element('code', {}, piece) : piece));

const inline = (text: string): Child[] =>
  text.split(SPAN).map((piece, index) => (index % 2 === 1 ? span(piece) : piece));

function span(marked: string): Child {
  if (marked.startsWith('`')) return element('code', {}, marked.replace(/^`` ?(.*?) ?``$|^`(.*)`$/, '$1$2'));
  if (marked.startsWith('*')) return element('b', {}, ...inline(marked.slice(2, -2)));
  const [, label = '', href = ''] = /\[(.+?)\]\((.+)\)$/.exec(marked) ?? [];
  return /^https?:\/\//i.test(href)
    ? element('a', { href, title: href, rel: 'noreferrer' }, ...inline(label))
    : element('span', {}, ...inline(label), label.replaceAll('`', '') !== href && ` (${href})`);
}

function table([head = '', , ...rows]: readonly string[]): HTMLElement {
  const row = (line: string, tag: 'th' | 'td'): HTMLElement => {
    const cells = line.replace(/^\s*\||(?<!\\)\|\s*$/g, '').split(/(?<!\\)\|/);
    return element('tr', {}, ...cells.map((cell) => element(tag, {}, ...inline(cell.trim().replaceAll('\\|', '|')))));
  };
  return element('table', {}, row(head, 'th'), ...rows.map((line) => row(line, 'td')));
}

export function markdown(text: string): HTMLElement {
  const lines = text.split(/\r?\n/);
  const next = (from: number, isEnd: (line: string) => boolean): number => {
    const found = lines.findIndex((line, index) => index > from && isEnd(line));
    return found < 0 ? lines.length : found;
  };
  const made = element('div', { className: 'document', dir: 'auto' });
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const [, indent = '', fence] = FENCE.exec(line) ?? [];
    const heading = /^#{1,6} +(.*)/.exec(line)?.[1];
    if (fence) {
      const end = next(at, (each) => each.trim().startsWith(fence) && /^\s*[`~]+\s*$/.test(each));
      const code = lines.slice(at + 1, end).map((each) => (each.startsWith(indent) ? each.slice(indent.length) : each));
      made.append(element('pre', {}, code.join('\n')));
      at = end;
    } else if (line.includes('|') && TABLE_RULE.test(lines[at + 1] ?? '')) {
      const end = next(at, (each) => !each.includes('|'));
      made.append(table(lines.slice(at, end)));
      at = end - 1;
    } else if (line.trim()) made.append(element(heading ? 'h3' : 'p', {}, ...inline(heading ?? line)));
  }
  return made;
}
