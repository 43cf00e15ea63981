// A turn's messages as the words of a Done entry, and back.
// The first line reads "request → outcome". After a plain request and reply, the body is the rest of the reply.
// After anything more, the first line is only a headline, and the body has the messages in order.
import { BODY_LIMIT, type Item, TEXT_LIMIT } from '#format';
import { cut, oneLine, shorten } from '#text';

export type Message = { voice: 'user' | 'meanwhile' | 'reply' | 'observed'; text: string };
type Words = { text: string; body?: string };

/** A line before it has an id and a time. */
export interface Draft extends Words, Pick<Item, 'section' | 'by' | 'kind' | 'ref' | 'sources'> {
  /** What its id is a hash of, if not its text: the part that stays the same when the turn grows. */
  source?: string;
}

const ARROW = ' → ';
const MEANWHILE = 'Meanwhile: ';
const OBSERVED =
  /^(?:Changed \S+(?:, \S+)*(?: and \d+ more)?(?: \(not committed\))?\.(?: |$)|`[^`]+` (?:passed|failed)(?: \(.*?\))?\.(?: |$)|Commit [0-9a-f]{7}.*\.$)/;
const REQUEST_LIMIT = 300;
const HEADLINE_LIMIT = 140;
/** A first line shorter than this, such as "Done." or a heading, takes the next one with it. */
const TELLING_LENGTH = 40;
const MOST_MESSAGES = 16;

const bodyLineOf = ({ voice, text }: Message): string => {
  if (voice === 'user') return text.replace(/^/gm, '> ');
  return voice === 'meanwhile' ? MEANWHILE + oneLine(text) : text.replace(/^> ?(.*)/gm, '“$1”');
};

/** The opening of a text on one line of at most `limit`, and all that follows it. */
export function splitOpening(text: string, limit = TEXT_LIMIT): Words {
  const lineEnd = /\n|$/g;
  lineEnd.lastIndex = /^[^\n]*(?:\*\*|[:：])\n/.test(text) ? Math.min(TELLING_LENGTH, text.length) : 0;
  const line = text.slice(0, lineEnd.exec(text)?.index);
  const opening = line.length > limit ? cut(line, limit).replace(/…$/, '') : line;
  return { text: oneLine(opening), body: text.slice(opening.length).trim() || undefined };
}

/** `messages` begins with the request. `observed` is what the agent did, as opposed to what it said. */
export function composeEntry(messages: readonly Message[], observed: string): Words {
  const asked = oneLine(messages[0]?.text ?? '').replaceAll(ARROW, ' -> ') || '(no request)';
  // On one line, a quotation could not be told from the person's own words.
  const isCut = asked.length > REQUEST_LIMIT || asked.endsWith('…') || /^>/m.test(messages[0]?.text ?? '');
  const request = isCut ? `${cut(asked, HEADLINE_LIMIT).replace(/…$/, '')}…` : asked;
  const kept = withoutExcess(messages).slice(isCut ? 0 : 1);
  const room = BODY_LIMIT - observed.length - 1;
  const within = (limit: number): string =>
    kept.map((message) => bodyLineOf({ ...message, text: shorten(message.text, limit) })).join('\n');
  // The short messages stay whole, and the long ones share the room.
  let share = room;
  while (within(share).length > room) share = Math.floor(share * 0.9);
  const said = within(share);
  const isPlain = kept.every(({ voice }) => voice === 'reply');
  const reply = kept.find(({ voice }) => voice === 'reply')?.text ?? '';
  const { text: outcome, body } = isPlain
    ? splitOpening(said, TEXT_LIMIT - request.length - ARROW.length)
    : { text: cut(splitOpening(reply).text, 2 * HEADLINE_LIMIT), body: said };
  return { text: request + ARROW + outcome, body: [body, observed].filter(Boolean).join('\n') || undefined };
}

function withoutExcess(messages: readonly Message[]): Message[] {
  const remarks = messages.filter(({ voice }) => voice === 'meanwhile');
  const excess = remarks.slice(0, Math.max(0, messages.length - MOST_MESSAGES));
  const kept = messages.filter((message) => !excess.includes(message));
  return kept.length > 2 * MOST_MESSAGES ? [...kept.slice(0, MOST_MESSAGES), ...kept.slice(-MOST_MESSAGES)] : kept;
}

export function headlineOf({ text }: Pick<Item, 'text'>): { request: string; outcome: string } {
  const [, request = '', outcome = ''] = /^(?:(.*?) → )?(.*)/s.exec(text) ?? [];
  return { request, outcome };
}

export function messagesOf(entry: Pick<Item, 'text' | 'body'>): Message[] {
  const { request, outcome } = headlineOf(entry);
  const lines = entry.body?.split('\n') ?? [];
  const observed = OBSERVED.test(lines.at(-1) ?? '') ? lines.pop() : undefined;
  const isPlain = !lines[0]?.startsWith('>') && !lines[0]?.startsWith(MEANWHILE);
  const messages: Message[] = request && (isPlain || !request.endsWith('…')) ? [{ voice: 'user', text: request }] : [];
  for (const line of isPlain ? [outcome, ...lines] : lines) {
    const voice = line.startsWith('>') ? 'user' : line.startsWith(MEANWHILE) ? 'meanwhile' : 'reply';
    const text = voice === 'meanwhile' ? line.slice(MEANWHILE.length) : line.replace(/^> ?/, '');
    const last = messages.at(-1);
    if (last?.voice === voice && voice !== 'meanwhile') last.text += `\n${text}`;
    else messages.push({ voice, text });
  }
  return observed ? [...messages, { voice: 'observed', text: observed }] : messages;
}

/** Whether a request is long enough to say what a session is about. Handed back as the task, a command would be run again. */
export const statesTask = (request: string): boolean => Buffer.byteLength(request) >= 16 && !/^[/$(]/.test(request);

/** A short reply to a turn that changed nothing, such as "Understood.", does not say where its session stands. */
export const isAside = (entry: Item): boolean => !entry.files && headlineOf(entry).outcome.length < 60;
