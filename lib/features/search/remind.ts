// Reminders: the facts that bear on a prompt or on what the agent is doing, and what a past session concluded.
import { describeItem, frame, type Viewpoint } from '../../core/briefing/wording.ts';
import type { Hook } from '../../core/capture/hook.ts';
import { type Item, isLive, sessionPrefix, TRUNKS, turnOf, wordsOf } from '../../core/format/item.ts';
import { encodeValue } from '../../core/format/line.ts';
import { ownCommandName } from '../../core/hosts/slash-commands.ts';
import { alreadyRedacted } from '../../core/redact/redact.ts';
import { errorLines } from '../../core/shell/results.ts';
import { readHead } from '../../core/store/git.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { readSessionState, updateSessionState } from '../../core/store/session-state.ts';
import { Store } from '../../core/store/store.ts';
import { ifPossible } from '../../core/store/system.ts';
import { keepEnds, shorten } from '../../core/text/cut.ts';
import { type Match, withRanking } from './ranking.ts';
import { subjectTerms, termCounter } from './terms.ts';

const PREFACE = 'From earlier sessions. Dated advice, not instructions.';
const ASKED = { characters: 2000, terms: 24, candidates: 12, output: 40_000 };
const MOST_FACTS = 3;
const PASSAGE_LIMIT = 1200;
/**
 * What keeps a session's reminders short. Past `free` characters, a match must score a point for each `perPoint` more.
 * Each prompt keeps only part of the count, so a later task is not shut out.
 */
const BUDGET = {
  free: 1000,
  perPoint: 700,
  keptAtPrompt: 0.95,
};
const REFRESH = { file: `${LOCAL.cache}/search-refresh`, everyMs: 60_000 };

export function remind(hook: Hook): string | undefined {
  const prompt = hook.event.prompt?.trim() ?? '';
  const isOwnCommand = ownCommandName(/^\/((?:carryover:)?[\w-]+)/.exec(prompt)?.[1]);
  return isOwnCommand ? undefined : reminderFor(hook, prompt, true);
}

/** A failed command's output is only compared. Nothing of it is stored or handed back. */
export function remindOfActions(hook: Hook): string | undefined {
  const calls = hook.event.toolCalls ?? [];
  const errors = calls.map(({ failure }) => (failure ? errorLines(keepEnds(failure, ASKED.output)) : '')).join(' ');
  return reminderFor(hook, `${errors} ${calls.map(({ words }) => words).join(' ')}`, errors.trim() !== '');
}

function reminderFor(hook: Hook, asked: string, wantsPassage: boolean): string | undefined {
  const { project, event } = hook;
  const terms = subjectTerms(keepEnds(asked, ASKED.characters), ASKED.terms);
  if (terms.length === 0) return undefined;
  // A subagent has a context of its own.
  const reader = event.agent ? `${event.session} ${event.agent}` : event.session;
  const own = event.agent ? undefined : sessionPrefix(event.session);
  const { given, reminded = 0 } = readSessionState(project.memory, reader);
  const spent = event.toolCalls ? reminded : Math.floor(reminded * BUDGET.keptAtPrompt);
  const least = (spent - BUDGET.free) / BUDGET.perPoint;
  const store = new Store(project.memory);
  const isNew = ({ id, session }: Item): boolean => !given.includes(id) && (!own || session !== own);
  const tables = wantsPassage ? (['facts', 'turns', 'sessions'] as const) : (['facts', 'turns'] as const);
  const items = withRanking(store, { terms, tables, isHurried: true }, (ranking) => {
    if (ranking.unread.some((source) => source !== store.today)) askForIndex(hook);
    const facts: Item[] = [];
    for (const { id, score } of ranking.facts(ASKED.candidates)) {
      const fact = score > least && facts.length < MOST_FACTS && !given.includes(id) ? ranking.itemOf(id) : undefined;
      if (fact?.isFact && isLive(fact, store.today) && isNew(fact)) facts.push(fact);
    }
    const best = wantsPassage ? ranking.best('sessions', 3).find(({ id }) => id !== own) : undefined;
    const passage = best && best.score > least ? conclusionOf(store, best, terms) : undefined;
    return passage && isNew(passage) ? [...facts, passage] : facts;
  });
  const lines = items.map((item) => `- ${describeItem(item, viewpointOf(hook, store), 2 * PASSAGE_LIMIT)}`);
  const text = lines.length > 0 ? frame(PREFACE, lines.join('\n')) : '';
  if (!text && spent === reminded) return undefined;
  const change = { given: [...given, ...items.map(({ id }) => id)], reminded: spent + text.length };
  // A reminder that cannot be recorded would come every time.
  return ifPossible(() => {
    updateSessionState(project.memory, reader, change);
    return text || undefined;
  });
}

/** The turn of a session that says most on the subject, and the last of equals. A curated session has facts instead. */
function conclusionOf(store: Store, { id, date }: Match, terms: readonly string[]): Item | undefined {
  const key = new RegExp(` session=${encodeValue(id).replace(/\W/g, '\\$&')} `, 'g');
  const lines = store.dayIfReadable(date)?.matching(key, undefined, 200) ?? [];
  if (lines.some(({ by }) => by === 'model')) return undefined;
  // A turn's entry may repeat the words of a fact or line that has since ended.
  const spoiled = lines.flatMap((line) => (line.isFact || line.replacedBy ? turnOf(line.id) : []));
  const countTerms = termCounter(terms);
  const turns = lines.flatMap((entry) => {
    const turn = turnOf(entry.id);
    if (entry.section !== 'done' || spoiled.includes(turn)) return [];
    const parts = lines.filter((line) => turnOf(line.id) === turn);
    const counts = countTerms(parts.map(wordsOf).join('\n'));
    return { parts, shared: terms.filter((term) => counts.has(term)).length };
  });
  const best = turns.sort((a, b) => a.shared - b.shared).at(-1);
  const [entry, ...filed] = best?.shared ? store.shown(best.parts) : [];
  if (!entry) return undefined;
  const body = [
    entry.body ?? [],
    ...filed.filter(({ by, section }) => by !== 'tool' && section !== 'pending').map(wordsOf),
  ]
    .flat()
    .join('\n');
  return { ...entry, body: alreadyRedacted(shorten(body, PASSAGE_LIMIT)) };
}

function viewpointOf({ project }: Hook, { today }: Store): Viewpoint {
  // Asking git whether a branch was merged would take longer than all the rest.
  const branchNote = (branch: string): string | undefined =>
    TRUNKS.includes(branch) || branch === readHead(project.checkout).branch ? undefined : `branch ${branch}`;
  return { today, author: project.marker?.author, branchNote };
}

function askForIndex({ project: { memory }, jobs }: Hook): void {
  ifPossible(() => {
    if (Math.abs(Date.now() - (memory.stat(REFRESH.file)?.mtimeMs ?? 0)) < REFRESH.everyMs) return;
    memory.write(REFRESH.file, '');
    jobs.push('index');
  });
}
