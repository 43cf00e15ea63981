// Answers the commands that a person types to the agent, and the three that the agent may call by itself.

import { openWork, pageLines, readPresent } from '#briefing';
import { stepsOf, type Turn } from '#diary';
import { type Fact, isPersons } from '#facts';
import { type Item, sessionPrefix, titleOf } from '#format';
import { type Command, type Hook, type HookReply, TranscriptReader } from '#hosts';
import { readCursor, readSessionState, type Store, updateSessionState } from '#store';
import { sleep } from '#system';
import { asProblem, cut, ifPossible, joinSome, oneLine, Problem, printable, problemLine, UsageProblem } from '#text';
import { BRIEFING_LIMIT, describeItem, escapeForPrompt, linesWithin, TAG } from '../../core/briefing/wording.ts';
import { describe, forget } from '../../features/forget/forget.ts';
import { serveHandoff } from '../../features/handoff/instructions.ts';
import { addNote, describeNoted, type Note, type Noted, typedNote } from '../../features/notes/add.ts';
import { type Correction, correct, locateItem } from '../../features/notes/items.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { noteGiven } from '../../features/search/remind.ts';
import { briefOnTopic, recall } from '../../features/search/search.ts';
import { handBack, isOff } from './steps.ts';

const USAGE = '/memories done 2 5 · /memories wrong 7 [the right text] · /memories pin 3';
const LINE_LIMIT = 240;
/** A host may write a prompt to its transcript a moment after it has sent it. */
const TRANSCRIPT_LAG_MS = 400;
/** The verb; then numbers from the list, or ids; then the right text. */
const CHANGE = /^(done|wrong|pin)\s+(\d+|\w+\.\w+)(?:((?:[\s,&]+(?:and\s+)?(?:\d+|\w{10}\.\w+))*)\.?|[:,]?\s+(.+))$/is;
const ACTIONS: Record<string, Correction> = { done: 'closed', wrong: 'dropped', pin: 'pinned' };
const COMMANDS: Record<string, (hook: Hook, text: string) => HookReply> = {
  'reload-memory': serveReload,
  remember: serveRemember,
  memories: serveMemories,
  recall: serveRecall,
  forget: serveForget,
  handoff: serveHandoff,
};

function serveCommand(hook: Hook, { name, text }: Command): HookReply {
  try {
    const reply = COMMANDS[name]?.(hook, text.trim());
    return { ...reply, notice: printable(joinSome([reply?.notice, ...hook.project.warnings.map(problemLine)])) };
  } catch (error) {
    const notice = `Carryover: ${problemLine(asProblem(error))}`;
    return { context: `${notice} Tell the user this, and do nothing else.`, notice, skipsModel: name === 'memories' };
  }
}

/** A person types one command. The agent's of one batch share the hook's room, and it is told what a person is shown. */
export function serveCommands(hook: Hook, commands: readonly Command[]): HookReply | undefined {
  if (!isAgent(hook)) return commands[0] && serveCommand(hook, commands[0]);
  if (isOff()) return { context: 'Carryover is off in this session.' };
  const lines: { text: string }[] = [];
  for (const command of commands) {
    const { context = '', notice = '' } = serveCommand(hook, command);
    const answer = context.startsWith(`<${TAG}>`) ? context : escapeForPrompt(notice);
    lines.push(...answer.split('\n').map((text) => ({ text })));
  }
  const fitting = linesWithin(lines, BRIEFING_LIMIT, hook.host.measure).map(({ text }) => text);
  return { context: fitting.join('\n') + (fitting.length < lines.length ? '\nSome lines did not fit.' : '') };
}

function serveRecall(hook: Hook, query: string): HookReply {
  const { text, notice, given } = recall(hook.project, query, hook.host);
  noteGiven(hook, given);
  const nothing = 'Carryover found nothing in memory for that query.';
  return { context: text || nothing, notice: notice || nothing };
}

function serveReload(hook: Hook, topic: string): HookReply {
  const whole = !topic && handBack(hook, 'fresh');
  if (whole) return { ...whole, context: whole.context || 'Carryover has no memory to hand back yet.' };
  const { text, given } = briefOnTopic(hook.project, topic, hook.host);
  noteGiven(hook, given);
  return { context: text || 'Carryover has no memory on that topic.' };
}

