// Reads what a briefing is made of. The cost does not grow with history.
import { BRIEFING_LIMIT, type Briefing, buildBriefing } from '../briefing/briefing.ts';
import { isSameCommit } from '../briefing/stopped.ts';
import { activeHandoffs } from '../handoff/active.ts';
import type { Host } from '../hosts/host.ts';
import { DEFAULT_HOST } from '../hosts/index.ts';
import { type Item, isLive, isReworded, sessionPrefix } from '../memory/item.ts';
import { deletedIds, rewords } from '../memory/long-memory.ts';
import type { Work } from '../memory/work.ts';
import { type Head, readHead } from '../store/checkout.ts';
import { dayFile, LONG_MEMORY } from '../store/layout.ts';
import { Memory } from '../store/memory.ts';
import { personalStore } from '../store/personal.ts';
import { programOf } from '../store/program.ts';
import { memoryPath, type Project, personId } from '../store/project.ts';
import { nearestWork } from '../store/work-state.ts';
import { cut } from '../text/cut.ts';
import type { Problem } from '../text/problem.ts';
import { addDays, localToday } from '../text/time.ts';
import { branchNotes } from './branches.ts';
import { driftSince } from './drift.ts';
import { GitAnswers } from './git-answers.ts';

const EARLIER_DAYS = 5;
/** Only the end of a very long day can be shown, so only that is ranked. */
const RECENT_ITEMS = 400;

export interface Audience {
  host?: Host;
  transcript?: string;
  given?: readonly string[];
  compactedSession?: string;
  /** Nobody is waiting, so git may be asked even though HEAD has not moved. */
  isAtLeisure?: boolean;
}

export async function gatherBriefing(
  project: Project,
  { host = DEFAULT_HOST, transcript, given = [], compactedSession, isAtLeisure = false }: Audience = {},
): Promise<Briefing & { warnings: Problem[]; isPaused?: boolean }> {
  const store = new Memory(project.memory);
  store.foldsLongDays = true;
  const today = localToday();
  const head = readHead(project.checkout);
  const work = lastWork(project, head, compactedSession);
  const git = new GitAnswers(project, isAtLeisure || !isSameCommit(work?.commit, head.commit));
  const { recent, long } = withHandEdits(store, recentItems(store, today), store.longItems());
  const material = {
    viewpoint: { today, author: project.marker?.author, branchNote: branchNotes(project, head, git) },
    commit: head.commit,
    work,
    drift: work ? driftSince(work, head, project, git, recent) : [],
    handoffs: await activeHandoffs(project, { host, transcript, warnings: store.warnings }),
    long,
    prose: proseOf(store),
    personal: personalNotes(today),
    recent,
    compactedSession: compactedSession && sessionPrefix(compactedSession),
    given,
    program: programOf(project),
    folder: memoryPath(project),
    measure: host.measure,
  };
  const draft = buildBriefing(material);
  // Only what is shown is checked for secrets that a person typed. It nearly never holds one.
  const isClean = recent.every((item) => !draft.given.includes(item.id) || store.checked(item) === item);
  const briefing = isClean ? draft : buildBriefing({ ...material, recent: recent.map(store.checked) });
  return { ...briefing, warnings: store.warnings, isPaused: store.ledger.wasPaused(personId(project), Infinity) };
}

/** A session that goes on after a compaction keeps its own task. */
function lastWork({ memory, worktree }: Project, head: Head, session: string | undefined): Work | undefined {
  const latest = nearestWork(memory, head.branch, worktree);
  const own = session && latest?.goals.find((goal) => sessionPrefix(goal.session) === sessionPrefix(session));
  return latest && own ? { ...latest, goals: [own] } : latest;
}

/** Today, and earlier days until there is more than can be shown. A teammate to the east may be in tomorrow. */
function recentItems(store: Memory, today: string): Item[] {
  let items = [today, addDays(today, 1)].flatMap((date) => (store.hasDay(date) ? store.uncheckedOn(date) : []));
  let days = 0;
  for (const date of store.datesBefore(today)) {
    const found = store.uncheckedOn(date);
    items = [...found, ...items];
    if (found.length > 0) days++;
    if (days === EARLIER_DAYS || (days > 0 && items.reduce((sum, { text }) => sum + text.length, 0) > BRIEFING_LIMIT))
      break;
  }
  if (items.length <= RECENT_ITEMS) return items;
  return items.sort((a, b) => (a.date + a.time < b.date + b.time ? -1 : 1)).slice(-RECENT_ITEMS);
}

/** An edit to one file shows at once, before condensing has carried it to the other. */
function withHandEdits(store: Memory, recent: Item[], long: Item[]): { recent: Item[]; long: Item[] } {
  const deleted = new Set(store.tolerate(() => deletedIds(store.longMemory())));
  for (const id of store.ledger.idsOf('deleted')) deleted.add(id);
  const lines = new Map(long.map((line) => [line.id, line]));
  const reworded = new Map<string, Item['text']>();
  const logged = [...recent, ...editedDays(store, long, recent).flatMap((date) => store.uncheckedOn(date))];
  for (const item of logged) {
    const line = lines.get(item.id);
    if (!line || line.text === item.text) continue;
    reworded.set(item.id, rewords(line, item) ? line.text : store.checked(item).text);
  }
  const edit = (item: Item): Item =>
    reworded.has(item.id) ? { ...item, text: reworded.get(item.id) ?? item.text } : item;
  const dates = new Set(logged.map(({ date }) => date));
  const isInLog = (item: Item): boolean =>
    !item.hash ||
    item.kind === 'day' ||
    !dates.has(item.date) ||
    store.day(item.date).find(item.id) !== undefined ||
    isReworded(item);
  return { recent: recent.filter(({ id }) => !deleted.has(id)).map(edit), long: long.filter(isInLog).map(edit) };
}

/** The older days that long memory quotes, and that were saved after it. */
function editedDays(store: Memory, long: readonly Item[], recent: readonly Item[]): string[] {
  const savedAt = (name: string): number => store.tolerate(() => store.folder.stat(name)?.mtimeMs) ?? 0;
  const dates = new Set(long.flatMap(({ date, kind }) => (date && kind !== 'day' ? date : [])));
  for (const { date } of recent) dates.delete(date);
  const condensedAt = dates.size > 0 ? savedAt(LONG_MEMORY) : 0;
  return [...dates].filter((date) => savedAt(dayFile(date)) > condensedAt);
}

function proseOf(store: Memory): string[] {
  const blocks = store.tolerate(() => store.longMemory().blocks) ?? [];
  return blocks.flatMap(({ raw, item, isHeading, isConflictMarker }) => {
    const text = item || isHeading || isConflictMarker ? '' : raw.replace(/<!--[\s\S]*?(?:-->|$)/g, '').trim();
    return text && !text.startsWith('#') ? cut(store.redact(text), 1200) : [];
  });
}

function personalNotes(today: string): Item[] {
  const store = new Memory(personalStore());
  return store.tolerate(() => store.folder.stat(LONG_MEMORY))
    ? store.longItems().filter((item) => isLive(item, today))
    : [];
}
