// The steps that the scripts in hooks/ are made of.
import { Capture, type CaptureOptions, catchUp, HOOK_WAIT_MS, watchTranscript } from '#capture';
import { type Hook, type HookReply, loginOf, searchForCompaction, type TranscriptReader, transcriptSize } from '#hosts';
import { loginFile, readCursor, readSessionState, type SessionState, updateSessionState } from '#store';
import { LOCAL } from '#system';
import { ifPossible, joinSome, Problem } from '#text';
import { isCallDue, isCuratorFailing, type Waiting } from '../../core/curator/state.ts';
import { briefingWithHandoffs } from '../../features/handoff/handoff.ts';

/** For a host that does not report its window. A smaller guess would nudge a session that is far from full. */
const LARGEST_WINDOW = 1_000_000;

/** A session that was started with CARRYOVER=0 is neither recorded nor handed anything unasked. */
export const isOff = (): boolean => process.env.CARRYOVER === '0';
export const isPlugin = (): boolean => process.argv.includes('--plugin');

/** Saves the session's new turns, and returns their reader. What it fails to save, or leaves, is caught up later. */
export function withCapture(hook: Hook, options: Omit<CaptureOptions, 'mode'>, save?: (capture: Capture) => void) {
  const { project, transcript, jobs } = hook;
  try {
    const isThere = transcript && transcriptSize(transcript.path) !== undefined;
    const capture = isThere ? new Capture(project, transcript, { ...options, mode: 'hook' }) : undefined;
    if (capture?.leaveBacklog()) jobs.push('catch-up');
    else if (capture) save ? save(capture) : capture.run(HOOK_WAIT_MS);
    if (capture?.reader.hasFoundTurn) project.health.update('transcript');
    else if ('lastReply' in options && jobs.length === 0) reportUnread(hook, capture && transcript?.path);
    return capture?.reader;
  } catch (error) {
    project.health.report('capture', error);
    watchForTurns(hook);
  }
}

/** A turn has just ended, so a transcript that is missing, or has never shown one, means that nothing is recorded. */
function reportUnread({ project, transcript, event }: Hook, path?: string): void {
  if (isOff() || (!transcript && !event.lastReply) || (path && readCursor(project.memory, path)?.history)) return;
  const [cause, fix] = path
    ? [`no turn could be read in ${path}`, 'Its format may be new: upgrade Carryover, then run `carryover import`.']
    : ['its host kept no transcript of it', 'If that was not meant, turn the saving of sessions on in the host.'];
  const problem = new Problem(`A session was not recorded, because ${cause}.`, fix);
  // Scripts often ask for no transcript, which says nothing about a person's sessions.
  project.health.report(event.isScripted ? 'input' : 'transcript', problem);
}

export function watchForTurns({ project, transcript }: Hook): void {
  try {
    if (transcript) watchTranscript(project, transcript);
  } catch (error) {
    project.health.report('capture', error);
  }
}

export function catchUpMissedTurns({ project, transcript, event, jobs }: Hook): void {
  const running = event.start === 'compacted' ? transcript?.path : undefined;
  if (catchUp(project, { isInHook: true, running })) jobs.push('catch-up');
  if (project.memory.stat(LOCAL.forgetting)) jobs.push('upkeep');
}

/** Only a session's hooks can see its login. */
export function noteLogin({ project: { memory, root }, host, event }: Hook): void {
  const { transcript } = event;
  if (transcript) ifPossible(() => memory.writeState(loginFile(transcript), loginOf(host.name, root, event)));
}

export function curateIfDue({ project, event, jobs }: Hook, waiting: Waiting): void {
  const hasMod = process.env.CARRYOVER_MOD_SESSION === event.session && !project.settings['curator.command'];
  if (!hasMod && isCallDue(project, waiting)) jobs.push('curate');
}

export function handBack({ project, host, event }: Hook, start = event.start): HookReply | undefined {
  const { memory, health } = project;
  const state = readSessionState(memory, event.session);
  // A store that cannot be written can still be read from. Capture reports it.
  const note = (change: Partial<SessionState>) => ifPossible(() => updateSessionState(memory, event.session, change));
  if (event.dropsContext) return note({ needsBriefing: true }) && {};
  const { given, reminded } = start === 'resumed' ? state : { given: [], reminded: 0 };
  const place = { folder: event.folders.at(-1), isWorkOnly: !host.takesAnyLength };
  const briefing = briefingWithHandoffs(project, { ...event, ...place, host, given, start });
  health.update('files', memory.warnings[0]);
  const wasNudged = state.wasNudged && start !== 'compacted';
  note({ given: briefing.given, needsBriefing: false, wasNudged, reminded });
  const [problems, news] = [health.takeUnseen(), event.isScripted ? [] : health.takeNews()];
  const curator = isCuratorFailing(project) && 'Carryover: the curator cannot run; `carryover doctor` says why.';
  return { context: briefing.text, notice: joinSome([briefing.notice, ...problems, ...news, curator]) };
}

/** Whether the host has dropped its context since the last prompt, with no chance to hand the briefing back. */
export function hasLostBriefing({ host, project, event }: Hook): boolean {
  const { needsBriefing, searchedTo = 0 } = readSessionState(project.memory, event.session);
  if (!host.compactsSilently || !event.transcript) return needsBriefing;
  const { isFound, end } = searchForCompaction(host, event.transcript, searchedTo);
  // Noted, since this prompt may be a command, which is answered first.
  updateSessionState(project.memory, event.session, { needsBriefing: needsBriefing || isFound, searchedTo: end });
  return needsBriefing || isFound;
}

function handoffNudge({ project: { memory, settings }, event }: Hook, reader?: TranscriptReader): string {
  const { usage, hasCompacted } = reader ?? {};
  const percent = ((usage?.tokens ?? 0) * 100) / (event.contextWindow ?? usage?.window ?? LARGEST_WINDOW);
  const isFilling = settings.handoffNudgePercent > 0 && percent >= settings.handoffNudgePercent;
  if (!hasCompacted && (!isFilling || readSessionState(memory, event.session).wasNudged)) return '';
  updateSessionState(memory, event.session, { wasNudged: isFilling });
  const shown = Math.min(100, Math.round(percent));
  return isFilling ? `Carryover: the context is ${shown}% full. Now is a good time for /handoff.` : '';
}

export const noticeAfterTurn = (hook: Hook, reader?: TranscriptReader): string =>
  joinSome([...(hook.event.isScripted ? [] : hook.project.health.takeNews()), handoffNudge(hook, reader)]);
