// The steps that the scripts in hooks/ are made of.

import { type Captured, type CaptureOptions, capture } from '../../core/capture/capture.ts';
import { catchUp, watchTranscript } from '../../core/capture/catch-up.ts';
import type { Hook } from '../../core/capture/hook.ts';
import { isCurationDue } from '../../core/curator/due.ts';
import { reportProblem } from '../../core/store/health.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { Problem } from '../../core/text/problem.ts';

const noTranscript = (): Problem =>
  new Problem(
    'A session was not recorded, because its host kept no transcript of it.',
    'If that was not meant, turn the saving of sessions on in the host.',
  );

export function captureTurns(hook: Hook, options: Partial<CaptureOptions> = {}): Captured | undefined {
  const { project, settings, transcript, event } = hook;
  if (!transcript) {
    if (event.lastReply) reportProblem(project, 'input', noTranscript());
    return undefined;
  }
  try {
    const all = { mode: 'hook', isBlocking: true, lastReply: event.lastReply, ...options } as const;
    const captured = capture(project, settings, transcript, all);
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
