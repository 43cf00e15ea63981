// A tool's input and result have a shape of their own for each tool and version. These read what is there.
import type { Step } from '../diary/turn.ts';
import { ifPossible } from '../store/folder.ts';

export type Fields = Record<string, unknown>;

export const asFields = (value: unknown): Fields => (value && typeof value === 'object' ? (value as Fields) : {});
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asList = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(asFields) : []);
export const asNumber = (value: unknown): number => (typeof value === 'number' ? value : 0);

/** Undefined for a torn or foreign line. Trimming removes a byte order mark. */
export const parseJson = (line: Buffer | string): unknown => ifPossible(() => JSON.parse(line.toString().trimStart()));
export const parseJsonLines = (text: string): Fields[] => asList(text.split('\n').map(parseJson));

/** Content that is either a string or a list of blocks with text. */
export function textOf(content: unknown): string {
  const texts = asList(content).flatMap((block) => asText(block.text) || []);
  return asText(content) || texts.join('\n');
}

/** The options that an answer turns down: none, unless it consists of the others. */
export function passedOver(answer: string, options: readonly Fields[]): string[] {
  const labels = options.map(({ label }) => asText(label));
  const rest = labels.toSorted((a, b) => b.length - a.length).reduce((left, label) => left.replace(label, ''), answer);
  const isPick = rest !== answer && /^[, ]*$/.test(rest);
  return isPick ? labels.filter((label) => !`, ${answer}, `.includes(`, ${label}, `)) : [];
}

export function taskStep(subject: unknown, status: unknown, id = asText(subject)): Step<string> {
  const isDone = ['completed', 'deleted', 'cancelled'].includes(asText(status));
  return { kind: 'task', id, subject: asText(subject), isDone };
}
