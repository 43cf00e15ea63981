// Format 1, where an item's state was spread over its line, later lines, the ledger and long memory, as format 2.
// The result depends on the files alone, so clones that upgrade on different days agree.
import { Day } from '#diary';
import { Facts } from '#facts';
import { DROPPED, type Entry, FORMAT, type Item, isTypedId, Ledger, turnOf, wordsHash } from '#format';
import { dateOfFile, dayFile, FACT_DETAILS, LEDGER, LONG_MEMORY, MORE_FACTS } from '#system';
import { addDays, dedupeKey, formatJsonLines, normalizeWords, shortHash, unique } from '#text';
import { COMMENT, decodeValue, formatFactLine, withMarks, withoutComment } from '../../core/format/line.ts';
import { isOldFile, needsConverting } from './is-due.ts';

const TURN_LIST = /^<!-- turns[\s\w]*-->[ \t\r]*\n?/gm;
const OLD_KEY = /^(w|closes|replaces|restates|touched|pin|said|scope|when|sessions|lines|reviewed|seen)=(.*)/;
const EMPTY_HEADING = /\n+## (?:Pinned|How we work|Decided|Pending|Learned|Timeline)(?=\n+(?:## |$))/g;
const PENDING_DAYS = 30;

type OldLine = ReturnType<typeof readLine>;

export const oldHash = (text: string): string => shortHash(normalizeWords(text), 4);
const hasEnded = ({ replacedBy, ticked, lapsed }: Item): boolean => !!(replacedBy || ticked || lapsed);
const withId = (raw: string, id: string): string =>
  withoutComment(raw).replace(/(?=\r?\n\s*[-*+] |$)/, () => ` <!-- id=${id} -->`);

/** A store's files, by their paths within it, in today's format. What is in it already comes back as it is. */
export function convertFiles(files: ReadonlyMap<string, string>): Map<string, string> {
  const days = [...files.keys()].sort().flatMap((name) => readDay(name, files.get(name) ?? '') ?? []);
  // Git merges a day by itself, and would drop the facts. Its lines keep their old keys, for the store's own migration.
  const isLoneDay = files.size === 1 && !files.has(LONG_MEMORY);
  const hasFacts = !isLoneDay && (days.length > 0 || isOldFile(LONG_MEMORY, files.get(LONG_MEMORY) ?? ''));
  const logged = new Map(days.flatMap(({ lines }) => lines).map((line) => [line.item.id, line]));
  const converted = new Map([...files, ...(hasFacts ? Object.entries(convertFacts(files, logged)) : [])]);
  for (const { day, lines } of days) {
    for (const { entry, item, isBookkeeping } of lines.toReversed()) {
      const needsId = !COMMENT.test(entry.raw) && (item.isFact || hasEnded(item) || item.id !== entry.item.id);
      const marks = isLoneDay ? { ...entry.item, hash: item.hash } : item;
      const raw = withMarks(needsId ? withId(entry.raw, item.id) : entry.raw, marks);
      day.sheet.replace(entry, isBookkeeping ? undefined : raw);
    }
    converted.set(dayFile(day.date), day.toString());
  }
  return converted;
}

function readDay(name: string, text: string) {
  const date = dateOfFile(name);
  if (!date || name !== dayFile(date) || !needsConverting(name, text)) return undefined;
  const [day, isWhollyOld] = [new Day(date, text.replace(TURN_LIST, '')), isOldFile(name, text)];
  for (const [turn] of `${text.match(TURN_LIST)}`.matchAll(/[0-9a-f]{10}/g)) day.turns.add(turn);
  day.sheet.setField('format', `${FORMAT}`);
  const entries = day.sheet.entries().filter(({ part, raw }) => part.under || COMMENT.test(raw));
  return { day, lines: entries.map(readLine).filter(({ keys }) => isWhollyOld || keys.w) };
}

/** The `item` is as format 2 has it, and `keys` has the rest. */
function readLine(entry: Entry) {
  const { date, text, hash, kind = '', sources, unknownKeys = [] } = entry.item;
  const keys: Record<string, string[] | undefined> = {};
  for (const [, key = '', value = ''] of unknownKeys.map((pair) => OLD_KEY.exec(pair) ?? []))
    keys[key] = value.split(',').map(decodeValue);
  const item: Item = { ...entry.item, sources: sources && unique(sources.map(turnOf)) };
  item.unknownKeys = unknownKeys.filter((pair) => !OLD_KEY.test(pair));
  if (!COMMENT.test(entry.raw)) item.id = `${shortHash(`${date} ${normalizeWords(text) || text}`, 10)}.hand`;
  const isReworded = hash !== undefined && hash !== oldHash(text) && hash !== wordsHash({ text });
  if (hash && !isReworded) item.hash = item.by === 'hand' ? undefined : wordsHash({ text });
  return { entry, item, keys, isReworded, isBookkeeping: /^(?:state|page|day)$/.test(kind) && !isReworded };
}

