// The steps that the scripts in hooks/ are made of.

import { type Captured, type CaptureOptions, capture } from '../../core/capture/capture.ts';
import { catchUp, watchTranscript } from '../../core/capture/catch-up.ts';
import type { Hook } from '../../core/capture/hook.ts';
import { isCurationDue } from '../../core/curator/due.ts';
import { readCursor } from '../../core/store/cursors.ts';
import { reportProblem, resolveProblem } from '../../core/store/health.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { Problem } from '../../core/text/problem.ts';

const noTranscript = (): Problem =>
  new Problem(
    'A session was not recorded, because its host kept no transcript of it.',
    'If that was not meant, turn the saving of sessions on in the host.',
  );

const noTurn = (path: string): Problem =>
  new Problem(
    `A session was not recorded, because no turn could be read in ${path}.`,
    'The host may have changed its format: upgrade Carryover, then run `carryover import`.',
  );

/** A turn has just ended, so a transcript that is missing, or has never shown one, means that nothing is recorded. */
function reportIfUnread({ project, transcript, event }: Hook, captured?: Captured): void {
  if (transcript?.isOff || captured?.hasBacklog) return;
  const path = captured?.reader && transcript?.path;
  if (path && readCursor(project.memory, path)?.lastTurns?.length) return;
  // Scripts often ask for no transcript, which says nothing about a person's sessions.
  reportProblem(project, event.isScripted ? 'input' : 'transcript', path ? noTurn(path) : noTranscript());
}

export function captureTurns(hook: Hook, options: Partial<CaptureOptions> = {}): Captured | undefined {
  const { project, settings, transcript, event } = hook;
  if (!transcript) {
    if (event.lastReply) reportIfUnread(hook);
    return undefined;
  }
  try {
    const all = { mode: 'hook', isBlocking: true, lastReply: event.lastReply, ...options } as const;
    const captured = capture(project, settings, transcript, all);
    if (captured.reader?.isAtEnd) resolveProblem(project, 'transcript');
    else if (!options.hasEnded && !options.isInProgress) reportIfUnread(hook, captured);
    if (captured.hasBacklog) hook.jobs.push('catch-up');
    return captured;
  } catch (error) {
    reportProblem(project, 'capture', error);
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
export function curateIfDue({ project, settings, jobs }: Hook, waiting: 'batch' | 'any'): void {
  if (isCurationDue(project, settings, waiting)) jobs.push('curate');
}

export function syncIfWanted({ settings, jobs }: Hook): void {
  if (settings['sync.auto']) jobs.push('sync');
}

export function tidyUp({ jobs }: Hook): void {
  jobs.push('upkeep', 'index');
}