const isAgent = ({ event }: Hook): boolean => !!event.toolCalls?.length;
/** The agent has numbers of its own, so that its list does not change what the person's mean. */
const readerOf = (hook: Hook): string => hook.event.session + (isAgent(hook) ? ` agent ${hook.event.agent}` : '');

function tellPerson(hook: Hook, what: string): void {
  if (isAgent(hook)) hook.project.health.addNews(printable(oneLine(`the agent ${what}`)));
}

function save(hook: Hook, note: Note): Noted {
  if (isAgent(hook)) checkAgentsChange(hook, note.replaces ? [note.replaces] : [], note);
  const by = isAgent(hook) ? 'agent' : 'user';
  const noted = addNote(hook.project, { ...note, by, session: sessionPrefix(hook.event.session) });
  const instead = noted.replaced ? ` in place of “${cut(noted.replaced.text, 80)}”` : '';
  tellPerson(hook, `remembered “${cut(noted.item.text, LINE_LIMIT)}”${instead} (${noted.item.id})`);
  return noted;
}

function serveRemember(hook: Hook, typed: string): HookReply {
  const note = typedNote(typed);
  const noted = save(hook, note);
  refreshDerived(hook.project);
  const context = `Carryover saved the note word for word, as ${noted.item.id}.`;
  return { context, notice: `Carryover: ${describeNoted(noted, note, '/remember').join('\n')}` };
}

function serveMemories(hook: Hook, typed: string): HookReply {
  const lines = typed ? change(hook, typed) : list(hook);
  if (typed) refreshDerived(hook.project);
  return { notice: lines.join('\n').replace(/^\n+/, ''), skipsModel: true };
}

