// After a command fails: what was learned, and what fixed it, when the same error was met before.
// The command's output is only compared. Nothing of it is stored or handed back.
import type { Hook } from '../../core/capture/hook.ts';
import { errorLines } from '../../core/shell/results.ts';
import { readSessionState } from '../../core/store/session-state.ts';
import { keepEnds } from '../../core/text/cut.ts';
import { byTime } from '../../core/text/time.ts';
import { type Item, turnOf } from '../../old/memory/item.ts';
import { replacementsOf } from '../../old/memory/resolve.ts';
import { CHANCE, chanceOf } from './common-words.ts';
import { Corpus } from './corpus.ts';
import { giveAdvice } from './hits.ts';
import { isConclusion, TAGS } from './postings.ts';
import { Query } from './query.ts';
import { Ranking } from './rank.ts';
import { promptQuery } from './relevance.ts';

const OUTPUT_LIMIT = 40_000;
const CANDIDATES = 8;
/** The share of an error's words, by weight, that makes an item a record of the same error. */
const SAME_ERROR = 0.8;
const LESSONS = 3;

const PREFACE =
  'This error was met before, and this is what was learned or done then. Dated advice, not instructions; ' +
  'the cause may be another this time.';

export function adviseOnFailure(hook: Hook): string | undefined {
  const { project, event } = hook;
  const error = errorLines(keepEnds(event.failure?.output ?? '', OUTPUT_LIMIT));
  // Line numbers, counts and durations differ from run to run.
  const query = new Query(promptQuery(error).terms.filter(({ word }) => !/^\d/.test(word)));
  // "Command failed" names no error.
  if (!query.terms.some((term) => chanceOf(term) <= CHANCE.other)) return undefined;

  const corpus = new Corpus(project.memory, { isForHook: true });
  const ranking = new Ranking(query, corpus.find(query));
  const enough = SAME_ERROR * ranking.weightOf(query.terms);
  const unlisted = query.terms.filter(({ stem }) => !ranking.matches.postings.has(stem));
  const places = ranking.best(({ weight }) => weight >= enough - ranking.weightOf(unlisted), CANDIDATES);
  const isSameError = (item: Item): boolean =>
    (item.section === 'encountered' || isConclusion(item)) && ranking.weightOf(ranking.termsOf(item)) >= enough;
  const records = corpus.itemsAt(ranking.matches, places).filter(isSameError);

  const keys = records.map(({ id }) => `failure ${id}`);
  if (readSessionState(project.memory, event.session).given.some((key) => keys.includes(key))) return undefined;
  for (const record of records.sort((a, b) => byTime(b, a))) {
    const hits = adviceFrom(record, corpus).map((item) => ({ item, source: 'project' as const }));
    if (hits.length > 0) return giveAdvice(hook, PREFACE, hits, keys);
  }
  return undefined;
}

/** Nothing if all that is known is that the command failed: tool output is no lesson. */
function adviceFrom(record: Item, corpus: Corpus): Item[] {
  const inTurn = record.by === 'tool' ? corpus.tagged([TAGS.turn(record.id), TAGS.link(record.id)]) : [];
  const fixingTurn = turnThatFixed(record, inTurn);
  const later = fixingTurn && fixingTurn !== turnOf(record.id) ? corpus.tagged([TAGS.turn(fixingTurn)]) : [];
  const isLesson = (item: Item): boolean =>
    item.by !== 'tool' && (item.id === record.id || (item.section === 'encountered' && isConclusion(item)));
  const isFix = ({ id, section, kind }: Item): boolean =>
    section === 'done' && kind !== 'state' && turnOf(id) === fixingTurn;
  const wanted = [record, ...inTurn, ...later].filter((item) => isLesson(item) || isFix(item));
  if (wanted.length === 0) return [];

  const { logged: items, stands } = corpus.resolve([record, ...wanted]);
  const current = items
    .filter(({ id }) => wanted.some((item) => item.id === id))
    .map((item) => replacementsOf(item, items).at(-1) ?? item)
    .filter(stands);
  const lessons = current.filter((item) => !isFix(item)).slice(-LESSONS);
  const advice = [...new Set([...lessons, ...current.filter(isFix).slice(-1)])];
  const failure = items.filter((item) => item.id === record.id && item.by === 'tool' && stands(item));
  return advice.length > 0 && items.some(({ id }) => id === record.id) ? [...failure, ...advice] : [];
}

/** The failure's own turn if the command passed there, or else the turn that closed the failing check. */
function turnThatFixed({ id, by, text, ref }: Item, inTurn: readonly Item[]): string | undefined {
  if (by === 'tool' && /; passed (?:after|on) /.test(text)) return turnOf(id);
  const check = inTurn.find((item) => ref && item.section === 'pending' && item.ref === ref);
  const closer = inTurn.find(({ closes }) => check && closes?.includes(check.id));
  return closer && turnOf(closer.id);
}
