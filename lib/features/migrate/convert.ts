// Format 1 as format 2. The result depends on the files alone, so clones that upgrade on different days agree.
import { Day } from '../../core/diary/day.ts';
import type { Details } from '../../core/facts/details.ts';
import { Facts } from '../../core/facts/facts.ts';
import { mergeFactFile } from '../../core/facts/merge.ts';
import { FORMAT, type Item, turnOf, wordsHash } from '../../core/format/item.ts';
import { Ledger } from '../../core/format/ledger.ts';
import { COMMENT, formatComment, formatFactLine, withMarks, withoutComment } from '../../core/format/line.ts';
import { withoutConflicts } from '../../core/format/merge-sheet.ts';
import { FACT_FILE_NAMES } from '../../core/store/fact-files.ts';
import { dateOfFile, dayFile, LEDGER, LONG_MEMORY } from '../../core/store/layout.ts';
import { byTime } from '../../core/text/time.ts';
import { dedupeKey } from '../../core/text/words.ts';
import { isOldFile, needsConverting } from './is-due.ts';
import {
  hasEnded,
  isBookkeeping,
  isFactByItself,
  markEndings,
  type OldLine,
  oldHash,
  readOldLine,
} from './old-lines.ts';

const TURN_LIST = /^<!-- turns[\s\w]*-->[ \t\r]*\n?/gm;
const ID_LIST = /^ids\s*:.*(?:\n[ \t\]-](?!--).*)*\n/gm;
const KINDS: Record<string, Details['kind']> = {
  note: 'note',
  habit: 'habit',
  cause: 'lesson',
  'wrong-turn': 'wrong-turn',
};

interface OldDay {
  day: Day;
  lines: OldLine[];
}

/** A store's files, by their paths within it, in today's format. What is in it already comes back as it is. */
export function convertFiles(files: ReadonlyMap<string, string>): Map<string, string> {
  const converted = new Map(files);
  const days = [...files.keys()].sort().flatMap((name) => readOldDay(name, files.get(name) ?? '') ?? []);
  const page = files.get(LONG_MEMORY) ?? '';
  const oldPage = isOldFile(LONG_MEMORY, page) ? page : undefined;
  // Git merges a day by itself, and would drop the facts. Its lines keep their old keys, for the store's own migration.
  const isLoneDay = files.size === 1 && !files.has(LONG_MEMORY);
  if (!isLoneDay && (days.length > 0 || oldPage !== undefined)) {
    const texts = convertFacts(files, days, oldPage).texts();
    for (const name of ['details', 'rest', 'page'] as const) converted.set(FACT_FILE_NAMES[name], texts[name]);
  }
  const forgotten = new Ledger(files.get(LEDGER) ?? '').idsOf('forgotten');
  for (const { day, lines } of days) {
    // From the end, so that the places of the others stay right.
    for (const line of lines.toReversed()) {
      const { entry, item } = line;
      const isGone = !isLoneDay && (isBookkeeping(line) || forgotten.has(item.id));
      day.sheet.replace(entry, isGone ? undefined : diaryLineOf(line, isLoneDay ? entry.item : item));
    }
    converted.set(dayFile(day.date), day.toString());
  }
  return converted;
}

function readOldDay(name: string, text: string): OldDay | undefined {
  const date = dateOfFile(name);
  if (!date || name !== dayFile(date) || !needsConverting(name, text)) return undefined;
  const day = new Day(date, text.replace(TURN_LIST, ''));
  const listed = text.match(TURN_LIST)?.join('') ?? '';
  for (const turn of listed.match(/[0-9a-f]{10}/g) ?? []) day.addTurn(turn);
  day.sheet.setField('format', `${FORMAT}`);
  const isWhollyOld = isOldFile(name, text);
  const lines = day.sheet.entries().filter(({ part, raw }) => part.under || COMMENT.test(raw));
  return { day, lines: lines.map(readOldLine).filter(({ keys }) => isWhollyOld || keys.w) };
}

/** A line that was not a person's gets today's hash. What they indented below it then shows as their edit. */
const hashOf = ({ item: { text, hash, by }, isReworded }: OldLine): string | undefined =>
  by === 'hand' || hash === undefined ? undefined : isReworded ? hash : wordsHash({ text });

function diaryLineOf(line: OldLine, item: Item): string {
  const { raw, item: typed } = line.entry;
  const sources = [...new Set(item.sources?.map(turnOf))].filter((turn) => turn !== turnOf(item.id));
  const marked = { ...item, sources, hash: hashOf(line) };
  const isCommentNeeded = !COMMENT.test(raw) && (item.isFact || hasEnded(item) || item.id !== typed.id);
  return withMarks(isCommentNeeded ? withId(raw, item.id) : raw, marked);
}

const withId = (raw: string, id: string): string =>
  raw.replace(COMMENT.test(raw) ? COMMENT : /(?=\r?\n\s*[-*+] |$)/, (old) => (old ? '' : ' ') + formatComment({ id }));

