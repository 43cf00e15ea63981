// How a row is drawn, wherever it appears. Strings only ever become text, so nothing remembered is read as HTML.
import { isDropped, statusOf, TRUNKS, titleOf } from '#format';
import type { Row } from '../html.ts';

type Child = Node | string | false | undefined;
type Data = { today: string; program: string; author?: string; open: string[]; decisions: string[]; rows: Row[] };

export const find = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;
export const data: Data = JSON.parse(find('#data').textContent ?? '');
/** A fact has a row in its file and one in its day. The first is the one that counts. */
export const byId = new Map(data.rows.toReversed().map((row) => [row.id, row]));

/** `name` is a tag and its classes, such as `p.quiet`. */
export function element(name: string, children: Child[], properties: object = {}): HTMLElement {
  const [tag = '', ...classes] = name.split('.');
  const made = Object.assign(document.createElement(tag), { className: classes.join(' ') }, properties);
  if (tag === 'p') made.dir = 'auto';
  made.append(...children.filter((child): child is Node | string => !!child));
  return made;
}

/** Draws the first `most`, and `step` more on request: a year of memory is too much to draw. */
export function pagedList<Each>(list: Each[], draw: (each: Each) => Child, most: number, step = 100): HTMLElement {
  const rest = list.slice(most);
  const onclick = (): void => more.replaceWith(pagedList(rest, draw, step, step));
  const more = element('button.more', [`Show more (${rest.length} left)`], { onclick });
  return element('div', [...list.slice(0, most).map(draw), rest.length > 0 && more]);
}

const styled = (text: string): Child[] =>
  text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return piece.startsWith('`') ? element('code', [piece.slice(1, -1)]) : element('b', styled(piece.slice(2, -2)));
  });

/** The page cannot change the memory. A button copies the command that does. */
function commandButtons(row: Row, output: HTMLElement): HTMLElement {
  const quoted = (word: string): string => (/^\w[\w.-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const [id, scope] = [quoted(row.id), row.file === 'personal' ? ' --scope user' : ''];
  const commands = {
    ...(row.section === 'pending' && { Close: `close ${id}` }),
    Correct: `note --replaces ${id} --section ${row.section}${scope} -- ${quoted(row.text)}`,
    Drop: `drop ${id}`,
  };
  const copy = async (command: string): Promise<void> => {
    output.replaceChildren(element('code', [command]), "Run it at the project's root. ");
    await navigator.clipboard.writeText(command);
    output.append('Copied.');
  };
  const button = ([label, command]: string[]): Child =>
    element('button', [label], { onclick: () => copy(`${data.program} ${command}`) });
  return element('span.commands', Object.entries(commands).map(button));
}

export function drawRow(row: Row): HTMLElement {
  if (row.file === 'handoff') return drawHandoff(row);
  const { id, date, time, text, body, branch, replacedBy = '', quote } = row;
  const status = isDropped(row) ? 'dropped' : statusOf(row, data.today);
  const stands = status === 'current' || status === 'open';
  const marks = [
    !stands && status,
    row.author !== data.author && row.author && `from ${row.author}`,
    row.doubtedBy && 'perhaps out of date',
    row.by === 'tool' && 'tool output',
    !row.isFact && !TRUNKS.includes(branch ?? '') && branch,
  ];
  const next = byId.get(replacedBy);
  const successor = next ? next.text + (isDropped(next) ? ' (since dropped)' : '') : 'an item no longer in the log';
  const details = { quote: quote && `“${quote}”`, until: row.expires };
  const link = element('a', [`${date} ${time}`], { href: `#${encodeURIComponent(id)}` });
  const badges = marks.map((mark) => mark && element('span.badge', [mark]));
  const output = element('output', []);
  const buttons = stands && !row.isProse && commandButtons(row, output);
  const [request = '', outcome] = row.section === 'done' ? text.split(/(?= → )(.*)/) : [];
  return element(`article.item.${status}`, [
    element('p.text', outcome ? [element('b', styled(request)), ...styled(outcome)] : styled(text)),
    body && element('p.body', styled(body)),
    definitions(status === 'replaced' ? { ...details, 'replaced by': successor } : details),
    element('div.meta', [date && row.file !== 'personal' && link, ...badges, buttons]),
    output,
  ]);
}

function definitions(details: Record<string, string | undefined>): HTMLElement {
  const pair = ([label, text]: [string, string | undefined]): Child[] =>
    text ? [element('dt', [titleOf(label)]), element('dd', styled(text))] : [];
  return element('dl', Object.entries(details).flatMap(pair));
}

function drawHandoff({ id, text, heading, passage, revised }: Row): HTMLElement {
  const template = document.getElementById(`${id.replace('handoff-', '')}.md`) as HTMLTemplateElement;
  const summary = element('summary', [element('p.text', styled(text)), element('p.meta', [heading])]);
  const details = element('details', [summary, element('div.document', [template.content.cloneNode(true)])]);
  return element('article.item', [details, definitions({ passage, revised })]);
}
