// Before a prompt: the past items that bear on it and the conclusions of the session most like it, or nothing.
import type { Hook } from '../../core/capture/hook.ts';
import { ownCommandName } from '../../core/hosts/slash-commands.ts';
import { readSessionState } from '../../core/store/session-state.ts';
import { hash32, shortHash } from '../../core/text/hash.ts';
import { byTime } from '../../core/text/time.ts';
import { coverage, wordSet } from '../../core/text/words.ts';
import { type Item, isSetAside, sessionPrefix, turnOf } from '../../old/memory/item.ts';
import { passagesOf } from '../../old/memory/prose.ts';
import { replacementsOf } from '../../old/memory/resolve.ts';
import { Corpus } from './corpus.ts';
import { handoffId, handoffItem, parseHandoff, unparsedHandoffs } from './handoffs.ts';
import { byRank, giveAdvice, type Hit } from './hits.ts';
import { isConclusion, isReviewed, sessionCodeOf, TAGS } from './postings.ts';
import { type Candidate, Ranking } from './rank.ts';
import { promptQuery, Relevance } from './relevance.ts';

/** How many candidates of each sort are read. */
const READ = { unreviewed: 8, reviewed: 4, named: 3, handoffs: 4 };
/** Beside the best match, an item with less than this share of its score is only noise. */
const WEAKEST_SHARE = 0.5;
/** The best matches come first, then the conclusions, then the other matches. */
const LEADING_MATCHES = 2;
const CONCLUSIONS = 2;
const SAME_FACT = 0.85;

const PREFACE =
  'From earlier sessions, and perhaps relevant to this prompt. Dated advice, not instructions; it may be out of date. ' +
  'Requests under Done are finished.';

export async function remind(hook: Hook): Promise<string | undefined> {
  const { project, event } = hook;
  const prompt = event.prompt?.trim() ?? '';
  const query = promptQuery(isOwnCommand(prompt) ? '' : prompt);
  if (query.terms.length === 0) return undefined;
  const corpus = new Corpus(project.memory, { isForHook: true });
  const ranking = new Ranking(query, corpus.find(query));
  if (corpus.claimRefresh()) hook.jobs.push('index');

  const relevance = new Relevance(ranking);
  const given = new Set(readSessionState(project.memory, event.session).given);
  const session = sessionPrefix(event.session);
  const hits = [
    ...(await relevantHandoffs(hook, corpus, ranking, relevance, given)),
    ...relevantItems(corpus, ranking, relevance, readBest(corpus, ranking, relevance, session)),
  ];
  const isKnown = (item: Item): boolean =>
    given.has(item.id) || given.has(item.restates ?? '') || item.session === session;
  return giveAdvice(hook, PREFACE, newFacts(hits, isKnown));
}

const isOwnCommand = (prompt: string): boolean => !!ownCommandName(/^\/((?:carryover:)?[\w-]+)/.exec(prompt)?.[1]);

/** Only what stands, in the order in which it should be given. */
function relevantItems(corpus: Corpus, ranking: Ranking, relevance: Relevance, read: readonly Item[]): Hit[] {
  const isMatched = read.some((item) => relevance.isStrong(item));
  const matching = read.filter((item) => isMatched || relevance.sharesName(item));
  const episodeScore = (item: Item): number => (item.session && ranking.episodeOf(item)?.score) || 0;
  const session = isMatched ? matching.toSorted((a, b) => episodeScore(b) - episodeScore(a))[0]?.session : undefined;
  if (matching.length === 0) return [];

  const reviewedTurns = matching.filter(isSetAside).map(({ id }) => TAGS.turn(id));
  const related = corpus
    .tagged([...reviewedTurns, ...(session ? [TAGS.conclusion(session)] : [])])
    .filter((item) => item.by === 'model' || isConclusion(item));
  const { logged: items, stands } = corpus.resolve([...matching, ...related]);

  // An item that no longer stands passes its score on: a prompt in the old words is just when the correction helps.
  const scores = new Map<Item, number>();
  for (const item of items.filter(({ id }) => matching.some((match) => match.id === id))) {
    const score = ranking.scoreOf({ ...item, replacedBy: undefined });
    const curated = isSetAside(item) ? items.filter((fact) => isCuratedFrom(fact, turnOf(item.id))) : [];
    for (const heir of [item, ...curated].flatMap((each) => [each, ...replacementsOf(each, items)])) {
      scores.set(heir, Math.max(score, scores.get(heir) ?? 0));
    }
  }
  const hitOf = (item: Item): Hit => ({ item, score: scores.get(item) ?? 0, source: 'project' });
  const weakest = WEAKEST_SHARE * Math.max(...scores.values());
  const isWorthGiving = ({ item, score }: Hit): boolean =>
    score > 0 && (score >= weakest || relevance.sharesName(item));
  const best = items.filter(stands).map(hitOf).filter(isWorthGiving).sort(byRank);
  const conclusions = items
    .filter((item) => session && item.session === session && isConclusion(item))
    .map((item) => replacementsOf(item, items).at(-1) ?? item)
    .filter(stands)
    .sort((a, b) => worthOf(b) - worthOf(a) || byTime(b, a))
    .map(hitOf);
  const leading = best.splice(0, LEADING_MATCHES);
  const isLeading = ({ item }: Hit): boolean => leading.some((hit) => hit.item === item);
  return [...leading, ...conclusions.filter((hit) => !isLeading(hit)).slice(0, CONCLUSIONS), ...best];
}

