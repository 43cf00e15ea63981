// A tool's input and result have a shape of their own for each tool and version. These read what is there.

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
export function passedOver(answer: string, options: readonly string[]): string[] {
  const rest = options
    .toSorted((a, b) => b.length - a.length)
    .reduce((left, option) => left.replace(option, ''), answer);
  const isPick = rest !== answer && /^[, ]*$/.test(rest);
  return isPick ? options.filter((option) => !`, ${answer}, `.includes(`, ${option}, `)) : [];
}