/** Returns the files of the facts, and the ledger. It also marks the `logged` lines that are facts, or have ended. */
function convertFacts(files: ReadonlyMap<string, string>, logged: ReadonlyMap<string, OldLine>) {
  const [page, rest, details, entries] = [LONG_MEMORY, MORE_FACTS, FACT_DETAILS, LEDGER].map((name) => files.get(name));
  const [facts, ledger] = [new Facts((name) => ({ page, rest, details })[name] ?? ''), new Ledger(entries ?? '')];
  const [sheet, lines] = [facts.sheet('page'), [...logged.values()]];
  // The page listed the ids that it was written with. One that was cut off before its headings proves nothing.
  const listed = (sheet.parts.some(({ under }) => under) && sheet.field('ids')?.match(/[\w-]+\.\w+/g)) || [];
  const deleted = new Set([...ledger.byId('deleted').keys(), ...listed.filter((id) => !sheet.find(id))]);
  sheet.setField('ids', '');
  const onPage = isOldFile(LONG_MEMORY, page ?? '') ? sheet.entries().reverse().map(readLine) : undefined;
  if (onPage) sheet.setField('format', `${FORMAT}`);
  for (const line of onPage ?? []) {
    const { entry, item, isReworded } = line;
    const source = logged.get(item.id);
    if (source && item.ticked) source.item.ticked = true;
    const hasLeftLog = !source && entry.item.hash && !isReworded && isOldFile('', files.get(dayFile(item.date)) ?? '');
    sheet.replace(entry, hasLeftLog || line.isBookkeeping || deleted.has(item.id) ? undefined : pageLine(line, source));
  }
  markEndings(logged, ledger, deleted);

  const placed = new Map(facts.all().map((fact) => [fact.id, fact]));
  const restated = new Set(lines.flatMap(({ keys }) => keys.restates ?? []));
  const chosen = lines.findLast(({ keys, item }) => keys.lines && !item.replacedBy)?.keys.lines;
  let endings = '';
  for (const line of lines.filter((each) => placed.has(each.item.id) || isFactByItself(each))) {
    const { item, keys } = line;
    const { id, date, replacedBy: to = 'closed' } = item;
    const fact = placed.get(id);
    // For a clone that still has the fact, and no common version to show that it has ended here.
    if ((item.ticked || item.replacedBy) && !ledger.has('deleted', id))
      endings += formatJsonLines([{ op: 'deleted', id, at: `${date}T00:00:00Z`, to }]);
    if (fact && hasEnded(item)) facts.remove(id);
    if (hasEnded(item) || (!fact && restated.has(id))) continue;
    // What the last consolidation saw and passed over has the rank 0.
    const rank = chosen && keys.seen && item.by === 'model' ? chosen.indexOf(id) + 1 : undefined;
    const known = { ...detailsOf(line), rank: fact?.file === 'page' ? rank || undefined : rank };
    if (!fact) facts.add({ ...known, pin: !!keys.pin });
    if (!fact || fact.by === 'hand') facts.update(id, known);
    item.isFact = true;
  }
  const texts = facts.texts();
  return {
    [FACT_DETAILS]: texts.details,
    [MORE_FACTS]: texts.rest,
    [LONG_MEMORY]: onPage ? texts.page.replace(EMPTY_HEADING, '') : texts.page,
    ...(endings && { [LEDGER]: (entries ?? '').replace(/[^\n]$/, '$&\n') + endings }),
  };
}

function markEndings(logged: ReadonlyMap<string, OldLine>, ledger: Ledger, deleted: ReadonlySet<string>): void {
  const itemsOf = (ids: readonly string[] = []): Item[] => ids.flatMap((id) => logged.get(id)?.item ?? []);
  for (const { item, keys, isReworded } of [...logged.values()].reverse()) {
    item.ticked ||= ledger.find('deleted', item.id)?.to === 'closed';
    item.replacedBy ??= ledger.find('replaced', item.id)?.to;
    if (!item.ticked && deleted.has(item.id)) item.replacedBy ??= DROPPED;
    for (const old of itemsOf(keys.replaces)) old.replacedBy ??= item.id;
    for (const earlier of itemsOf(keys.restates)) {
      earlier.replacedBy ??= item.replacedBy;
      earlier.ticked ||= item.ticked;
      earlier.lapsed = earlier.section === 'pending' && !hasEnded(earlier);
    }
    if (item.section !== 'pending' || keys.pin || hasEnded(item)) continue;
    if (keys.reviewed && !isReworded) item.lapsed = true;
    // A last day, and not a mark, so that the result does not depend on the day of converting.
    else item.expires ??= addDays(keys.touched?.[0] ?? item.date, PENDING_DAYS);
  }
}

/** A guess of the old rules is a fact only if it stood in long memory. */
function isFactByItself({ item, keys, isReworded, isBookkeeping }: OldLine): boolean {
  if (item.isFact || isBookkeeping || (!keys.pin && (item.section === 'done' || item.by === 'tool'))) return false;
  const isNote = item.kind === 'note' && item.ref !== 'unplaced';
  return !!keys.pin || isReworded || isTypedId(item.id) || (!keys.reviewed && (isNote || item.by === 'model'));
}

/** Where the line and its day differ, a person's wording wins. If both are theirs, the page's becomes a typed line. */
function pageLine({ entry, item, isReworded }: OldLine, source: OldLine | undefined): string {
  const raw = COMMENT.test(entry.raw) || item.id !== entry.item.id ? withId(entry.raw, item.id) : entry.raw;
  if (!source || dedupeKey(source.item.text) === dedupeKey(item.text)) return raw;
  if (isReworded) return !source.isReworded || item.hash === oldHash(source.item.text) ? raw : withoutComment(raw);
  return source.isReworded ? formatFactLine({ ...item, text: source.item.text }) : withoutComment(raw);
}

const detailsOf = ({ item, keys: { when, sessions, replaces, said, scope } }: OldLine) => ({
  ...{ ...item, when, sessions, replaces },
  kind: (['note', 'habit', 'lesson', 'wrong-turn'] as const).find((it) => it === item.kind?.replace('cause', 'lesson')),
  said: (['user', 'agent'] as const).find((it) => it === said?.[0]),
  scope: (['project', 'task'] as const).find((it) => it === scope?.[0]),
});
