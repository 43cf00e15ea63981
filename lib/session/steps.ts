// The steps that the scripts in hooks/ are made of.
import { isCurationDue } from '../curator/due.ts';
import { type Captured, type CaptureOptions, capture } from '../pipeline/capture.ts';
import { catchUp, watchTranscript } from '../pipeline/catch-up.ts';
import type { Hook } from '../pipeline/hook.ts';
import { refreshCopy } from '../store/copy.ts';
import { reportProblem } from '../store/health.ts';
import { dayFile, LEDGER, LOCAL, LONG_MEMORY } from '../store/layout.ts';
import { findOverwritten, isTracking } from '../store/tracking.ts';
import { transact } from '../store/transaction.ts';
import { Problem } from '../text/problem.ts';
import { addDays, localToday } from '../text/time.ts';

/** The host gives a session's last hook about a second and a half. */
const COPY_WAIT_MS = 300;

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
    const all = { mode: 'hook', isHurried: true, lastReply: event.lastReply, ...options } as const;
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
  if (catchUp(project, settings, { isHurried: true, running })) jobs.push('catch-up');
  if (project.memory.stat(LOCAL.forgetting)) jobs.push('upkeep');
}

/** `batch`: only once enough turns have gathered. `any`: as soon as one is waiting. */
export function curateIfDue({ project, settings, jobs }: Hook, waiting: 'batch' | 'any'): void {
  if (isCurationDue(project, settings, waiting)) jobs.push('curate');
}

export function syncIfWanted({ settings, jobs }: Hook): void {
  if (settings['sync.auto']) jobs.push('sync');
}

export function tidyUp(hook: Hook): void {
  hook.jobs.push('upkeep', 'index');
  keepCopy(hook);
}

/** Git can undo tracked files at any moment, so their copy cannot wait for the session's end. */
export function copyIfTracked(hook: Hook): void {
  const today = localToday();
  if (isTracking(hook.project)) keepCopy(hook, [LEDGER, dayFile(addDays(today, -1)), dayFile(today), LONG_MEMORY]);
}

function keepCopy({ project, jobs }: Hook, only?: readonly string[]): void {
  try {
    // The worker mends the memory from the copy before it does anything else.
    if (findOverwritten(project)) jobs.push('upkeep');
    else transact(project.memory, () => refreshCopy(project, only), COPY_WAIT_MS);
  } catch {
    // The worker makes the copy too, and reports if it cannot.
  }
}

export async function mendIfOverwritten({ project, settings }: Hook): Promise<void> {
  try {
    if (findOverwritten(project)) await (await import('../sync/mend.ts')).mendOverwritten(project, settings);
  } catch (error) {
    reportProblem(project, 'restored', error);
  }
}
