// A Markdown message as paragraphs that can stand inside a list entry. The words stay; long code and logs are cut.
import { code, count, cut, withoutElement } from '#text';

const CODE_LINES_KEPT = 3;
const CODE_LINE_LIMIT = 160;
const LOG_LINE =
  /^[ \t]*(?:\[?\d{4}[-/]\d\d[-/]\d\d|\[?\d\d:\d\d:\d\d|at \S.*[:(]|File ".*", line|\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b|npm (?:ERR|error|warn)|[{}[\]<│┌└├╭╰─]|"[^"\n]*": |\d+ *[|│]|[\w./-]+:\d+[:)])|^.*[{};]$/;
const PASTED_LOG = new RegExp(`((?=${LOG_LINE.source}).+(?:\\n(?=${LOG_LINE.source}).+){4,})`, 'm');
const FENCE = /^[ \t]*(?:`{3,}[^`\n]*|~{3,}.*)$/m;
const RULE = /^\s*(?:[-*_=] ?){2,}$|^[\s|:-]*\|[\s|:-]*$|^\s*[-=]$/;
const HEADING = /^\s*#{1,6}\s+(.*)/;
const LIST_OR_ROW = /^\s*(?:[-*+•]\s|\d{1,3}[.)]\s|\|)/;
/** The agent's private reasoning, and a briefing that was pasted or quoted whole. */
const NOT_SAID = ['thinking', 'carryover-memory'];

/** A few lines of code are a command or a value. Of more, the first line says what it was. */
function cutCode(block: string): string {
  const lines = block.match(/\S(?:.*\S)?/g) ?? [];
  const shown = (line = ''): string => `\n${code(cut(line, CODE_LINE_LIMIT))}`;
  const isCut = lines.length > CODE_LINES_KEPT;
  return isCut ? `${shown(lines[0])} [… ${count(lines.length - 1, 'more line')}]` : lines.map(shown).join('');
}

/** Splitting leaves code at every second place. It joins the sentence that leads up to it. */
function withoutCode(markdown: string): string {
  const parts = markdown.split(FENCE).flatMap((part, at) => (at % 2 === 1 ? part : part.split(PASTED_LOG)));
  return parts.map((part, at) => (at % 2 === 1 ? cutCode(part) : part.trimEnd())).join('');
}

/** A heading keeps the paragraph below it, and a paragraph the list that follows it. */
export function paragraphsOf(markdown: string): string[] {
  const paragraphs: string[] = [];
  let [isOpen, followsHeading] = [false, false];
  const said = NOT_SAID.reduce(withoutElement, markdown).replaceAll('\r\n', '\n');
  for (const raw of withoutCode(said).split('\n')) {
    if (raw.trim() === '') isOpen = false;
    if (raw.trim() === '' || RULE.test(raw)) continue;
    const title = HEADING.exec(raw)?.[1]?.replaceAll('**', '').trim();
    const isListed = LIST_OR_ROW.test(raw);
    const indent = isListed && /^\s/.test(raw) && paragraphs.length > 0 ? '  ' : '';
    const line = title === undefined ? indent + raw.trim().replace(/\s{2,}/g, ' ') : `**${title}**`;
    const continues = title === undefined && (isOpen || isListed || followsHeading);
    paragraphs.push(continues && paragraphs.length > 0 ? `${paragraphs.pop()}\n${line}` : line);
    followsHeading = /^\*\*[^*]*\*\*:?$/.test(line);
    isOpen = true;
  }
  return paragraphs;
}