function list(hook: Hook): string[] {
  const present = readPresent(hook.project);
  const { store } = present;
  const listed: string[] = [];
  const numbered = (item: Item): string => {
    const credit = item.isFact && item.by === 'agent' ? ' (by the agent)' : '';
    return `${String(listed.push(item.id)).padStart(3)}  ${describeItem(item, present, LINE_LIMIT).trim()}${credit}`;
  };
  const facts = new Map(store.liveFacts().map((fact) => [fact.id, fact]));
  const page = pageLines(store, present).map(({ key, text }) => {
    const fact = facts.get(key);
    return fact ? numbered(fact) : cut(text, LINE_LIMIT).replace(/^\n#+ |^/, (mark) => (mark ? '\n' : '     '));
  });
  const under = (heading: string, items: readonly Item[]): string[] =>
    items.length > 0 ? [`\n${heading}`, ...items.map(numbered)] : [];
  const personal = under('For all your projects', hook.project.personal.open().liveFacts());
  const open = openWork(present).filter(({ id }) => !listed.includes(id));
  const lines = [...page, ...personal, ...under('Open work', open)];
  updateSessionState(hook.project.memory, readerOf(hook), { listed });
  return [...lines, '', lines.length > 0 ? USAGE : 'Long memory is empty, and no work is open.'];
}

/** A number means the line that was last shown beside it in this session, whatever has changed since. */
function change(hook: Hook, typed: string): string[] {
  const { project } = hook;
  const [, verb = '', first, more = '', text] = CHANGE.exec(typed) ?? [];
  const action = ACTIONS[verb.toLowerCase()];
  if (!action || (text && action !== 'dropped')) throw new UsageProblem('That was not understood.', `Type ${USAGE}`);
  const { listed = [] } = readSessionState(project.memory, readerOf(hook));
  const ids = (`${first}${more}`.match(/\w+\.\w+|\d+/g) ?? []).map((each) => {
    const id = each.includes('.') ? each : listed[Number(each) - 1];
    if (id) return id;
    throw new UsageProblem(`No line ${each} has been shown in this session.`, 'Type /memories to see the numbers.');
  });
  const isUntold = action === 'dropped' && !isAgent(hook);
  const last = isUntold ? ['The agent in this session has not been told; /reload-memory gives it memory afresh.'] : [];
  if (text) {
    const [replaces = ''] = ids;
    const isPersonal = locateItem(project, replaces).memory === project.personal;
    const { item, replaced } = save(hook, { text, replaces, isPersonal });
    // A line that was written anew keeps its number.
    const renewed = listed.map((id) => (id === replaces ? item.id : id));
    updateSessionState(project.memory, readerOf(hook), { listed: renewed });
    return [`No longer holds: ${replaced?.text}`, `Remembered: ${item.text}`, ...last];
  }
  if (isAgent(hook)) checkAgentsChange(hook, ids, { pin: action === 'pinned' });
  const items = correct(project, ids, action);
  for (const item of items) tellPerson(hook, `${action} “${cut(item.text, LINE_LIMIT)}”`);
  return [...items.map((item) => `${titleOf(action)}: ${item.text}`), ...last];
}

const YES = /^--yes(?:\s+|$)|\s--yes$/;
const LOOKS_LIKE_ID = /^(?:[0-9a-f]{10}(?:\.\w+)?|handoff-\S+)$/;

function serveForget({ project }: Hook, typed: string): HookReply {
  const [, flag, rest = ''] = /^(?:--(text|session)(?:=|\s+|$))?(.*)$/s.exec(typed.replace(YES, '').trim()) ?? [];
  const value = rest.replace(/^["'“](.*)["'”]$/s, '$1');
  if (!value.trim()) throw new UsageProblem('There is nothing to look for.', 'Type /forget <id or text> [--yes].');
  const guessed = !flag && LOOKS_LIKE_ID.test(value) ? 'id' : 'text';
  const outcome = forget(project, { by: flag === 'session' ? flag : guessed, value }, YES.test(typed));
  const report = (quotes: boolean): string =>
    `Carryover: ${describe(project.root, outcome, { confirm: 'Repeat the command with --yes.', most: 25, quotes })}`;
  // The model is not shown the texts: what it says next could carry them back into memory.
  return { context: report(false), notice: report(true) };
}

/** The last turn, and whether it is still running. Reading it teaches the redactor the secrets that its tools saw. */
function lastTurn({ host, event: { transcript: path = '' } }: Hook, store: Store): { turn?: Turn; isRunning: boolean } {
  const { position, history = [] } = readCursor(store.folder, path) ?? {};
  const reader = new TranscriptReader({ host: host.name, path, tops: [] }, position);
  const turn = ifPossible(() => [...reader.turns(store.redact)].at(-1));
  const wasStopped = !!turn && history.at(-1)?.id === turn.id && !position?.isOpen;
  const wasWoken = turn?.steps.some(({ kind }, at) => kind === 'notice' && turn.steps[at - 1]?.kind === 'reply');
  return { turn, isRunning: !!turn && !wasStopped && !wasWoken };
}

/** Whatever the agent reads can talk it into a call. Throws unless it may make this change, which ends these items. */
function checkAgentsChange(hook: Hook, ids: readonly string[], { pin, isPersonal }: Partial<Note>): void {
  const { project, event } = hook;
  const store = project.memory.open();
  const refusal = (why: string): Problem => new Problem(`Nothing was changed: ${why}.`, 'Leave it to the user.');
  if (pin) throw refusal('only the user can pin');
  if (store.ledger.isPaused(project.personId)) throw refusal('the user has paused memory');
  if (!lastTurn(hook, store).isRunning) sleep(TRANSCRIPT_LAG_MS);
  const { turn, isRunning } = lastTurn(hook, store);
  const said = turn ? [turn.request, ...stepsOf(turn, 'remark').map(({ text }) => text)] : [];
  if (said.some((text) => text.includes('[private]'))) throw refusal('part of this turn is private');
  const isTyped = isRunning && turn?.request && !turn.isScripted && !event.isScripted && !event.agent;
  const needsPerson = isPersonal || ids.some((id) => isPersons(locateItem(project, id).item as Fact));
  if (needsPerson && !isTyped) throw refusal("the user's own lines change only in a turn that the user typed");
}
