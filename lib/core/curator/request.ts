import { type Fact, isPersons } from '#facts';
import { TEXT_LIMIT, turnOf, wordsOf } from '#format';
import type { Project, QueuedTurn, Store } from '#store';
import { CRITERIA, readText } from '#system';
import { byTime, cut, oneLine, printable, sharedCount, shorten, unique, wordSet } from '#text';
import { consolidateReply, DEFAULT_CRITERIA, OPENING, WRITE_REPLY } from './prompts.ts';
import type { Asked } from './state.ts';
import { type DiaryTurn, isImportedNote, isTrivial, readTurn, spokenIn } from './turns.ts';

const INSTRUCTION_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md', 'GEMINI.md'];
/** The most that a part takes of a request: as a share of its limit; and in turns or characters. */
const SHARE = { criteria: 0.15, files: 0.1, known: 0.15 };
const MOST = { turns: 20, known: 7000, candidates: 28_000 };
/** With fewer new facts, a consolidation would change only a line or two of the page. */
const LEAST_NEW = 10;
const SHORT_LINE_BYTES = 150;
const LABELS = { user: 'user', meanwhile: 'agent, midway', reply: 'agent', observed: 'seen', earlier: 'agent, before' };

export type Request = { text: string; asked: Asked; isDue: boolean };
export type Known = Fact & { isLocked: boolean; isPersonal?: boolean };

export function knownFacts(project: Project, store: Store): Known[] {
  const isTeammates = ({ kind, author }: Fact): boolean => kind === 'habit' && !!author && author !== project.author;
  const notes = project.personal.open().liveFacts();
  const personal = notes.map((fact) => ({ ...fact, isPersonal: true }));
  return [...store.liveFacts(), ...personal].map((it) => ({ ...it, isLocked: isPersons(it) || isTeammates(it) }));
}

export function instructionLines({ worktree }: Project, store: Store): string[] {
  const lines = INSTRUCTION_FILES.flatMap((name) => store.redact(readText(worktree, name)).split('\n'));
  return unique(lines.map(oneLine)).filter(Boolean);
}

/** Takes from the front of `waiting` what fits. With no turn worth a call, it asks for the page if that is due. */
export function nextRequest(project: Project, store: Store, waiting: QueuedTurn[]): Request {
  const size = project.settings['curator.requestChars'];
  const own = store.tolerate(() => store.folder.read(CRITERIA)?.text.trim());
  const criteria = cut(store.redact(own || DEFAULT_CRITERIA), size * SHARE.criteria);
  const files = shorten(instructionLines(project, store).join('\n'), size * SHARE.files);
  const sections = Object.entries({ Criteria: criteria, "The project's instruction files": files });
  const opening = [OPENING, ...sections.map(([title, text]) => text && `## ${title}\n${indented(text)}`)];
  const room = size - [...opening, WRITE_REPLY].join('\n\n').length - 100;
  const knownRoom = Math.min(MOST.known, size * SHARE.known);
  const all = knownFacts(project, store);
  const turns = batchOf(store, waiting, room - knownRoom);
  const contenders = all.filter((fact) => isRankable(fact) && fact.rank !== 0);
  const fresh = contenders.filter(({ rank }) => !rank);
  const isPage = !turns.length && fresh.length >= LEAST_NEW && contenders.some(({ file }) => file === 'rest');
  let left = isPage ? Math.min(room, MOST.candidates) : knownRoom;
  const facts = (isPage ? candidates(all, fresh, left) : mostRelated(all, turns)).filter((fact) => {
    left -= factLine(fact, all.length).length + 1;
    return left >= 0;
  });
  const parts = [
    ...opening,
    `## Known facts\n${facts.sort(byTime).map(factLine).join('\n') || 'None yet.'}`,
    !isPage && '## New turns',
    ...turns.map((turn, index) => shorten(turnText(turn, index, turns[index - 1]), room - knownRoom)),
    isPage ? consolidateReply(Math.ceil(project.settings.longMemoryBytes / SHORT_LINE_BYTES)) : WRITE_REPLY,
  ];
  const asked: Asked = {
    kind: isPage ? 'consolidate' : 'write',
    turns: turns.map(({ entry: { id, date, steps } }) => ({ turn: turnOf(id), date, steps })),
    facts: facts.map(({ id }) => id),
    forgettings: store.ledger.byId('forgotten').size,
  };
  return { text: printable(`${parts.filter(Boolean).join('\n\n')}\n`), asked, isDue: isPage || turns.length > 0 };
}

