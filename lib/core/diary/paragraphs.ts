// A Markdown message as paragraphs that can stand inside a list entry. The words stay; long code and logs are cut.
import { code, count, cut, withoutElement } from '#text';

const CODE_LINES_KEPT = 3;
const CODE_LINE_LIMIT = 160;
/** So many lines in a row that look like a program's output are a pasted log. */
const LOG_LINES = 5;
const LOG_LINE =
  /^\s*(?:\[?\d{4}[-/]\d\d[-/]\d\d|\[?\d\d:\d\d:\d\d|at \S.*[:(]|File ".*", line|\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b|npm (?:ERR|error|warn)|[{}[\]<│┌└├╭╰─]|"[^"]*": |\d+ *[|│]|[\w./-]+:\d+[:)])|[{};]$/;
const FENCE = /^\s*(?:`{3,}[^`]*|~{3,}.*)$/;
const RULE = /^\s*(?:[-*_=] ?){2,}$|^[\s|:-]*\|[\s|:-]*$|^\s*[-=]$/;
const HEADING = /^\s*#{1,6}\s+(.*)/;
const LIST_OR_ROW = /^\s*(?:[-*+•]\s|\d{1,3}[.)]\s|\|)/;
/** The agent's private reasoning, and a briefing that was pasted or quoted whole. */
const NOT_SAID = ['thinking', 'carryover-memory'];

/** A few lines of code are a command or a value. Of more, the first line says what it was. */
function cutCode(lines: readonly string[]): string[] {
  const full = lines.map((line) => line.trim()).filter(Boolean);
  const shown = (line = ''): string => code(cut(line, CODE_LINE_LIMIT));
  const isCut = full.length > CODE_LINES_KEPT;
  return isCut ? [`${shown(full[0])} [… ${count(full.length - 1, 'more line')}]`] : full.map(shown);
}

function withoutCode(lines: readonly string[]): string[] {
  const kept: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const isFenced = FENCE.test(lines[at] ?? '');
    const isInside = (line: string): boolean => (isFenced ? !FENCE.test(line) : LOG_LINE.test(line));
    let end = at + Number(isFenced);
    while (end < lines.length && isInside(lines[end] ?? '')) end++;
    if (isFenced || end - at >= LOG_LINES) {
      // It belongs to the sentence that leads up to it.
      while (kept.at(-1) === '') kept.pop();
      kept.push(...cutCode(lines.slice(at + Number(isFenced), end)));
      at = end + Number(isFenced);
    } else kept.push(lines[at++] ?? '');
  }
  return kept;
}

/** A heading keeps the paragraph below it, and a paragraph the list that follows it. */
export function paragraphsOf(markdown: string): string[] {
  const paragraphs: string[] = [];
  let [isOpen, followsHeading] = [false, false];
  for (const raw of withoutCode(NOT_SAID.reduce(withoutElement, markdown).split(/\r?\n/))) {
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
