// The end of the page: a generated line for each of the latest sessions, for as long as the facts leave room.
import { headlineOf, isAside, statesTask } from '#diary';
import { encodeValue, escapeText, type Item, unescapeText } from '#format';
import { cut, oneLine } from '#text';

const HEADING = '## Recent work';
export const SESSIONS_SHOWN = 8;
const REQUEST_LIMIT = 110;
const OUTCOME_LIMIT = 170;
/** An editor may have wrapped it. */
const GENERATED_LINE = /^(?:[-*+•]|\d+[.)])[ \t\u00a0](?:.|\n(?![-*+•#\n]|\d+[.)]\s))*?<!--\s*session=\S+\s*-->.*\n?/gm;

/** What a person added below the heading stays with the facts. A generated line never does, wherever it was put. */
export function splitRecentWork(file: string): { page: string; recent: string[] } {
  const recent = (file.match(GENERATED_LINE) ?? []).map((line) => oneLine(line).replace(/^\S+/, '-'));
  const rest = file.replace(GENERATED_LINE, '');
  const heading = /(?:\r?\n)?^(?:#{1,6} ?|\*\*)?Recent work[*: \t\r]*(?:\n|$)/im.exec(rest);
  if (!heading) return { page: rest, recent };
  const before = rest.slice(0, heading.index);
  const own = rest.slice(heading.index + heading[0].length).replace(/^\s*\n/, '');
  const gap = own && !/^[-*+] /.test(own) ? '\n' : '';
  return { page: `${before}${before.endsWith('\n') ? '' : '\n'}${gap}${own}`, recent };
}

/** `recent` is newest first. */
export function joinRecentWork(page: string, recent: readonly string[], cap: number): string {
  const withLines = (lines: readonly string[]): string => `${page}\n${HEADING}\n${lines.join('\n')}\n`;
  const fitting = recent.filter((_, index) => Buffer.byteLength(withLines(recent.slice(0, index + 1))) <= cap);
  return fitting.length > 0 ? withLines(fitting) : page;
}

/** A session's line has its latest date, branch and outcome, and the first request that said what the work was. */
export function withTurn(recent: readonly string[], entry: Item): string[] {
  if (entry.scripted || !entry.session) return [...recent];
  const comment = `<!-- session=${encodeValue(entry.session)} -->`;
  const own = recent.find((line) => line.endsWith(comment));
  const { request, outcome } = headlineOf(entry);
  const [, task = '', result = ''] = /^\S+ \S+ \S+ (?:\(\S+\) )?(.*?) → (.*) <!--/.exec(unescapeText(own ?? '')) ?? [];
  const asked = task && (statesTask(task) || !statesTask(request)) ? task : cut(request, REQUEST_LIMIT);
  const answered = result && isAside(entry) ? result : cut(outcome.replaceAll('**', ''), OUTCOME_LIMIT);
  const words = `${entry.branch ? `(${entry.branch}) ` : ''}${asked} → ${answered}`;
  const stamp = `- ${entry.date} ${entry.time}`;
  const line = `${stamp} ${escapeText(words)} ${comment}`;
  const isLater = (other: string): boolean => other.slice(0, stamp.length) > stamp;
  if (own && isLater(own)) return [...recent];
  const earlier = recent.filter((other) => other !== own && !isLater(other));
  return [...recent.filter(isLater), line, ...earlier].slice(0, SESSIONS_SHOWN);
}
