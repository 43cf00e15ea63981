// The steps that the scripts in hooks/ are made of.
import { type Captured, catchUp, type Hook, type Transcript, watchTranscript } from '../../core/capture/capture.ts';
import { isWorkerWanted } from '../../core/curator/state.ts';
import type { TranscriptReader } from '../../core/hosts/transcript.ts';
import { readCursor, readSessionState, updateSessionState } from '../../core/store/cursors.ts';
import { reportProblem, resolveProblem, takeNews } from '../../core/store/health.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { Problem } from '../../core/text/index.ts';

/** For a host that does not report its window. A smaller guess would nudge a session that is far from full. */
const LARGEST_WINDOW = 1_000_000;

/** A session that was started with CARRYOVER=0 is neither recorded nor handed anything unasked. */
export const isOff = (): boolean => process.env.CARRYOVER === '0';

/** A turn has just ended, so a transcript that is missing, or has never shown one, means that nothing is recorded. */
export function reportIfUnread({ project, transcript, event }: Hook, { reader, hasBacklog }: Captured): void {
  const path = reader && transcript?.path;
  if (reader?.isAtEnd || hasBacklog || isOff() || (!transcript && !event.lastReply)) return;
  if (path && readCursor(project.memory, path)?.lastTurns?.length) return;
  const [cause, fix] = path
    ? [`no turn could be read in ${path}`, 'Its format may be new: upgrade Carryover, then run `carryover import`.']
    : ['its host kept no transcript of it', 'If that was not meant, turn the saving of sessions on in the host.'];
  const problem = new Problem(`A session was not recorded, because ${cause}.`, fix);
  // Scripts often ask for no transcript, which says nothing about a person's sessions.
  reportProblem(project, event.isScripted ? 'input' : 'transcript', problem);
}

/** Runs `save` on the session's transcript. What it fails to save, or leaves, is caught up later. */
export function withTranscript(hook: Hook, save: (transcript: Transcript) => Captured): Captured | undefined {
  try {
    const captured = hook.transcript ? save(hook.transcript) : { turns: 0, items: 0, hasBacklog: false };
    if (captured.reader?.isAtEnd) resolveProblem(hook.project, 'transcript');
    if (captured.hasBacklog) hook.jobs.push('catch-up');
    return captured;
  } catch (error) {
    reportProblem(hook.project, 'capture', error);
    watchForTurns(hook);
    return undefined;
  }
}

export function watchForTurns({ project, transcript }: Hook): void {
  try {
    if (transcript) watchTranscript(project, transcript);
  } catch (error) {
    reportProblem(project, 'capture', error);
  }
}

export function catchUpMissedTurns({ project, settings, transcript, event, jobs }: Hook): void {
  const running = event.start === 'compacted' ? transcript?.path : undefined;
  if (catchUp(project, settings, { isBlocking: true, running })) jobs.push('catch-up');
  if (project.memory.stat(LOCAL.forgetting)) jobs.push('upkeep');
}

/** `batch`: only once enough turns have gathered. `any`: as soon as one is waiting. */
export function curateIfDue(hook: Hook, waiting: 'batch' | 'any'): void {
  if (isWorkerWanted(hook, waiting)) hook.jobs.push('curate');
}

/** Tells the user, once between compactions, that the context is filling up. */
function handoffNudge({ project, settings, event }: Hook, { usage, hasCompacted }: TranscriptReader): string {
  const percent = ((usage?.tokens ?? 0) * 100) / (event.contextWindow ?? usage?.window ?? LARGEST_WINDOW);
  const isFilling = settings.handoffNudgePercent > 0 && percent >= settings.handoffNudgePercent;
  if (!hasCompacted && (!isFilling || readSessionState(project.memory, event.session).wasNudged)) return '';
  updateSessionState(project.memory, event.session, { wasNudged: isFilling });
  const shown = Math.min(100, Math.round(percent));
  return isFilling ? `Carryover: the context is ${shown}% full. Now is a good time for /handoff.` : '';
}

/** What the agent or the curator has changed in memory, and whether it is time for a handoff. */
export function noticeAfterTurn(hook: Hook, captured: Captured | undefined): string {
  const news = hook.event.isScripted ? [] : takeNews(hook.project.memory);
  return [...news, captured?.reader && handoffNudge(hook, captured.reader)].filter(Boolean).join('\n');
}
