// Searching everything: the diary, the facts, handoffs and personal notes, for a command or for an agent.
import type { Briefing } from '#briefing';
import { BRIEFING_LIMIT, describeItem, escapeForPrompt, frame, linesWithin, prefaceOn, readPresent } from '#briefing';
import { type Item, isLive, statusOf, wordsOf } from '#format';
import { DEFAULT_HOST, type Host } from '#hosts';
import { type Project, type Store, withFact } from '#store';
import { programOf, startWorker } from '#system';
import { byTime, dateFrom, localToday, searchTerms, UsageProblem } from '#text';
import { alreadyRedacted, asSentence, count, cut, oneLine } from '../../core/text/cut.ts';
import { readHandoffs } from '../handoff/handoff.ts';
import { withReplacements } from '../notes/items.ts';
import { byScore, itemsIn, type Match, Ranking, withSegments } from './search-index.ts';

/** `spare` matches beyond those asked for get their context's share. Over `unindexed` bytes, refreshing the index pays. */
const LIMITS = { found: 10, topic: 40, listed: 100, spare: 30, unindexed: 200_000, passage: 400, noticeLine: 200 };
const SPAN_FLAG = /--(since|until)[ =]+(\S+)/g;
const DAY = /^(?:today|yesterday|\d{4}-\d\d-\d\d)$/i;

/** `since` and `until` are as they were typed. `file` is a file or a folder, from the project's root or by the end of its path. */
type Filter = Partial<Record<'since' | 'until' | 'section' | 'branch' | 'file', string> & { limit: number }>;
/** `passage` is the sentence of its body that matches best. */
export type Hit = Item & { source?: 'personal' | 'handoff'; path?: string; passage?: string };

export function itemsElsewhere(project: Project): Hit[] {
  const handoffs = readHandoffs(project).map((handoff): Hit => {
    const { topic, status, description, date, path, author } = handoff;
    const text = alreadyRedacted(asSentence(`Handoff ${topic} (${status})${description && `: ${description}`}`));
    const standing = { section: 'pending', by: 'agent', isFact: true, ticked: status === 'RESOLVED' } as const;
    const body = alreadyRedacted(handoff.body);
    return { id: `handoff-${topic}`, date, time: '', text, body, author, ...standing, source: 'handoff', path };
  });
  const notes = project.personal.open().allItems();
  return [...handoffs, ...notes.map((item): Hit => ({ ...item, source: 'personal' }))];
}

/** The best match first. With no words, or only the name of a day, it lists what passes the filter, the latest first. */
export function search(project: Project, query: string, filter: Filter = {}): Hit[] {
  if (DAY.test(query)) return search(project, '', { ...filter, since: query, until: query });
  const since = filter.since && dateFrom('--since', filter.since.toLowerCase(), 'back');
  const until = filter.until && dateFrom('--until', filter.until.toLowerCase(), 'back');
  if (!query && !since && !until)
    throw new UsageProblem('There is nothing to look for.', 'Give some words or a day, such as: cart total.');
  const { limit = query ? LIMITS.found : LIMITS.listed } = filter;
  const hasDate = (date: string): boolean => date >= (since ?? '') && date <= (until ?? date);
  const passes = (item: Item): boolean => hasDate(item.date) && fits(item, filter);
  const store = project.memory.open();
  const hits = new Map<string, Hit>();
  if (!query) {
    for (const date of store.dates().filter(hasDate).reverse())
      if (hits.size < limit) for (const item of store.itemsOn([date]).filter(passes)) hits.set(item.id, item);
    return [...hits.values()].sort(byTime).reverse().slice(0, limit);
  }
  const extra = itemsElsewhere(project);
  const most = filter.section || filter.branch || filter.file ? Infinity : limit + LIMITS.spare;
  return withSegments(store.folder, (open) => {
    const ranking = new Ranking(store, { terms: searchTerms(query), hasDate, extra }, open);
    const rank = (): Match[] => [...ranking.facts(since || until ? Infinity : most, 'lines'), ...ranking.lines(most)];
    const exact = rank();
    if (exact.length === 0) ranking.completeTerms();
    for (const match of (exact.length > 0 ? exact : rank()).sort(byScore)) {
      if (hits.size >= limit) break;
      const item = itemFor(match, ranking, store);
      for (const each of item ? withReplacements(item, store) : []) if (passes(each)) hits.set(each.id, each);
    }
    const unindexed = [...ranking.outdated.values()].reduce((sum, { size }) => sum + size, 0);
    if (project.marker && unindexed > LIMITS.unindexed) startWorker(project, ['index']);
    return [...hits.values()].slice(0, limit).map((hit) => ({ ...hit, passage: passageOf(hit, ranking) }));
  });
}

