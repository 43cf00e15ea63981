// Reads what a briefing is made of. The cost does not grow with history.

import { checkedOnDisk, driftSince } from '../../core/briefing/drift.ts';
import { GitAnswers } from '../../core/briefing/git-answers.ts';
import type { Work } from '../../core/diary/work.ts';
import type { Host } from '../../core/hosts/host.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { type Head, readHead } from '../../core/store/git.ts';
import { LONG_MEMORY } from '../../core/store/layout.ts';
import { programOf } from '../../core/store/program.ts';
import { memoryPath, type Project, personalStore, personId } from '../../core/store/project.ts';
import { nearestWork } from '../../core/store/work-state.ts';
import { count, cut } from '../../core/text/cut.ts';
import type { Problem } from '../../core/text/problem.ts';
import { addDays, byTime, localToday } from '../../core/text/time.ts';
import { type Item, isLive } from '../memory/item.ts';
import type { Resolved } from '../memory/resolve.ts';
import { Memory } from '../store/memory.ts';
import { branchNotes, endOvertakenWork } from './branches.ts';
import { type Briefing, buildBriefing } from './briefing.ts';
import type { ActiveHandoff } from './handoffs.ts';
import { buildLongPart, type LongInput } from './long-part.ts';
import { hasLostFiles } from './lost-files.ts';
import { continuedSession, isSameCommit } from './stopped.ts';
import { BRIEFING_LIMIT } from './wording.ts';

const EARLIER_DAYS = 5;
/** Only the end of a very long day can be shown, so only that is ranked. */
const RECENT_ITEMS = 400;

/** `work`: another hook gives long memory. `merged`: the best of both must fit in one part. */
export type Parts = 'both' | 'work' | 'merged';

export interface Audience {
  parts?: Parts;
  host?: Host;
  given?: readonly string[];
  session?: string;
  isCompacted?: boolean;
  /** Nobody is waiting, so git may be asked even though HEAD has not moved. */
  mayAskGit?: boolean;
}

export async function gatherBriefing(
  project: Project,
  readHandoffs: (warnings: Problem[]) => Promise<ActiveHandoff[]>,
  audience: Audience = {},
): Promise<Briefing & { warnings: Problem[]; isPaused?: boolean }> {
  const { parts = 'both', given = [], isCompacted } = audience;
  const store = new Memory(project.memory);
  const { now, head, work: stored, git, longInput } = readPresent(project, store, recentDates(store), audience);
  const work = stored && checkedOnDisk(stored, project);
  const { logged } = now;
  const recent =
    logged.length > RECENT_ITEMS
      ? logged.sort((a, b) => +!a.scripted - +!b.scripted || byTime(a, b)).slice(-RECENT_ITEMS)
      : logged;
  const longPart = parts === 'merged' ? undefined : buildLongPart(longInput);
  const input = {
    ...longInput,
    commit: head.commit,
    work,
    drift: work ? driftSince(work, head, project, git, recent) : [],
    handoffs: await readHandoffs(store.warnings),
    stands: now.stands,
    isOutdated: now.isOutdated,
    recent,
    session: longInput.viewpoint.session,
    isCompacted,
    given,
    beside: longPart?.lines ?? [],
    program: programOf(project),
    folder: memoryPath(project),
  };
  const draft = buildBriefing(input);
  // Only what is shown is checked for secrets that a person typed. It nearly never holds one.
  const isClean = recent.every((item) => !draft.given.includes(item.id) || store.checked(item) === item);
  const briefing = isClean ? draft : buildBriefing({ ...input, recent: recent.map(store.checked) });
  return {
    ...briefing,
    text: [briefing.text, parts === 'both' && longPart?.text].filter(Boolean).join('\n'),
    notice: [briefing.notice, overflowNotice(longInput.long, [...given, ...briefing.given], parts)]
      .filter(Boolean)
      .join('\n'),
    warnings: store.warnings,
    isPaused: store.ledger.wasPaused(personId(project), Infinity),
  };
}

/** The first part alone. It reads no daily file that is unchanged. */
export const gatherLongPart = (project: Project, host: Host, session?: string, isCompacted?: boolean): string =>
  buildLongPart(readPresent(project, new Memory(project.memory), [], { host, session, isCompacted }).longInput).text;

interface Present {
  now: Resolved;
  head: Head;
  work?: Work;
  git: GitAnswers;
  longInput: LongInput;
}

/** What both parts start from, so that they agree on what long memory holds. */
function readPresent(project: Project, store: Memory, dates: string[], audience: Audience): Present {
  const { host = DEFAULT_HOST, session, isCompacted, mayAskGit = false } = audience;
  const head = readHead(project.checkout);
  const work = nearestWork(project.memory, head.branch, project.worktree);
  const git = new GitAnswers(project, mayAskGit || !isSameCommit(work?.commit, head.commit));
  const now = store.resolveUnchecked(dates);
  endOvertakenWork(now, project, head, git);
  const viewpoint = {
    today: now.today,
    author: project.marker?.author,
    session: continuedSession(work, session, isCompacted),
    branchNote: branchNotes(project, head, git),
    hasLostFiles: (item: Item) => hasLostFiles(project, item),
  };
  const long = now.long.filter(now.stands).map(store.checked);
  const longInput = {
    viewpoint,
    long,
    prose: proseOf(store),
    personal: personalNotes(now.today),
    measure: host.measure,
  };
  return { now, head, work, git, longInput };
}

function overflowNotice(long: readonly Item[], given: readonly string[], parts: Parts): string {
  const missing = long.filter(({ id }) => !given.includes(id)).length;
  if (missing === 0 || parts === 'merged') return '';
  return `Carryover: ${count(missing, 'line')} of long memory did not fit in the briefing, and only search finds them. Lower \`carryover config longMemoryBytes\`, or shorten your own lines.`;
}

/** Today, and earlier days until there is more than can be shown. A teammate to the east may be in tomorrow. */
function recentDates(store: Memory): string[] {
  const today = localToday();
  const dates = [today, addDays(today, 1)];
  const lengthOn = (some: string[]): number =>
    [...store.readDays(some).values()]
      .flat()
      .reduce((sum, { text, scripted }) => sum + (scripted ? 1 : text.length), 0);
  let length = lengthOn(dates);
  for (const date of store.datesBefore(today)) {
    const added = lengthOn([date]);
    if (added > 0) dates.unshift(date);
    length += added;
    if (dates.length === EARLIER_DAYS + 2 || (added > 0 && length > BRIEFING_LIMIT)) break;
  }
  return dates;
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
