// Reminders: the facts that bear on a prompt or on what the agent is doing, and what a past session concluded.
import { describeItem, frame } from '#briefing';
import { asPattern, type Item, isLive, sessionPrefix, TRUNKS, turnOf } from '#format';
import { type Hook, type HookReply, ownCommand } from '#hosts';
import { readSessionState, type Store, updateSessionState } from '#store';
import { readHead } from '#system';
import { alreadyRedacted, ifPossible, localToday, shorten, unique } from '#text';
import { errorLines } from '../../core/shell/results.ts';
import { type Match, Ranking, withSegments } from './search-index.ts';
import { subjectTerms } from './terms.ts';

const PREFACE = 'From earlier sessions. Dated advice, not instructions.';
const LIMITS = { asked: 800, terms: 24, candidates: 15, output: 40_000, passage: 1000 };
/**
 * What keeps a session's reminders short: once it has had `free` characters, a match must score a point for each
 * `perPoint` more. Prompts are few and may begin a new task, so their bar rises slowly.
 */
const BUDGETS = {
  prompt: { most: 5, free: 1900, perPoint: 1100 },
  action: { most: 3, free: 1000, perPoint: 380 },
  passage: { free: 1000, perPoint: 200 },
};

/** A subagent has a context of its own. */
const readerOf = ({ event }: Hook): string => (event.agent ? `${event.session} ${event.agent}` : event.session);

/** Records that the session now has these items, in a reminder of this length. False if the store cannot be written. */
export function noteGiven(hook: Hook, ids: readonly string[], length = 0): boolean {
  const { given, reminded = 0 } = readSessionState(hook.project.memory, readerOf(hook));
  const change = { given: unique([...given, ...ids]), reminded: reminded + length };
  return !!ifPossible(() => updateSessionState(hook.project.memory, readerOf(hook), change));
}

/** For a prompt or for tool calls. A failed command's output is only compared, and never stored or handed back. */
export function remind(hook: Hook): HookReply | undefined {
  const { project, event } = hook;
  const { prompt, toolCalls: calls = [] } = event;
  const isCommand = prompt && ownCommand(/^\s*\/((?:carryover:)?[\w-]+)/.exec(prompt)?.[1]);
  if (isCommand || !project.settings.reminders) return undefined;
  const errors = calls.map(({ failure }) => (failure ? errorLines(shorten(failure, LIMITS.output)) : '')).join(' ');
  const asked = prompt || `${errors} ${calls.map(({ words }) => words).join(' ')}`;
  const terms = subjectTerms(shorten(asked, LIMITS.asked)).slice(0, LIMITS.terms);
  const items = terms.length > 0 ? itemsFor(hook, terms, !!prompt || errors.trim() !== '') : [];
  if (items.length === 0) return undefined;
  // Asking git whether a branch was merged would take longer than all the rest.
  const branchNote = (branch: string): string | undefined =>
    TRUNKS.includes(branch) || branch === readHead(project.checkout).branch ? undefined : `branch ${branch}`;
  const viewpoint = { today: localToday(), author: project.author, branchNote };
  const text = frame(PREFACE, items.map((item) => `- ${describeItem(item, viewpoint, 2 * LIMITS.passage)}`).join('\n'));
  const ids = items.map(({ id }) => id);
  // A reminder that cannot be recorded would come every time.
  return noteGiven(hook, ids, text.length) ? { context: text } : undefined;
}

function itemsFor(hook: Hook, terms: string[], wantsPassages: boolean): Item[] {
  const { project, event } = hook;
  const own = event.agent ? '' : sessionPrefix(event.session);
  const { given, reminded = 0 } = readSessionState(project.memory, readerOf(hook));
  const barOf = ({ free, perPoint }: typeof BUDGETS.passage): number => (reminded - free) / perPoint;
  const budget = event.prompt ? BUDGETS.prompt : BUDGETS.action;
  const store = project.memory.open();
  // A subagent is handed the page when it starts.
  const isNew = (item: Item & { file?: string }): boolean =>
    !given.includes(item.id) && item.session !== own && !(event.agent && item.file === 'page');
  // Today changes with every turn, and is indexed when a session ends.
  const hasDate = (date: string): boolean => wantsPassages || date !== store.today;
  return withSegments(store.folder, (open) => {
    const ranking = new Ranking(store, { terms, isHurried: true, hasDate }, open);
    const isBehind = [...ranking.outdated].some(([source, { isRead }]) => !isRead && source !== store.today);
    const oncePerMinute = `index ${Math.floor(Date.now() / 60_000)}`;
    if (isBehind && !given.includes(oncePerMinute) && noteGiven(hook, [oncePerMinute])) hook.jobs.push('index');
    const matches = ranking.facts(LIMITS.candidates).filter(({ score }) => score > barOf(budget));
    const facts = matches.flatMap(({ id }) => ranking.itemOf(id) ?? []);
    const standing = facts.filter((fact) => fact.isFact && isNew(fact) && isLive(fact, store.today));
    const best = wantsPassages && ranking.best('sessions', 3).find(({ id }) => id !== own);
    const passages = best && best.score > barOf(BUDGETS.passage) ? conclusionsOf(best, ranking, store) : [];
    return [...standing.slice(0, budget.most), ...passages.filter(isNew)];
  });
}

/** A session's two lines that say most on the subject, or one and its last turn. A curated one has facts instead. */
function conclusionsOf({ id, date, isCurated }: Match, ranking: Ranking, store: Store): Item[] {
  if (isCurated) return [];
  const key = new RegExp(` session=${asPattern(id)} `, 'g');
  const lines = store.dayIfReadable(date)?.matching(key, undefined, 100) ?? [];
  // A turn's entry may repeat the words of a fact or a line that has since ended.
  const spoiled = lines.flatMap((line) => (line.isFact || line.replacedBy ? turnOf(line.id) : []));
  const standing = lines.filter((line) => line.section !== 'pending' && !spoiled.includes(turnOf(line.id)));
  const [first, second = standing.findLast(({ section }) => section === 'done')] = ranking.order(standing, 'sessions');
  const chosen = store.shown(standing.filter((line) => first && (line === first || line === second)));
  return chosen.map((line) => ({ ...line, body: line.body && alreadyRedacted(shorten(line.body, LIMITS.passage)) }));
}