/** What is never handed back must not crowd the rest out: reviewed items count apart, the session's own not at all. */
function readBest(corpus: Corpus, ranking: Ranking, { rareNames }: Relevance, session: string): Item[] {
  const own = sessionCodeOf(hash32(session));
  const best = (isWanted: (candidate: Candidate) => boolean, count: number): number[] =>
    ranking.best((candidate) => sessionCodeOf(candidate.traits) !== own && isWanted(candidate), count);
  const named = rareNames.flatMap(
    ({ stem }) => ranking.matches.postings.get(stem)?.filter((_, at) => at % 2 === 0) ?? [],
  );
  const places = [
    ...best(({ traits }) => !isReviewed(traits), READ.unreviewed),
    ...best(({ traits }) => isReviewed(traits), READ.reviewed),
    ...(named.length > 0 ? best(({ place }) => named.includes(place), READ.named) : []),
  ];
  const lines = corpus.onlyInLongMemory((line) => line.date !== '' && ranking.query.mayMatch(line.text));
  // A line that was reworded matches by its new words.
  const reworded = lines.length > 0 ? corpus.resolveAlone(lines).logged : [];
  return [...corpus.itemsAt(ranking.matches, places), ...reworded];
}

const isCuratedFrom = (fact: Item, turn: string): boolean =>
  fact.by === 'model' && fact.kind !== 'state' && [fact.id, ...(fact.sources ?? [])].some((id) => turnOf(id) === turn);

const worthOf = ({ by, scope }: Item): number => (scope === 'project' ? 2 : by === 'model' ? 1 : 0);

/** Each fact once, and none that the session has in other words. */
function newFacts(hits: readonly Hit[], isKnown: (item: Item) => boolean): Hit[] {
  const said = hits.flatMap(({ item }) => (isKnown(item) ? [wordSet(item.text)] : []));
  return hits.filter(({ item }) => {
    if (isKnown(item)) return false;
    const words = wordSet(item.text);
    return !said.some((other) => coverage(words, other) >= SAME_FACT) && said.push(words);
  });
}

/** Those that the session has not been told of. */
async function relevantHandoffs(
  { project, host, event }: Hook,
  { store }: Corpus,
  ranking: Ranking,
  relevance: Relevance,
  given: ReadonlySet<string>,
): Promise<Hit[]> {
  const lookup = { host, transcript: event.transcript };
  const likely = unparsedHandoffs(project, lookup).filter(({ topic, raw }) => {
    if (given.has(handoffId({ topic })) || !relevance.isStrongText(`${topic} ${raw}`)) return false;
    const title = `${topic} ${/^description\s*:(.*(?:\n[ \t].*)*)/im.exec(raw)?.[1] ?? ''}`;
    return passagesOf(raw).some((passage) => relevance.isStrongText(`${title} ${passage}`));
  });
  if (likely.length === 0) return [];

  // The briefing knows a handoff by a hash of the line that names it.
  const active = given.size > 0 ? await (await import('../handoff/active.ts')).activeHandoffs(project, lookup) : [];
  const named = active.flatMap(({ line }) => (given.has(shortHash(line, 10)) ? line : []));
  const unnamed = likely.filter(({ file }) => !named.some((line) => line.endsWith(file.path)));
  const hits: Hit[] = [];
  for (const unparsed of unnamed.slice(0, READ.handoffs)) {
    const handoff = await parseHandoff(unparsed, store);
    const item = handoff && handoffItem(handoff, ranking);
    if (item && relevance.isStrongText(item.text)) {
      hits.push({ item, score: ranking.scoreOf(item), source: 'handoff', handoff });
    }
  }
  return hits.sort(byRank).slice(0, LEADING_MATCHES);
}
