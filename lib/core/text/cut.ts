/** Text that has been through `redact`. Items, and so every writer of memory, accept nothing else. */
export type Redacted = string & { readonly isRedacted: true };

/** For text that was redacted before it was stored, and for parts of redacted text. */
export const alreadyRedacted = (text: string): Redacted => text as Redacted;

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colour codes are what it removes
export const TERMINAL_CODES = /\x1b\[[0-9;?]{0,40}[A-Za-z]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: control and direction characters are what it removes
const INVISIBLE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]/g;

/** Drops what a terminal would obey and repairs lone surrogates, which make a model's API refuse the prompt. */
export const printable = (text: string): string =>
  text.replace(TERMINAL_CODES, '').replace(INVISIBLE, '').toWellFormed();

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** At most `limit` UTF-16 units, ending at a sentence if one is near, else at a word. Redacted text keeps its type. */
export function cut<Text extends string>(text: Text, limit: number): Text {
  if (text.length <= limit) return text;
  const head = text.slice(0, Math.max(0, limit - 1));
  const sentenceEnd = Math.max(...['. ', '! ', '? ', '。', '！', '？'].map((mark) => head.lastIndexOf(mark)));
  if (sentenceEnd > limit * 0.6) return head.slice(0, sentenceEnd + 1) as Text;
  const wordEnd = head.lastIndexOf(' ');
  const kept = wordEnd > limit * 0.5 ? head.slice(0, wordEnd) : head.replace(/[\ud800-\udbff]$/, '');
  return `${kept.replace(/[,;:]$/, '')}…` as Text;
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

export const counts = (amounts: Record<string, number>): string[] =>
  Object.entries(amounts).flatMap(([noun, amount]) => (amount > 0 ? count(amount, noun) : []));

export function listSome(names: readonly string[], most: number): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

export const asSentence = (text: string): string =>
  /[.!?…。！？]$/.test(text) ? text : `${text.replace(/[:：]$/, '')}.`;

/** A Markdown code span that no backtick inside can end. */
export const code = (text: string): string => `\`${text.replaceAll('`', "'")}\``;

/** Removes each `<tag>…</tag>`, in linear time. */
export function withoutElement(text: string, tag: string): string {
  const [opening, closing] = [`<${tag}>`, `</${tag}>`];
  const parts = text.split(closing);
  const rest = parts.pop();
  return parts.map((part) => (part.includes(opening) ? part.split(opening, 1)[0] : part + closing)).join('') + rest;
}

/** Bounds prose by leaving out its middle, at a line, a sentence or a word. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = cut(text, Math.floor(limit * 0.6)).replace(/…$/, '');
  const tail = text.slice(-Math.max(1, limit - head.length - 5));
  const breaks = [tail.search(/\n|[.!?] |[。！？]/), tail.search(/\s/)];
  const start = breaks.find((at) => at >= 0 && at < tail.length / 3) ?? -1;
  const ending = tail.slice(start + 1).replace(/^[\udc00-\udfff]/, '');
  return `${head} […] ${ending.trimStart()}`;
}

/** The longest that a part of weight 1 may be, if the short ones stay whole and all must fit in `room`. */
export function fairShare(parts: readonly { length: number; weight?: number }[], room: number): number {
  const weighed = parts.map(({ length, weight = 1 }) => ({ length, weight }));
  let [left, weights] = [room, weighed.reduce((sum, { weight }) => sum + weight, 0)];
  for (const { length, weight } of weighed.sort((a, b) => a.length / a.weight - b.length / b.weight)) {
    if (length / weight > left / weights) return Math.floor(left / weights);
    [left, weights] = [left - length, weights - weight];
  }
  return Infinity;
}
