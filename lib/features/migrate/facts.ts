// The facts of a store in format 1: the lines of its long memory, and those that stood only in the log.
import type { Details } from '../../core/facts/details.ts';
import { Facts } from '../../core/facts/facts.ts';
import { mergeFactFile } from '../../core/facts/merge.ts';
import { FORMAT, isTypedId, turnOf } from '../../core/format/item.ts';
import type { Ledger } from '../../core/format/ledger.ts';
import { COMMENT, formatFactLine, withoutComment } from '../../core/format/line.ts';
import { withoutConflicts } from '../../core/format/merge-sheet.ts';
import { dayFile, FACT_DETAILS, LONG_MEMORY, MORE_FACTS } from '../../core/store/layout.ts';
import { dedupeKey } from '../../core/text/words.ts';
import { isOldFile } from './is-due.ts';
import { hasEnded, markEndings, type OldLine, oldHash, readOldLine, withId } from './old-lines.ts';

/** Format 1 wrote every heading, even with nothing under it. */
const EMPTY_HEADING = /\n+## (?:Pinned|How we work|Decided|Pending|Learned|Timeline)(?=\n+(?:## |$))/g;

/** Returns the three files. It also marks the days' `lines`: which are facts, and which have ended. */
export function convertFacts(files: ReadonlyMap<string, string>, lines: OldLine[], ledger: Ledger): [string, string][] {
  const page = withoutConflicts(files.get(LONG_MEMORY) ?? '', (sides) => mergeFactFile('page', sides));
  const facts = new Facts(
    (name) => ({ page, rest: files.get(MORE_FACTS), details: files.get(FACT_DETAILS) })[name] ?? '',
  );
  const [sheet, isPageOld] = [facts.sheet('page'), isOldFile(LONG_MEMORY, page)];
  const logged = new Map(lines.map((line) => [line.item.id, line]));
  // The page listed the ids that it was written with. One that was cut off before its headings proves nothing.
  const listed = (sheet.parts.some(({ under }) => under) && sheet.field('ids')?.match(/[\w-]+\.\w+/g)) || [];
  sheet.setField('ids', '');
  if (isPageOld) sheet.setField('format', `${FORMAT}`);
  const deleted = listed.filter((id) => !sheet.find(id));

  for (const line of isPageOld ? sheet.entries().reverse().map(readOldLine) : []) {
    const { entry, item, isReworded } = line;
    const source = logged.get(item.id);
    if (source && item.ticked) source.item.ticked = true;
    const wasDeletedInDay = !source && item.hash && !isReworded && isOldFile('', files.get(dayFile(item.date)) ?? '');
    const isGone = wasDeletedInDay || line.isBookkeeping || ledger.has('deleted', item.id);
    if (!source && item.hash && facts.get(item.id)?.by === 'hand') facts.update(item.id, detailsOf(line));
    sheet.replace(entry, isGone ? undefined : pageLineOf(line, source));
  }
  markEndings(logged, ledger, deleted);

  const placed = new Map(facts.all().map((fact) => [fact.id, fact]));
  const restated = new Set(lines.flatMap(({ keys }) => keys.restates ?? []));
  const chosen = lines.findLast(({ keys, item }) => keys.lines && !item.replacedBy)?.keys.lines;
  for (const line of logged.values()) {
    const { item, keys } = line;
    const fact = placed.get(item.id);
    if (fact && hasEnded(item)) facts.remove(item.id);
    if (hasEnded(item) || !(fact || (isFactByItself(line) && !restated.has(item.id)))) continue;
    const details = detailsOf(line, fact?.file === 'page' && !chosen?.includes(item.id) ? undefined : chosen);
    if (!fact) facts.add({ ...item, kind: details.kind, scope: details.scope, pin: !!keys.pin });
    if (!fact || fact.by === 'hand') facts.update(item.id, details);
    item.isFact = true;
  }
  const texts = facts.texts();
  const newPage = isPageOld ? texts.page.replace(EMPTY_HEADING, '') : texts.page;
  return Object.entries({ [FACT_DETAILS]: texts.details, [MORE_FACTS]: texts.rest, [LONG_MEMORY]: newPage });
}

/** A guess of the old rules is a fact only if it stood in long memory. */
function isFactByItself({ item, keys, isReworded, isBookkeeping }: OldLine): boolean {
  if (item.isFact || isBookkeeping || (!keys.pin && (item.section === 'done' || item.by === 'tool'))) return false;
  const isNote = item.kind === 'note' && item.ref !== 'unplaced';
  return !!keys.pin || isReworded || isTypedId(item.id) || (!keys.reviewed && (isNote || item.by === 'model'));
}

/** Where the line and its day differ, a person's wording wins. If both are theirs, the page's becomes a typed line. */
function pageLineOf({ entry, item, isReworded }: OldLine, source: OldLine | undefined): string {
  const raw = COMMENT.test(entry.raw) || item.id !== entry.item.id ? withId(entry.raw, item.id) : entry.raw;
  if (!source || dedupeKey(source.item.text) === dedupeKey(item.text)) return raw;
  if (isReworded) return !source.isReworded || item.hash === oldHash(source.item.text) ? raw : withoutComment(raw);
  return source.isReworded ? formatFactLine({ ...item, text: source.item.text }) : withoutComment(raw);
}

/** `chosen` is the last consolidation's page. What it saw and passed over has the rank 0. */
function detailsOf({ keys, item, newHash }: OldLine, chosen?: string[]): Partial<Details> {
  const { by, time, tz, section, session, branch, author, files } = item;
  const { when, sessions, replaces } = keys;
  const kind = item.kind?.replace('cause', 'lesson');
  return {
    ...{ by, time, tz, section, session, branch, author, files, when, sessions, replaces, hash: newHash },
    kind: (['note', 'habit', 'lesson', 'wrong-turn'] as const).find((each) => each === kind),
    said: (['user', 'agent'] as const).find((who) => who === keys.said?.[0]),
    scope: (['project', 'task'] as const).find((scope) => scope === keys.scope?.[0]),
    sources: item.sources && [...new Set(item.sources.map(turnOf))],
    rank: chosen && keys.seen && by === 'model' ? chosen.indexOf(item.id) + 1 : undefined,
    ...(item.expires && { expires: item.expires }),
  };
}
