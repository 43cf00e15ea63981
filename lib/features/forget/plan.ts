// What one forget would remove. Everything is found by an id or by its very words, never by likeness.
import { FACT_FILES } from '../../core/facts/facts.ts';
import { entryId, type Item, isTypedId, sessionPrefix, turnOf, wordsOf } from '../../core/format/item.ts';
import { passagesIn, tombstoneOf } from '../../core/format/passages.ts';
import { proseItems } from '../../core/format/prose.ts';
import type { Sheet } from '../../core/format/sheet.ts';
import { FACT_FILE_NAMES } from '../../core/store/fact-files.ts';
import { dateOfFile, dayFile, REVISIONS } from '../../core/store/layout.ts';
import type { Store } from '../../core/store/store.ts';
import { listSome, oneLine } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { topicOf } from '../handoff/handoff.ts';
import { handoffTombstone, labelTombstone, piecesOf, readHandoffFiles, sourceTombstone } from './erase.ts';

/** A shorter text turns up by chance, and a passage's tombstone holds in every file and for good. */
const TELLING_LENGTH = 20;

export interface Target {
  by: 'id' | 'text' | 'session';
  value: string;
}

/** An item as its file has it: unredacted, and perhaps forgotten and not erased yet. */
export type Line = Item & { store: Store; quote?: string; when?: string[] };
type Passage = { store: Store; file: string; text: string };

export interface Plan {
  items: Line[];
  /** Lines from the same turns, which stay. */
  related: Line[];
  passages: Passage[];
  /** How many branch names, file names and the like go from items that stay. */
  labels: number;
  /** Never read again. */
  turns: string[];
  /** Handoff files that go whole. */
  files: string[];
  tombstones: { store: Store; id: string }[];
  /** Whether a text says what is being forgotten. */
  holds(text: string): boolean;
}

