// `/remember` and `/memories`: what changes memory from inside a session, by the person or by the agent.
import { openWork, readPresent } from '../../core/briefing/present.ts';
import type { Hook } from '../../core/capture/hook.ts';
import { type Item, isLive } from '../../core/format/item.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { addNews } from '../../core/store/news.ts';
import { personalStore } from '../../core/store/project.ts';
import { readSessionState, updateSessionState } from '../../core/store/session-state.ts';
import { Store } from '../../core/store/store.ts';
import { cut, oneLine, printable } from '../../core/text/cut.ts';
import { problemLine, UsageProblem } from '../../core/text/problem.ts';
import { addNote, describeNoted, type Noted } from '../../features/notes/add.ts';
import { checkAgentsChange } from '../../features/notes/agent-limits.ts';
import { CLOSE, correct, DROP, PIN } from '../../features/notes/correct.ts';
import { locateItem } from '../../features/notes/find.ts';
import { type Note, typedNote } from '../../features/notes/flags.ts';
import { refreshDerived } from '../../features/report/views.ts';

const USAGE = '/memories done 2 5 · /memories wrong 7 [the right text] · /memories pin 3';
const LINE_LIMIT = 240;
/** The verb; then numbers from the list, or ids; then the right text. */
const CHANGE = /^(done|wrong|pin)\s+(\d+|\w+\.\w+)(?:((?:[\s,&]+(?:and\s+)?(?:\d+|\w{10}\.\w+))*)\.?|[:,]?\s+(.+))$/is;
const ACTIONS = {
  done: { how: CLOSE, label: 'Closed' },
  wrong: { how: DROP, label: 'Dropped' },
  pin: { how: PIN, label: 'Pinned' },
};

const isAgent = ({ event }: Hook): boolean => !!event.toolCalls?.length;
/** The agent has numbers of its own, so that its list does not change what the person's mean. */
const readerOf = (hook: Hook): string => hook.event.session + (isAgent(hook) ? ` agent ${hook.event.agent}` : '');

function tellPerson(hook: Hook, what: string): void {
  if (isAgent(hook)) addNews(hook.project.memory, printable(oneLine(`the agent ${what}`)));
}

function save(hook: Hook, note: Note): Noted {
  if (isAgent(hook)) checkAgentsChange(hook, note.replaces ? [note.replaces] : [], note);
  const by = isAgent(hook) ? 'agent' : 'user';
  const noted = addNote(hook.project, hook.settings, { ...note, by, session: hook.event.session });
  const instead = noted.replaced ? ` in place of “${cut(noted.replaced.text, 80)}”` : '';
  tellPerson(hook, `remembered “${cut(noted.item.text, LINE_LIMIT)}”${instead} (${noted.item.id})`);
  return noted;
}

export async function serveRemember(hook: Hook, typed: string): Promise<HookReply> {
  const note = typedNote(typed);
  const noted = save(hook, note);
  await refreshDerived(hook.project);
  const lines = [...describeNoted(noted, note, '/remember'), ...noted.warnings.map(problemLine)];
  const context = `Carryover saved the note word for word, as ${noted.item.id}.`;
  return { context, notice: `Carryover: ${lines.join('\n')}` };
}

export async function serveMemories(hook: Hook, typed: string): Promise<HookReply> {
  const lines = typed ? change(hook, typed) : list(hook);
  if (typed) await refreshDerived(hook.project);
  return { notice: printable(lines.join('\n')), skipsModel: true };
}

/** The page under its own headings, with the prose that a person wrote there. Open work is listed apart. */
function pageSections(store: Store): { heading: string; lines: (Item | string)[] }[] {
  const page = store.tolerate(() => store.facts.sheet('page'));
  const plain = (text: string): string => oneLine(store.redact(text.replace(/<!--[\s\S]*?-->|^#+ /g, '')));
  const isListed = (item: Item): boolean => isLive(item, store.today);
  return (page?.parts ?? []).map((part) => ({
    heading: plain(part.heading) || 'Long memory',
    lines: (page?.blocksIn(part) ?? []).flatMap(({ raw, item, start }): (Item | string)[] => {
      if (!item) return [plain(raw)].filter(Boolean);
      const fact = store.facts.toFact({ item, raw, start, part }, 'page');
      return fact.section === 'pending' && !fact.pin ? [] : store.shown([fact]).filter(isListed);
    }),
  }));
}

function list(hook: Hook): string[] {
  const present = readPresent(hook.project);
  const page = pageSections(present.store);
  const isOnPage = ({ id }: Item): boolean =>
    page.some(({ lines }) => lines.some((line) => typeof line !== 'string' && line.id === id));
  const sections = [
    ...page,
    { heading: 'For all your projects', lines: new Store(personalStore()).liveFacts() },
    { heading: 'Open work', lines: openWork(present).filter((item) => !isOnPage(item)) },
  ].filter(({ lines }) => lines.length > 0);
  const listed: string[] = [];
  const numbered = (line: Item | string): string => {
    if (typeof line === 'string') return `     ${cut(line, LINE_LIMIT)}`;
    const words = [line.date, cut(line.text, LINE_LIMIT), line.isFact && line.by === 'agent' && '(by the agent)'];
    return `${String(listed.push(line.id)).padStart(3)}  ${words.filter(Boolean).join(' ')}`;
  };
  const lines = sections.flatMap(({ heading, lines }) => [heading, ...lines.map(numbered), '']);
  updateSessionState(hook.project.memory, readerOf(hook), { listed });
  const last = sections.length > 0 ? USAGE : 'Long memory is empty, and no work is open.';
  return [...lines, ...present.store.warnings.map(problemLine), last];
}

/** A number means the line that was last shown beside it in this session, whatever has changed since. */
function change(hook: Hook, typed: string): string[] {
  const { project, settings } = hook;
  const [, verb = '', first, more = '', text] = CHANGE.exec(typed) ?? [];
  const action = ACTIONS[verb.toLowerCase() as keyof typeof ACTIONS];
  if (!action || (text && action.how !== DROP)) throw new UsageProblem('That was not understood.', `Type ${USAGE}`);
  const { listed = [] } = readSessionState(project.memory, readerOf(hook));
  const ids = (`${first}${more}`.match(/\w+\.\w+|\d+/g) ?? []).map((each) => {
    const id = each.includes('.') ? each : listed[Number(each) - 1];
    if (id) return id;
    throw new UsageProblem(`No line ${each} has been shown in this session.`, 'Type /memories to see the numbers.');
  });
  const isUntold = action.how === DROP && !isAgent(hook);
  const last = isUntold ? ['The agent in this session has not been told; /reload-memory gives it memory afresh.'] : [];
  if (text) {
    const [replaces = ''] = ids;
    const { isPersonal } = locateItem(project, replaces);
    const { item, replaced, warnings } = save(hook, { text, replaces, isPersonal });
    // A line that was written anew keeps its number.
    updateSessionState(project.memory, readerOf(hook), {
      listed: listed.map((id) => (id === replaces ? item.id : id)),
    });
    return [`No longer holds: ${replaced?.text}`, `Remembered: ${item.text}`, ...warnings.map(problemLine), ...last];
  }
  if (isAgent(hook)) checkAgentsChange(hook, ids, { pin: action.how === PIN });
  const items = correct(project, settings, ids, action.how);
  for (const item of items) tellPerson(hook, `${action.label.toLowerCase()} “${cut(item.text, LINE_LIMIT)}”`);
  return [...items.map((item) => `${action.label}: ${item.text}`), ...last];
}