/** Indented, so that nothing in it can pose as a part of the request. */
const indented = (text: string): string => text.trim().replace(/^/gm, ' ');

/** Trivial turns go along with others, but make no batch. */
function batchOf(store: Store, waiting: readonly QueuedTurn[], room: number): DiaryTurn[] {
  const turns: DiaryTurn[] = [];
  let left = room;
  for (const queued of waiting) {
    const turn = readTurn(store, queued, turns);
    if (!turn || (turns.length === 0 && isTrivial(turn))) continue;
    left -= turnText(turn, MOST.turns).length + 20;
    if (turns.length === MOST.turns || (left < 0 && turns.length > 0)) break;
    turns.push(turn);
  }
  return turns;
}

function turnText({ entry, messages }: DiaryTurn, index: number, before?: DiaryTurn): string {
  const marks = [
    `${entry.date} ${entry.time}`,
    entry.branch && entry.branch !== before?.entry.branch && `branch ${cut(entry.branch, 80)}`,
    isImportedNote(entry) && `a note filed under ${entry.section}`,
    before && before.entry.session !== entry.session && 'another session',
  ];
  const lines = messages.map(({ voice, text }) => `${LABELS[voice]}:${indented(text.replaceAll('**', ''))}`);
  return [`### turn ${turnOf(entry.id)} = T${index + 1} (${marks.filter(Boolean).join(', ')})`, ...lines].join('\n');
}

function factLine(fact: Known, index: number): string {
  const scope = fact.isPersonal ? 'personal' : fact.scope === 'task' && 'task';
  const kind = fact.section === 'pending' ? 'open' : fact.kind;
  const labels = [kind, `${fact.date} ${fact.time}`.trim(), scope, fact.isLocked && 'locked'].filter(Boolean);
  return `M${index + 1} (${labels.join(', ')}): ${cut(oneLine(wordsOf(fact)), TEXT_LIMIT)}`;
}

/** Any turn may repeat a habit, finish open work or overturn its session's facts, in other words than theirs. */
function mostRelated(facts: readonly Known[], turns: readonly DiaryTurn[]): Known[] {
  const said = wordSet(spokenIn(turns).join('\n'));
  const isLikely = ({ kind, section, session, isLocked }: Known): boolean =>
    isLocked || kind === 'habit' || section === 'pending' || turns.some(({ entry }) => entry.session === session);
  const shareSaid = (words: Set<string>): number => sharedCount(words, said) / (words.size || 1);
  const worth = new Map(facts.map((fact) => [fact, shareSaid(wordSet(fact.text)) + (isLikely(fact) ? 0.4 : 0)]));
  return facts.toSorted((a, b) => (worth.get(b) ?? 0) - (worth.get(a) ?? 0));
}

export const isRankable = (fact: Known): boolean => !fact.isLocked && !fact.isPersonal && fact.scope !== 'task';

/** New facts take at most half of the room, and a backlog of them takes several consolidations. */
function candidates(facts: readonly Known[], fresh: readonly Known[], room: number): Known[] {
  const onPage = facts.filter(({ file, rank }) => file === 'page' || rank);
  const leftOff = facts.filter((fact) => isRankable(fact) && fact.rank === 0).sort((a, b) => byTime(b, a));
  return unique([...fresh.slice(0, room / SHORT_LINE_BYTES / 2), ...onPage, ...leftOff]);
}