/** Evens out letter case, composed accents, quotes, bold, code and wrapping. Going through upper case makes ß equal SS. */
export const fold = (text: string): string =>
  oneLine(
    text
      .replace(/(?<!\w)\*\*([^\s/*][^*]{0,300})\*\*|`/g, '$1')
      .replace(/[‘’]/g, "'")
      .replace(/[“”]/g, '"'),
  )
    .toLowerCase()
    .toUpperCase()
    .normalize()
    .replaceAll('İ', 'I');

/** The text is taken literally. A line that was cut short in the second half of it holds it too. */
export function holding(wanted: string): (text: string) => boolean {
  const needle = fold(wanted);
  const half = needle.slice(0, Math.max(12, needle.length / 2));
  const endsInIt = (part: string): boolean =>
    part.includes(half) && needle.startsWith(part.slice(part.lastIndexOf(half)));
  return (text) => {
    const folded = fold(text);
    return (
      folded.includes(needle) ||
      folded
        .split(/ ?\[?…/)
        .slice(0, -1)
        .some(endsInIt)
    );
  };
}

/** Whether a text has one of these word for word, whatever its marks. */
function quoting(quotes: readonly string[]): (text: string) => boolean {
  const needles = quotes.map(normalizeWords).filter((quote) => Buffer.byteLength(quote) >= TELLING_LENGTH);
  return (text) => {
    const words = needles.length > 0 ? normalizeWords(text) : '';
    return needles.some((needle) => words.includes(needle));
  };
}

const allWordsOf = (line: Line): string => [wordsOf(line), line.quote, ...(line.when ?? [])].join('\n');
const turnsOf = ({ id, sources = [] }: Line): string[] => (isTypedId(id) ? [] : [id, ...sources].map(turnOf));

function sheetsOf(store: Store): [string, Sheet][] {
  const days = store.dates().flatMap((date) => store.dayIfReadable(date) ?? []);
  return [
    ...days.map((day): [string, Sheet] => [dayFile(day.date), day.sheet]),
    ...FACT_FILES.map((file): [string, Sheet] => [FACT_FILE_NAMES[file], store.facts.sheet(file)]),
  ];
}

/** A fact comes twice: its line in the diary may have other words. */
const linesOf = (store: Store): Line[] =>
  [...store.dates().flatMap((date) => store.dayIfReadable(date)?.items ?? []), ...store.facts.all()].map((item) => ({
    ...item,
    store,
  }));

/** The passages of each stretch of Markdown that is not items. */
function proseOf(store: Store): Passage[][] {
  const inSheets = sheetsOf(store).flatMap(([name, sheet]) => {
    const pieces = sheet.parts.flatMap((part) => [{ text: part.under ? '' : part.heading }, ...piecesOf(sheet, part)]);
    return [{ text: sheet.frontMatter }, ...pieces].flatMap((piece) =>
      'item' in piece && piece.item ? [] : { name, ...piece },
    );
  });
  return [...inSheets, ...readHandoffFiles(store)].map(({ name, text }) =>
    passagesIn(text).map((passage) => ({ store, file: name, text: passage.text })),
  );
}

/** The shortest runs of neighbours that hold the text between them: it may have a full stop in it. */
function passagesHolding(wanted: string, passages: readonly Passage[]): Passage[] {
  const [needle, folded] = [fold(wanted), passages.map(({ text }) => fold(text))];
  const whole = folded.join(' ');
  let end = -1;
  return passages.filter((_, index) => {
    const start = end + 1;
    end = start + (folded[index]?.length ?? 0);
    return whole.slice(Math.max(0, start - needle.length + 1), end + needle.length - 1).includes(needle);
  });
}

/** The one name that is `given` or starts with it. */
function named(given: string, names: readonly string[], shortest: number): string | undefined {
  if (names.includes(given)) return given;
  const fitting = given.length < shortest ? [] : [...new Set(names.filter((name) => name.startsWith(given)))];
  if (fitting.length <= 1) return fitting[0];
  throw new Problem(`Several ids start that way: ${listSome(fitting, 5)}.`, 'Give the whole id.');
}

/** Search also gives ids to a handoff, and to a paragraph that a person typed around the lists. */
function documentWithId(id: string, store: Store, prose: readonly Passage[]): { passages: Passage[]; files: string[] } {
  const topicIn = (name: string): string =>
    name.startsWith(`${REVISIONS}/`) ? name.slice(REVISIONS.length + 1).replace(/\..*/, '') : topicOf(name);
  const files = readHandoffFiles(store).flatMap(({ name }) => (`handoff-${topicIn(name)}` === id ? name : []));
  const elsewhere = new Set(prose.flatMap(({ file, text }) => (files.includes(file) ? [] : normalizeWords(text))));
  const isOwn = (text: string): boolean =>
    text.length >= TELLING_LENGTH && text.includes(' ') && !elsewhere.has(normalizeWords(text));
  const paragraph = (isTypedId(id) ? sheetsOf(store) : [])
    .flatMap(([file, sheet]) => proseItems(sheet, dateOfFile(file) ?? '', store.redact).map((item) => ({ file, item })))
    .find(({ item }) => item.id === id);
  const isInParagraph = ({ file, text }: Passage): boolean =>
    file === paragraph?.file &&
    ` ${normalizeWords(paragraph.item.text)} `.includes(` ${normalizeWords(store.redact(text))} `);
  return { files, passages: prose.filter((it) => (files.includes(it.file) ? isOwn(it.text) : isInParagraph(it))) };
}

export type FoundTurn = { id: string; session: string; path: string };

/** The turns that go whole, and the lines that are named one by one. */
function choose({ by, value }: Target, lines: readonly Line[], found: readonly FoundTurn[]): [string[], Line[]] {
  if (by === 'text') {
    const holds = holding(value);
    return [[], lines.filter((line) => holds(allWordsOf(line)))];
  }
  if (by === 'session') {
    const turns = [...lines, ...found].map(({ id, session = '' }) => ({
      id: turnOf(id),
      session: sessionPrefix(session),
    }));
    const wanted = named(
      sessionPrefix(value),
      turns.map(({ session }) => session),
      4,
    );
    return [turns.flatMap(({ id, session }) => (session === wanted ? id : [])), []];
  }
  if (lines.some((line) => turnsOf(line).includes(value))) return [[value], []];
  // An entry's id is also the start of others in its turn, which are not meant even when it is gone.
  const wanted = value.endsWith('.0')
    ? value
    : named(
        value,
        lines.map(({ id }) => id),
        6,
      );
  return [[], lines.filter(({ id }) => id === wanted)];
}

/** `stores` begins with the project's. `found` are the turns in the hosts' transcripts that the target may mean. */
export function planFor(target: Target, stores: readonly [Store, ...Store[]], found: readonly FoundTurn[]): Plan {
  const [[own], isText] = [stores, target.by === 'text'];
  const [lines, prose] = [stores.flatMap(linesOf), stores.flatMap(proseOf)];
  const [wholeTurns, meant] = choose(target, lines, found);
  // The same request or the same failure on another day is another event.
  const statements = isText ? [] : meant.filter(({ section, by }) => section !== 'done' && by !== 'tool');
  const isQuoting = quoting([...statements.map(({ text }) => text), ...meant.map(({ quote = '' }) => quote)]);
  // An entry retells its turn. Of a fact without a quote, any line of its turns may be the source.
  const entries = new Set(meant.flatMap(turnsOf).map(entryId));
  const unquoted = new Set(
    meant.flatMap((line) => (line.isFact && !meant.some((it) => it.id === line.id && it.quote) && line.sources) || []),
  );
  // A fact goes without the other facts of its turn. What the diary said takes them with it.
  const sources = new Set([
    ...wholeTurns,
    ...meant.flatMap(({ id, isFact }) => (isFact || isTypedId(id) ? [] : turnOf(id))),
  ]);
  const goes = (line: Line): boolean =>
    entries.has(line.id) ||
    wholeTurns.includes(turnOf(line.id)) ||
    (!line.isFact && unquoted.has(turnOf(line.id))) ||
    !!line.sources?.some((source) => sources.has(turnOf(source))) ||
    isQuoting(allWordsOf(line));
  const ids = new Set([...meant, ...lines.filter(goes)].map(({ id }) => id));
  const going = lines.filter(({ id }) => ids.has(id));
  const staying = lines.filter(({ id }) => !ids.has(id));

  const holds = isText
    ? holding(target.value)
    : quoting(going.flatMap(({ text, by, quote = '' }) => (by === 'tool' ? [] : [text, quote])));
  const erasedWords = normalizeWords(isText ? '' : (meant.length > 0 ? meant : going).map(allWordsOf).join('\n'));
  const isRetold = ({ text }: Passage): boolean =>
    isText ? isQuoting(text) : holds(text) || quoting([text])(erasedWords);
  const document = documentWithId(target.by === 'id' ? target.value : '', own, prose.flat());
  const holders = isText ? prose.flatMap((each) => passagesHolding(target.value, each)) : [];
  const passages = [...new Set([...document.passages, ...holders, ...prose.flat().filter(isRetold)])];
  const labels = (isText ? staying : []).flatMap(({ store, id, branch, author, ref, folder, files = [] }) =>
    [branch, author, ref, folder, ...files].flatMap((label) =>
      label && holds(label) ? { store, id: labelTombstone(id, label) } : [],
    ),
  );
  const erasedTurns = going.flatMap(({ id }) => (isTypedId(id) ? [] : turnOf(id)));
  const turns = [
    ...new Set([
      ...wholeTurns,
      ...erasedTurns,
      ...meant.flatMap(turnsOf),
      ...(isText ? found.map(({ id }) => id) : []),
    ]),
  ];
  const handoffs = readHandoffFiles(own).flatMap(({ name, text }) =>
    document.files.includes(name) ? handoffTombstone(text) : [],
  );
  const items = oncePerId(going);
  return {
    items,
    related: isText
      ? []
      : oncePerId(
          staying.filter((line) => meant.some((it) => turnsOf(line).some((turn) => turnsOf(it).includes(turn)))),
        ),
    passages,
    labels: new Set(labels.map(({ id }) => id)).size,
    turns,
    files: document.files,
    tombstones: [
      ...items,
      ...labels,
      ...passages.map(({ store, text }) => ({ store, id: tombstoneOf(text) })),
      ...[...turns, ...[...sources].map(sourceTombstone), ...handoffs].map((id) => ({ store: own, id })),
    ],
    holds: document.passages.length > 0 ? quoting(document.passages.map(({ text }) => text)) : holds,
  };
}

const oncePerId = (lines: readonly Line[]): Line[] => [...new Map(lines.map((line) => [line.id, line])).values()];
