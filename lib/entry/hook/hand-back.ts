// Handing the briefing to a running session, and telling the person what they should know.
import type { Hook } from '../../core/capture/capture.ts';
import { curatorNotice } from '../../core/curator/state.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { searchForCompaction } from '../../core/hosts/transcript.ts';
import { readSessionState, updateSessionState } from '../../core/store/cursors.ts';
import { Folder, ifPossible, personalFolder } from '../../core/store/folder.ts';
import { reportProblem, resolveProblem, takeNews, takeUnseenProblems } from '../../core/store/health.ts';
import { PROGRAM_FOLDER } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { shortHash } from '../../core/text/index.ts';
import { briefingWithHandoffs } from '../../features/handoff/read.ts';

const PAUSED = 'Carryover: capture is paused. `carryover resume` restarts it.';

export async function handBack(hook: Hook, start = hook.event.start): Promise<HookReply> {
  const { project, event } = hook;
  if (event.dropsContext) {
    updateSessionState(project.memory, event.session, { needsBriefing: true });
    return {};
  }
  const reply = await brief(hook, start).catch((error: unknown) => reportProblem(project, 'briefing', error));
  const problems = [...new Set(takeUnseenProblems(project))].map((problem) => `Carryover: ${problem}`);
  const news = event.isScripted ? [] : takeNews(project.memory);
  return { ...reply, notice: [reply?.notice, ...problems, ...news, curatorNotice(hook)].filter(Boolean).join('\n') };
}

async function brief(hook: Hook, start: Hook['event']['start']): Promise<HookReply> {
  const { project, host, event } = hook;
  const { session, transcript } = event;
  const state = readSessionState(project.memory, session);
  const given = start === 'resumed' ? state.given : [];
  const place = { host, session, transcript, folder: event.folders.at(-1), isWorkOnly: !host.takesAnyLength };
  const briefing = await briefingWithHandoffs(project, { ...place, given, start });
  if (briefing.warnings[0]) reportProblem(project, 'files', briefing.warnings[0]);
  else resolveProblem(project, 'files');
  const wasNudged = state.wasNudged && start !== 'compacted';
  const reminded = start === 'resumed' ? state.reminded : 0;
  const change = { given: [...given, ...briefing.given], needsBriefing: false, wasNudged, reminded };
  // A store that cannot be written can still be read from. Capture reports it.
  ifPossible(() => updateSessionState(project.memory, session, change));
  return { context: briefing.text, notice: [briefing.notice, briefing.isPaused && PAUSED].filter(Boolean).join('\n') };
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

/** A teammate who pulled the hooks is not recorded, and is told once how to join. */
export function inviteOnce(project: Project, _event: unknown, isPlugin: boolean): HookReply | undefined {
  const folder = project.gitFolder ?? new Folder(personalFolder('data'));
  const name = `invited/${shortHash(project.root, 12)}`;
  if (isPlugin || folder.stat(name)) return undefined;
  folder.write(name, '');
  const how = `to join, run \`node ${PROGRAM_FOLDER}/cli.cjs init\` at its root`;
  return { notice: `This project uses Carryover for session memory. You are not being recorded; ${how}.` };
}
