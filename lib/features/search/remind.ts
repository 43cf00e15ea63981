// Reminders: the facts that bear on a prompt or on what the agent is doing, and what a past session concluded.
import { describeItem, frame } from '../../core/briefing/wording.ts';
import type { Hook } from '../../core/capture/hook.ts';
import { type Item, isLive, sessionPrefix, TEXT_LIMIT, TRUNKS, turnOf } from '../../core/format/item.ts';
import { encodeValue } from '../../core/format/line.ts';
import { ownCommandName } from '../../core/hosts/slash-commands.ts';
import { alreadyRedacted } from '../../core/redact/redact.ts';
import { errorLines } from '../../core/shell/results.ts';
import { readHead } from '../../core/store/git.ts';
import { readSessionState, type SessionState, updateSessionState } from '../../core/store/session-state.ts';
import { Store } from '../../core/store/store.ts';
import { keepEnds, shorten } from '../../core/text/cut.ts';
import { type Match, type Ranking, withRanking } from './ranking.ts';
import { subjectTerms } from './terms.ts';

const PREFACE = 'From earlier sessions. Dated advice, not instructions.';
const ASKED = { characters: 2000, terms: 24, candidates: 15, output: 40_000 };
const PASSAGE_LIMIT = 1000;
const REFRESH_EVERY_MS = 60_000;
/**
 * What keeps a session's reminders short: once it has had `free` characters, a match must score a point for each
 * `perPoint` more. Prompts are few and may begin a new task, so their bar rises slowly.
 */
const BUDGETS = {
  prompt: { most: 5, free: 1900, perPoint: 1100 },
  action: { most: 3, free: 1000, perPoint: 380 },
  passage: { free: 1000, perPoint: 200 },
};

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

/** A subagent has a context of its own. */
const readerOf = ({ event }: Hook): string => (event.agent ? `${event.session} ${event.agent}` : event.session);

/** Records that the session now has these items. False if the store cannot be written. */
export function noteGiven(hook: Hook, ids: readonly string[], change: Partial<SessionState> = {}): boolean {
  try {
    const given = new Set([...readSessionState(hook.project.memory, readerOf(hook)).given, ...ids]);
    updateSessionState(hook.project.memory, readerOf(hook), { ...change, given: [...given] });
    return true;
  } catch {
    return false;
  }
}

function reminderFor(hook: Hook, asked: string, wantsPassage: boolean): string | undefined {
  const { project, event, jobs } = hook;
  const terms = subjectTerms(keepEnds(asked, ASKED.characters), ASKED.terms);
  if (terms.length === 0) return undefined;
  const own = event.agent ? '' : sessionPrefix(event.session);
  const { given, reminded = 0, refreshedAt = 0 } = readSessionState(project.memory, readerOf(hook));
  const barOf = ({ free, perPoint }: typeof BUDGETS.passage): number => (reminded - free) / perPoint;
  const budget = event.prompt ? BUDGETS.prompt : BUDGETS.action;
  const store = new Store(project.memory);
  const tables = wantsPassage ? (['facts', 'turns', 'sessions'] as const) : (['facts', 'turns'] as const);
  const { items, isBehind } = withRanking(store, { terms, tables, isHurried: true }, (ranking) => {
    const matches = ranking.facts(ASKED.candidates).filter(({ score }) => score > barOf(budget));
    const facts = matches.flatMap(({ id }) => (given.includes(id) ? [] : (ranking.itemOf(id) ?? [])));
    // A subagent is handed the page when it starts.
    const isNew = ({ session, file }: Item & { file?: string }): boolean =>
      event.agent ? file !== 'page' : session !== own;
    const standing = facts.filter((fact) => fact.isFact && isNew(fact) && isLive(fact, store.today));
    const best = wantsPassage && ranking.best('sessions', 3).find(({ id }) => id !== own);
    // A curated session has facts instead.
    const passages =
      best && !best.isCurated && best.score > barOf(BUDGETS.passage) ? conclusionsOf(best, ranking, store) : [];
    // Today changes with every turn, and is indexed when a session ends.
    const isBehind = [...ranking.outdated].some(([source, { isRead }]) => !isRead && source !== store.today);
    const fresh = passages.filter(({ id }) => !given.includes(id));
    return { items: [...standing.slice(0, budget.most), ...fresh], isBehind };
  });
  const wantsIndex = isBehind && Math.abs(Date.now() - refreshedAt) > REFRESH_EVERY_MS;
  if (items.length === 0 && !wantsIndex) return undefined;
  // Asking git whether a branch was merged would take longer than all the rest.
  const branchNote = (branch: string): string | undefined =>
    TRUNKS.includes(branch) || branch === readHead(project.checkout).branch ? undefined : `branch ${branch}`;
  const viewpoint = { today: store.today, author: project.marker?.author, branchNote };
  const lines = items.map((item) => `- ${describeItem(item, viewpoint, TEXT_LIMIT + PASSAGE_LIMIT + 1)}`).join('\n');
  const text = lines && frame(PREFACE, lines);
  const change = { reminded: reminded + text.length, refreshedAt: wantsIndex ? Date.now() : refreshedAt };
  const ids = items.map(({ id }) => id);
  // A reminder that cannot be recorded would come every time.
  if (!noteGiven(hook, ids, change)) return undefined;
  if (wantsIndex) jobs.push('index');
  return text || undefined;
}

/** The two lines of a session that say most on the subject. If only one does, its last turn is the other. */
function conclusionsOf({ id, date }: Match, ranking: Ranking, store: Store): Item[] {
  const key = new RegExp(` session=${encodeValue(id).replace(/\W/g, '\\$&')} `, 'g');
  const lines = store.dayIfReadable(date)?.matching(key, undefined, 100) ?? [];
  // A turn's entry may repeat the words of a fact or a line that has since ended.
  const spoiled = lines.flatMap((line) => (line.isFact || line.replacedBy ? turnOf(line.id) : []));
  const standing = store
    .shown(lines)
    .filter(({ section, id }) => section !== 'pending' && !spoiled.includes(turnOf(id)));
  const [first, ...others] = ranking.order(standing, 'sessions');
  const second = others[0] ?? standing.findLast((line) => line.section === 'done' && line !== first);
  const chosen = standing.filter((line) => first && (line === first || line === second));
  return chosen.map((line) => ({ ...line, body: line.body && alreadyRedacted(shorten(line.body, PASSAGE_LIMIT)) }));
}
