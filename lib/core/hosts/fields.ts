// A tool's input and result have a shape of their own for each tool and version. These read what is there.
import type { Step } from '../diary/turn.ts';

export type Fields = Record<string, unknown>;

export const asFields = (value: unknown): Fields =>
  typeof value === 'object' && value !== null ? (value as Fields) : {};
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asList = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(asFields) : []);
export const asNumber = (value: unknown): number => (typeof value === 'number' ? value : 0);

/** Undefined for a torn or foreign line. */
export function parseJson(line: Buffer): unknown {
  try {
    return JSON.parse(line.toString('utf8', line[0] === 0xef ? 3 : 0));
  } catch {
    return undefined;
  }
}

export const parseJsonLines = (text: string): Fields[] =>
  text.split('\n').map((line) => asFields(parseJson(Buffer.from(line))));

/** Content that is either a string or a list of blocks with text. */
export const textOf = (content: unknown): string =>
  asText(content) ||
  asList(content)
    .map((block) => asText(block.text))
    .filter(Boolean)
    .join('\n');

export function elementText(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end) : undefined;
}

/** The options that an answer turns down: none, unless it consists of the others. */
export function passedOver(answer: string, options: readonly Fields[]): string[] {
  const labels = options.map(({ label }) => asText(label));
  const rest = labels.toSorted((a, b) => b.length - a.length).reduce((left, label) => left.replace(label, ''), answer);
  const isPick = rest !== answer && /^[, ]*$/.test(rest);
  return isPick ? labels.filter((label) => !`, ${answer}, `.includes(`, ${label}, `)) : [];
}

export function taskStep(id: unknown, subject: unknown, status: unknown): Step<string> {
  const isDone = ['completed', 'deleted', 'cancelled'].includes(asText(status));
  return { kind: 'task', id: asText(id), subject: asText(subject), isDone };
}
