// Which session a briefing goes on from.
import { sessionPrefix, TRUNKS } from '../format/item.ts';
import type { Session } from '../store/sessions.ts';
import { daysBetween } from '../text/time.ts';
import type { Present } from './present.ts';
import { CURRENT_DAYS } from './state.ts';
import { isTeammates } from './wording.ts';

/** After `/clear`, the new session starts within this time of the old one's end. */
const CLEAR_MS = 30_000;
/** A session that changed nothing is more than an aside from this many turns, or this long a last entry. */
const REAL_WORK = { turns: 3, length: 1000 };

/** A session that was compacted goes on with its own work, and one that `/clear` began with its predecessor's. */
export function continuedSession({ work }: Present, session?: string, start?: string): string | undefined {
  if (session && (start === 'compacted' || start === 'resumed' || session === work?.session))
    return sessionPrefix(session);
  return session && work?.closed && Date.now() - work.closed.at < CLEAR_MS
    ? sessionPrefix(work.closed.session)
    : undefined;
}

const didRealWork = (session: Session): boolean =>
  (session.last.body?.length ?? 0) >= REAL_WORK.length ||
  session.count('[^>]* (?:files|commit)=') > 0 ||
  session.count() >= REAL_WORK.turns;

/** The latest of the sessions that come closest: a person's own, on this branch, in this folder, and with real work. */
export function leadSession(
  sessions: readonly Session[],
  { head, viewpoint }: Present,
  folder: string,
): Session | undefined {
  const isPersons = ({ last }: Session): boolean => !last.scripted && !isTeammates(last, viewpoint);
  const latest = (sessions.find(isPersons) ?? sessions[0])?.last.date ?? '';
  const wishes: ((session: Session) => boolean)[] = [
    ({ last }) => !last.scripted,
    isPersons,
    ({ last }) => daysBetween(last.date, latest) <= CURRENT_DAYS,
    ({ last: { branch } }) => !branch || !viewpoint.branchNote?.(branch),
    ({ last: { branch } }) => branch === head.branch || TRUNKS.includes(head.branch ?? ''),
    (session) => !folder || session.touches(folder),
    didRealWork,
  ];
  const narrow = (candidates: readonly Session[], wish: (session: Session) => boolean): readonly Session[] => {
    const met = candidates.filter(wish);
    return met.length > 0 ? met : candidates;
  };
  return sessions.find(({ id }) => id === viewpoint.session) ?? wishes.reduce(narrow, sessions)[0];
}
