// Turns as the diary has them, and the evidence in them. Tool output is left out, so none of it can become a fact.
import { type Message, messagesOf } from '#diary';
import { entryId, type Item, turnOf, wordsOf } from '#format';
import { curatedIds, enqueue, keepQueued, type QueuedTurn, readQueue, type Store } from '#store';
import { normalizeWords, shorten } from '#text';

/** A request this short may be an answer to the reply before it. */
const TERSE = 200;
const EARLIER_LIMIT = 1500;
/** In bytes. A shorter quote could be found anywhere, so it must be a whole message. */
const SHORTEST_QUOTE = 6;
const QUOTATION = /"[^"]+"|“[^”]+”|«[^»]+»|「[^」]+」|`[^`]+`|(?<!\w)['‘].+?['’](?!\w)/g;
/** Quoted lines, what is left of a pasted log, and the agent's question before a picked answer. */
const NOT_TYPED = /^\s*>.*|`[^`]*` \[… \d+ more lines?\]|^\(Asked: .*?\?\)/gm;
/** A block quotation in a reply, which is where an agent repeats pages and files. */
const HEARSAY = /^“.*”$\n?|(?<=: )“[^”]*”/gm;
const SPELLED = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

/** `earlier` is the reply before a terse request. `sources` are the turns whose words it shows. */
export type DiaryTurn = { entry: Item; messages: (Message | { voice: 'earlier'; text: string })[]; sources: string[] };

export const isImportedNote = ({ kind, isFact }: Item): boolean => kind === 'note' && !isFact;

/** Undefined once it was forgotten, rewound, dropped, pruned or deleted by hand. */
export function readTurn(store: Store, queued: QueuedTurn, before: (DiaryTurn | undefined)[]): DiaryTurn | undefined {
  const { turn, date } = queued;
  const day = store.ledger.isSealed(turn) ? undefined : store.dayIfReadable(date);
  const lines = store.shown(day?.itemsOfTurn(turn) ?? []);
  const standing = lines.filter(({ replacedBy, ticked }) => !replacedBy && !ticked);
  const entry = standing.find((line) => line.id === entryId(turn) || isImportedNote(line));
  // A rule that the person stated here and has since taken back must not return in the model's words.
  if (!entry || lines.some(({ id, by, isFact }) => isFact && by === 'user' && !store.facts.get(id))) return undefined;
  const messages: Message[] = isImportedNote(entry) ? [{ voice: 'user', text: wordsOf(entry) }] : messagesOf(entry);
  for (const message of messages) if (message.voice !== 'user') message.text = message.text.replace(HEARSAY, '');
  const filed = lines.filter(({ by, kind, isFact }) => by !== 'tool' && kind !== 'task' && !isFact);
  for (const line of filed.filter((it) => !it.replacedBy && !letters(wordsOf(entry)).includes(letters(wordsOf(it)))))
    messages.push({ voice: line.by === 'user' ? 'user' : 'reply', text: wordsOf(line) });
  const own = { entry, messages, sources: [turn] };
  const isTerse = !!entry.session && (messages[0]?.text.length ?? 0) < TERSE;
  if (!isTerse || before.some((other) => other?.entry.session === entry.session)) return own;
  const session = day?.items.filter((line) => line.steps !== undefined && line.session === entry.session) ?? [];
  const previous = session[session.findIndex(({ id }) => id === entry.id) - 1];
  const earlier = previous && readTurn(store, { turn: turnOf(previous.id), date }, [own]);
  if (!earlier) return own;
  const text = shorten(spokenIn([earlier], 'reply').join('\n'), EARLIER_LIMIT);
  return { entry, messages: [{ voice: 'earlier', text }, ...messages], sources: [turn, ...earlier.sources] };
}

export function isTrivial({ messages }: DiaryTurn): boolean {
  const [request, reply, more] = messages.filter(({ voice }) => voice !== 'observed' && voice !== 'earlier');
  const isAnswer = messages.some(({ voice, text }) => voice === 'earlier' && text.includes('?'));
  return /^\/?[\w-]*[.!?]?$/.test(request?.text ?? '') && (reply?.text.length ?? 0) < TERSE && !more && !isAnswer;
}

export const spokenIn = (turns: readonly DiaryTurn[], by?: DiaryTurn['messages'][0]['voice']): string[] =>
  turns.flatMap(({ messages }) => messages.flatMap(({ voice, text }) => (!by || voice === by ? text : [])));
const letters = (text: string): string => normalizeWords(text).replaceAll(' ', '');

/** Whatever the spacing, Markdown, punctuation and letter case. An ellipsis in the quote stands for any words. */
export function isQuoted(quote: string, texts: readonly string[]): boolean {
  const [whole, sources] = [letters(quote), texts.map(letters)];
  if (Buffer.byteLength(whole) < SHORTEST_QUOTE) return whole !== '' && sources.includes(whole);
  const source = sources.join('');
  let from = 0;
  return quote.split(/…|\.{3}/).every((part) => {
    const at = source.indexOf(letters(part), from);
    from = at + letters(part).length;
    return at >= 0;
  });
}

export function isTypedByUser(quote: string, turns: readonly DiaryTurn[]): boolean {
  const typed = spokenIn(turns, 'user').map((text) => text.replace(NOT_TYPED, ''));
  const unquoted = typed.map((text) => text.replace(QUOTATION, ''));
  const quotations = typed.flatMap((text) => text.match(QUOTATION) ?? []);
  return isQuoted(quote, unquoted) || (isQuoted(quote, typed) && !isQuoted(quote, quotations));
}

const plainNumbers = (text: string): string => text.replace(/(?<=\d)[,_](?=\d{3})|\[secret:[^\]]*\]/g, '');

/** The text's first number that neither the turns nor `more` have. A digit within a name, as in "e2e", is none. */
export function foreignNumber(text: string, turns: readonly DiaryTurn[], more = ''): string | undefined {
  const headings = turns.map(({ entry }) => `${entry.date} ${entry.branch}`);
  const source = plainNumbers([...spokenIn(turns), ...headings, more].join('\n')).toLowerCase();
  const known = source.match(/\d{4}-\d\d-\d\d|\d+(?:\.\d+)*/g) ?? [];
  const isSpelled = (number: string): boolean => new RegExp(`\\b${SPELLED[Number(number)] ?? '$^'}\\b`).test(source);
  const numbers = plainNumbers(text).match(/\b\d{4}-\d\d-\d\d|(?<=\bv|\b)\d+(?:\.\d+)*/g) ?? [];
  return numbers.find((number) => !known.some((each) => `${each}.`.startsWith(`${number}.`)) && !isSpelled(number));
}

/** Queues this person's turns that no curator has read, and returns how many wait. Call it under the lock. */
export function queueHistory(store: Store, author: string | undefined): number {
  const { folder } = store;
  const items = store.allItems();
  // Facts travel between clones, and the list of what was read does not.
  const read = new Set([...curatedIds(folder), ...items.flatMap(({ by, id }) => (by === 'model' ? turnOf(id) : []))]);
  const isOwn = (item: Item): boolean => !item.scripted && (!item.author || item.author === author);
  const queued = new Set(readQueue(folder).map(({ turn }) => turn));
  const turns = items.filter((item) => (item.steps !== undefined || isImportedNote(item)) && isOwn(item));
  const history = turns.map(({ id, date }) => ({ turn: turnOf(id), date, isHistory: true }));
  const unread = history.filter(({ turn }) => !queued.has(turn) && !read.has(turn));
  enqueue(folder, unread);
  keepQueued(folder, ({ turn, isHistory }) => !isHistory || !read.has(turn));
  return readQueue(folder).filter(({ isHistory }) => isHistory).length;
}