/** Marks the days' lines too: which are facts, and which have ended. */
function convertFacts(files: ReadonlyMap<string, string>, days: readonly OldDay[], oldPage?: string): Facts {
  const page = withoutConflicts((files.get(LONG_MEMORY) ?? '').replace(ID_LIST, ''), (sides) =>
    mergeFactFile('page', sides),
  );
  const facts = new Facts((name) => (name === 'page' ? page : (files.get(FACT_FILE_NAMES[name]) ?? '')));
  const ledger = new Ledger(files.get(LEDGER) ?? '');
  const logged = new Map(days.flatMap(({ lines }) => lines).map((line) => [line.item.id, line]));
  // The page listed the ids that it was written with. One that was cut off before its headings proves nothing.
  const listed = /^#{2,}|<!-- id=/m.test(page)
    ? oldPage
        ?.match(ID_LIST)
        ?.join(' ')
        .match(/[\w-]+\.\w+/g)
    : [];
  const deleted = new Set([...ledger.idsOf('deleted'), ...(listed ?? []).filter((id) => !page.includes(id))]);
  const onPage = oldPage === undefined ? [] : facts.sheet('page').entries().map(readOldLine);
  for (const { item } of onPage) if (item.ticked) Object.assign(logged.get(item.id)?.item ?? {}, { ticked: true });
  markEndings(logged, ledger, deleted);

  const wholeDays = new Set(
    days.flatMap(({ day }) => (isOldFile('', files.get(dayFile(day.date)) ?? '') ? day.date : [])),
  );
  for (const line of onPage.toReversed()) {
    const { entry, item, isReworded } = line;
    const source = logged.get(item.id);
    const hasLeftLog = !source && !!item.hash && !isReworded && wholeDays.has(item.date);
    const isOver =
      ledger.has('forgotten', item.id) || (!source && (deleted.has(item.id) || ledger.has('replaced', item.id)));
    const isGone = hasLeftLog || isOver || isBookkeeping(line);
    facts.sheet('page').replace(entry, isGone ? undefined : pageLineOf(line, source));
    if (!source && item.hash && !facts.get(item.id)?.hash) facts.update(item.id, detailsFor(line));
  }
  if (oldPage !== undefined) tidyPage(facts);

  const placed = new Map(facts.all().map((fact) => [fact.id, fact]));
  const restated = new Set([...logged.values()].flatMap(({ keys }) => keys.restates ?? []));
  const rankOf = ranking([...logged.values()]);
  for (const line of logged.values()) {
    const { item, keys } = line;
    const fact = placed.get(item.id);
    if (hasEnded(item) || ledger.has('forgotten', item.id)) {
      if (fact) facts.remove(item.id);
    } else if (fact || (isFactByItself(line) && !item.isFact && !isBookkeeping(line) && !restated.has(item.id))) {
      const details = { ...detailsFor(line), rank: rankOf(line, fact?.file === 'page') };
      if (!fact) facts.add({ ...item, ...details, kind: details.kind, by: item.by, pin: !!keys.pin });
      if (!fact?.hash || oldPage !== undefined) facts.update(item.id, details);
      item.isFact = true;
    }
  }
  return facts;
}

/** Where the line and its day differ, a person's wording wins. If both are theirs, the page's becomes a typed line. */
function pageLineOf(line: OldLine, source: OldLine | undefined): string {
  const { entry, item, isReworded } = line;
  const raw = COMMENT.test(entry.raw) || item.id !== entry.item.id ? withId(entry.raw, item.id) : entry.raw;
  if (!source || dedupeKey(source.item.text) === dedupeKey(item.text)) return raw;
  if (isReworded && (!source.isReworded || item.hash === oldHash(source.item.text))) return raw;
  const isMerelyStale = source.isReworded && !isReworded;
  return isMerelyStale ? formatFactLine({ ...item, text: source.item.text }) : withoutComment(entry.raw);
}

/** Format 1 wrote every heading, even with nothing under it. */
function tidyPage(facts: Facts): void {
  const sheet = facts.sheet('page');
  sheet.setField('format', `${FORMAT}`);
  const kept = sheet.parts.filter(
    ({ heading, under, text }) => text.trim() || !(under || /^## Timeline\s/.test(heading)),
  );
  sheet.parts.splice(0, Infinity, ...kept);
  Object.assign(kept.at(-1) ?? {}, { gap: '' });
}

function detailsFor(line: OldLine): Partial<Details> {
  const { keys, item } = line;
  const { by, time, tz, section, session, branch, author, expires, files } = item;
  return {
    ...{ by, tz, section, session, branch, author, files, time: time || undefined, ...(expires && { expires }) },
    ...{ when: keys.when, sessions: keys.sessions, replaces: keys.replaces },
    hash: hashOf(line),
    kind: KINDS[item.kind ?? ''],
    said: (['user', 'agent'] as const).find((who) => who === keys.said?.[0]),
    scope: (['project', 'task'] as const).find((scope) => scope === keys.scope?.[0]),
    sources: item.sources && [...new Set(item.sources.map(turnOf))],
  };
}

/** A fact has its place in the last consolidation's choice, or that of the line which it repeats or corrects. */
function ranking(lines: readonly OldLine[]): (line: OldLine, isOnPage: boolean) => number | undefined {
  const choices = lines.filter(({ keys, item }) => keys.lines && !item.replacedBy);
  const chosen = choices.sort((a, b) => byTime(a.item, b.item)).at(-1)?.keys.lines;
  return ({ item, keys }, isOnPage) => {
    const place = chosen?.findIndex((id) => id === item.id || (!keys.seen && item.sources?.includes(id))) ?? -1;
    if (place >= 0) return place + 1;
    return chosen && keys.seen && !isOnPage && item.by === 'model' ? 0 : undefined;
  };
}