/** A fact that holds is found by its present words only, and not by its line in the diary. */
function itemFor({ table, id, date }: Match, ranking: Ranking, store: Store): Hit | undefined {
  const fact = ranking.itemOf(id);
  if (table !== 'lines') return fact;
  const line = store.dayIfReadable(date)?.find(id) ?? itemsIn(store, date)?.find((item) => item.id === id);
  return line && !fact ? store.shown([withFact(line, undefined)])[0] : undefined;
}

function passageOf({ body, ...hit }: Item, ranking: Ranking): string | undefined {
  const sentences = body?.split(/\n|(?<=[.!?]) (?=[A-Z])/).map(alreadyRedacted) ?? [];
  const items = sentences.map((text) => ({ ...hit, id: text, text, files: [] }));
  return ranking.order(items, 'lines').map(({ text }) => cut(oneLine(text), LIMITS.passage))[0];
}

function fits(item: Item, { section = item.section, branch = item.branch, file }: Filter): boolean {
  // `cart.ts` is not mentioned by `minicart.ts` or by `cart.tsx`. A name without its ending stands for any.
  const goesOn = file?.includes('.') ? '\\.?[\\w-]' : '[\\w-]';
  const mention = file && new RegExp(`(?<![\\w.-])${file.replace(/\W/g, '\\$&')}(?!${goesOn})`);
  const isMentioned = !mention || [wordsOf(item), ...(item.files ?? [])].some((text) => mention.test(text));
  return item.section === section && item.branch === branch && isMentioned;
}

export function briefOnTopic(project: Project, topic: string, host = DEFAULT_HOST): Briefing {
  const holds = (hit: Hit): boolean => hit.source === 'handoff' || isLive(hit, localToday());
  return answer(project, search(project, topic, { limit: LIMITS.topic }).filter(holds), host);
}

/** The best matches, with what has ended marked as such. `typed` may hold `--since` and `--until`. */
export function recall(project: Project, typed: string, host = DEFAULT_HOST): Briefing {
  const filter: Filter = Object.fromEntries(Array.from(typed.matchAll(SPAN_FLAG), ([, key, day]) => [key, day]));
  return answer(project, search(project, typed.replace(SPAN_FLAG, '').trim(), filter), host);
}

/** The notice lists the hits for the person. Each keeps its id, which `show` and `drop` take. */
function answer(project: Project, hits: readonly Hit[], host: Host): Briefing {
  const viewpoint = readPresent(project);
  const all = hits.map((hit) => {
    const status = statusOf(hit, viewpoint.today);
    const marks = `${status === 'current' ? '' : `[${status}] `}${hit.source === 'personal' ? '[for all projects] ' : ''}`;
    const body = hit.isFact && !hit.path ? hit.body : hit.passage && alreadyRedacted(`… ${hit.passage}`);
    const said = `- ${marks}${describeItem({ ...hit, body: body || undefined }, viewpoint)}`;
    const name = ` (${escapeForPrompt(hit.path ?? hit.id)})`;
    return { key: hit.id, text: said + name, brief: cut(said, LIMITS.noticeLine) + name };
  });
  const preface = `${prefaceOn(viewpoint.today)} \`${programOf(project)} show <id>\` gives one whole, with its session.`;
  const room = BRIEFING_LIMIT - host.measure(frame(preface, `\nLeft out: ${all.length} more.`));
  const lines = linesWithin(all, room, host.measure);
  const leftOut = all.length - lines.length;
  if (lines.length === 0) return { text: '', notice: '', given: [], leftOut };
  const body = lines.map(({ text }) => text).join('\n') + (leftOut > 0 ? `\nLeft out: ${leftOut} more.` : '');
  const notice = [`Carryover: ${count(lines.length, 'item')} found`, ...lines.map(({ brief }) => brief)].join('\n');
  return { text: frame(preface, body), notice, given: lines.map(({ key }) => key), leftOut };
}
