// What one forget would remove. Everything is found by an id or by its very words, never by likeness.
import { FACT_FILES } from '#facts';
import type { Item } from '#format';
import { entryId, isTypedId, passagesIn, proseItems, sessionPrefix, tombstoneOf, turnOf, wordsOf } from '#format';
import { FACT_FILE_NAMES, type Store } from '#store';
import { dayFile, REVISIONS } from '#system';
import { groupBy, normalizeWords, oneLine, unique, uniqueBy } from '#text';
import { topicOf } from '../handoff/handoff.ts';
import { itemWithId } from '../notes/items.ts';
import { editSheet, handoffTombstone, labelTombstone, readHandoffFiles, sourceTombstone } from './erase.ts';

/** A shorter text turns up by chance, and a passage's tombstone holds in every file and for good. */
const TELLING_BYTES = 20;

export type Target = { by: 'id' | 'text' | 'session'; value: string };
export type FoundTurn = { id: string; session: string };
/** An item as its file has it: unredacted, and perhaps forgotten and not erased yet. */
export type Line = Item & { isPersonal: boolean; quote?: string; when?: string[] };
type Passage = { file: string; text: string };
type Test = (text: string) => boolean;

export type Plan = ReturnType<typeof planFor>;

/** Evens out letter case, composed accents, quotes, bold, code and wrapping. Upper case makes ß equal SS. */
export function fold(text: string): string {
  const plain = text.replace(/(?<!\w)\*\*([^\s/*][^*]{0,300})\*\*/g, '$1').replaceAll('`', '');
  return oneLine(plain.replace(/[‘’]/g, "'").replace(/[“”]/g, '"')).toUpperCase().normalize().replaceAll('İ', 'I');
}

/** The text is taken literally. A line that was cut short in the second half of it holds it too. */
export function holding(wanted: string): Test {
  const needle = fold(wanted);
  const half = needle.slice(0, Math.max(12, needle.length / 2));
  const isCut = (part: string): boolean => part.includes(half) && needle.startsWith(part.slice(part.lastIndexOf(half)));
  return (text) => {
    const [folded, cutMark] = [fold(text), / ?\[?…/];
    return folded.includes(needle) || folded.split(cutMark).slice(0, -1).some(isCut);
  };
}

function quoting(quotes: readonly string[]): Test {
  const needles = quotes.map(normalizeWords).filter((quote) => Buffer.byteLength(quote) >= TELLING_BYTES);
  return (text) => {
    const words = needles.length > 0 ? normalizeWords(text) : '';
    return needles.some((needle) => words.includes(needle));
  };
}

const isWithin = (text: string, words: string, shortest = TELLING_BYTES): boolean =>
  Buffer.byteLength(normalizeWords(text)) >= shortest && ` ${words} `.includes(` ${normalizeWords(text)} `);

/** The neighbours that hold the text between them: it may have a full stop in it. */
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

const allWordsOf = (line: Line): string => [wordsOf(line), line.quote, ...(line.when ?? [])].join('\n');
const turnsOf = ({ id, sources = [] }: Line): string[] => (isTypedId(id) ? [] : [id, ...sources].map(turnOf));
const oncePerId = (lines: readonly Line[]): Line[] => uniqueBy(lines, ({ id }) => id);

/** A fact comes twice, since its line in the diary may have other words. `prose` is in stretches of neighbours. */
function contentsOf(store: Store, isPersonal: boolean): { lines: Line[]; paragraphs: Line[]; prose: Passage[][] } {
  const days = store.days();
  const factSheets = FACT_FILES.map((it) => ({ name: FACT_FILE_NAMES[it], date: '', sheet: store.facts.sheet(it) }));
  const sheets = [...days.map(({ date, sheet }) => ({ name: dayFile(date), date, sheet })), ...factSheets];
  const texts = readHandoffFiles(store);
  for (const { name, sheet } of sheets)
    editSheet(sheet, (text, item) => {
      if (!item) texts.push({ name, text });
      return text;
    });
  const toLine = (item: Item): Line => ({ ...item, isPersonal });
  return {
    lines: [...days.flatMap(({ items }) => items), ...store.facts.all()].map(toLine),
    paragraphs: sheets.flatMap(({ sheet, date }) => proseItems(sheet, date, store.redact)).map(toLine),
    prose: texts.map(({ name, text }) => passagesIn(text).map((passage) => ({ file: name, text: passage.text }))),
  };
}

function selectTargets({ by, value }: Target, lines: readonly Line[], found: readonly FoundTurn[]): [string[], Line[]] {
  const holds = holding(value);
  if (by === 'text') return [[], lines.filter((line) => holds(allWordsOf(line)))];
  if (by === 'session') {
    const bySession = groupBy([...lines, ...found], ({ session = '' }) => sessionPrefix(session));
    const sessions = Array.from(bySession, ([id, turns]) => ({ id, turns }));
    return [itemWithId(sessions, sessionPrefix(value))?.turns.map(({ id }) => turnOf(id)) ?? [], []];
  }
  if (lines.some((line) => turnsOf(line).includes(value))) return [[value], []];
  const wanted = itemWithId(oncePerId(lines), value)?.id;
  return [[], lines.filter(({ id }) => id === wanted)];
}

/** The ids that go, and the turns whose derived lines go. One of the curator's facts goes without the others of its turn. */
function withDerived(lines: Line[], meant: Line[], wholeTurns: string[], isQuoting: Test): [Set<string>, Set<string>] {
  const sources = new Set([...wholeTurns, ...meant.flatMap((line) => (line.sources ? [] : turnsOf(line)))]);
  const derived = lines.filter((line) => line.sources?.some((source) => sources.has(turnOf(source))));
  // An entry retells its turn. Of a fact without a quote, any line of its turns may be the source.
  const retold = [...meant.flatMap(turnsOf), ...derived.flatMap(({ id, isFact }) => (isFact ? [] : turnOf(id)))];
  const unquoted = oncePerId(meant).flatMap(({ isFact, quote, sources = [] }) => (isFact && !quote ? sources : []));
  const turnsGoing = (line: Line): string[] => (line.isFact ? wholeTurns : [...wholeTurns, ...unquoted]);
  const others = lines.filter((line) => turnsGoing(line).includes(turnOf(line.id)) || isQuoting(allWordsOf(line)));
  return [new Set([...[...meant, ...derived, ...others].map(({ id }) => id), ...retold.map(entryId)]), sources];
}

const topicIn = (name: string): string =>
  name.startsWith(`${REVISIONS}/`) ? name.slice(REVISIONS.length + 1).replace(/\..*/, '') : topicOf(name);

/**
 * `found` are the turns in the hosts' transcripts that the target may mean. Of the result, `related` are lines that stay
 * from the same turns, `turns` are never read again, and `holds` tells whether a text says what is being forgotten.
 */
export function planFor(target: Target, store: Store, personal: Store, found: readonly FoundTurn[]) {
  const [own, others] = [contentsOf(store, false), contentsOf(personal, true)];
  const [lines, prose] = [own.lines.concat(others.lines), own.prose.concat(others.prose)];
  const [isText, id] = [target.by === 'text', target.by === 'id' ? target.value : ''];
  const [wholeTurns, meant] = selectTargets(target, lines, found);
  // The same request or the same failure on another day is another event.
  const statements = isText ? [] : meant.filter(({ section, by }) => section !== 'done' && by !== 'tool');
  const isQuoting = quoting([...statements.map(({ text }) => text), ...meant.map(({ quote = '' }) => quote)]);
  const [ids, sources] = withDerived(lines, meant, wholeTurns, isQuoting);
  const [going, staying] = [lines.filter((line) => ids.has(line.id)), lines.filter((line) => !ids.has(line.id))];
  const items = oncePerId(going);

  // Search also gives ids to a handoff, and to a paragraph that a person typed around the lists.
  const handoffs = readHandoffFiles(store).filter(({ name }) => `handoff-${topicIn(name)}` === id);
  const files = handoffs.map(({ name }) => name);
  const paragraphs = own.paragraphs.filter((line) => line.id === id);
  const elsewhere = new Set(prose.flat().flatMap(({ file, text }) => (files.includes(file) ? [] : text)));
  const erasedWords = normalizeWords(isText ? '' : (meant.length > 0 ? meant : going).map(allWordsOf).join('\n'));
  const isGoing = ({ file, text }: Passage): boolean =>
    isQuoting(text) ||
    isWithin(text, erasedWords) ||
    (files.includes(file) && !elsewhere.has(text) && /\S \S.{20}/.test(text)) ||
    paragraphs.some((line) => isWithin(store.redact(text), normalizeWords(line.text), 1));
  const holders = isText ? prose.flatMap((stretch) => passagesHolding(target.value, stretch)) : [];
  const passages = unique([...holders, ...prose.flat().filter(isGoing)]);

  const traces = going.flatMap(({ text, by, quote = '' }) => (by === 'tool' ? [] : [text, quote]));
  const hasTrace = quoting([...traces, ...passages.map(({ text }) => text)]);
  const hasStatement: Test = (text) => statements.some((line) => isWithin(line.text, normalizeWords(text), 1));
  const holds: Test = isText ? holding(target.value) : (text) => hasTrace(text) || hasStatement(text);
  const labels = (isText ? oncePerId(staying) : []).flatMap(({ id, branch, author, ref, folder, files = [] }) =>
    [branch, author, ref, folder, ...files].flatMap((it) => (it && holds(it) ? labelTombstone(id, it) : [])),
  );
  const touched = new Set(meant.flatMap(turnsOf));
  const related = isText ? [] : oncePerId(staying.filter((line) => turnsOf(line).some((turn) => touched.has(turn))));
  const sealed = [...going, ...(isText ? found : [])].flatMap((it) => (isTypedId(it.id) ? [] : turnOf(it.id)));
  const turns = unique([...wholeTurns, ...touched, ...sealed]);
  const hashes = [...passages.map(({ text }) => tombstoneOf(text)), ...handoffs.map((it) => handoffTombstone(it.text))];
  const tombstones = [items.map(({ id }) => id), labels, turns, [...sources].map(sourceTombstone), hashes].flat();
  return { items, related, passages, labels: labels.length, turns, files, tombstones, holds };
}
