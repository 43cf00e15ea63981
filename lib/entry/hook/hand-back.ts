// Handing the briefing to a running session, and remembering what it was given.

import { pagePart } from '../../core/briefing/page-part.ts';
import type { Hook } from '../../core/capture/hook.ts';
import { curatorNotice, isCuratorWorking } from '../../core/curator/notice.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { searchForCompaction } from '../../core/hosts/transcript.ts';
import { reportProblem, resolveProblem, takeUnseenProblems } from '../../core/store/health.ts';
import { takeNews } from '../../core/store/news.ts';
import { readSessionState, updateSessionState } from '../../core/store/session-state.ts';
import { briefingWithHandoffs } from '../../features/handoff/active.ts';
import { longMemoryNews } from './long-memory-news.ts';

const PAUSED = 'Carryover: capture is paused. `carryover resume` restarts it.';

export async function handBack(hook: Hook, start = hook.event.start): Promise<HookReply> {
  if (hook.event.dropsContext) {
    updateSessionState(hook.project.memory, hook.event.session, { needsBriefing: true });
    return {};
  }
  const reply = await brief(hook, start).catch((error: unknown): HookReply => {
    reportProblem(hook.project, 'briefing', error);
    return {};
  });
  const problems = [...new Set(takeUnseenProblems(hook.project))].map((problem) => `Carryover: ${problem}`);
  return {
    ...reply,
    notice: [reply.notice, ...problems, ...takeNews(hook.project.memory), curatorNotice(hook)]
      .filter(Boolean)
      .join('\n'),
  };
}

export const handBackLongMemory = ({ project, host }: Hook): HookReply => ({
  context: pagePart(project, host).text,
});

async function brief(hook: Hook, start: Hook['event']['start']): Promise<HookReply> {
  const { project, host, event } = hook;
  const state = readSessionState(project.memory, event.session);
  const given = start === 'resumed' ? state.given : [];
  const { session, transcript } = event;
  const audience = {
    host,
    transcript,
    given,
    session,
    start,
    hasCurator: isCuratorWorking(project, hook.settings),
    folder: event.folders.at(-1),
    isWorkOnly: !host.takesAnyLength,
  };
  const briefing = await briefingWithHandoffs(project, audience);
  if (briefing.warnings[0]) reportProblem(project, 'files', briefing.warnings[0]);
  else resolveProblem(project, 'files');
  let { notice } = briefing;
  try {
    const wasNudged = state.wasNudged && start !== 'compacted';
    const change = { given: [...given, ...briefing.given], needsBriefing: false, wasNudged };
    updateSessionState(project.memory, event.session, change);
    const news = longMemoryNews(hook);
    if (news) notice = notice ? notice.replace(/$/m, `; ${news}`) : `Carryover: ${news}`;
  } catch {
    // A store that cannot be written can still be read from. Capture reports it.
  }
  return { context: briefing.text, notice: [notice, briefing.isPaused && PAUSED].filter(Boolean).join('\n') };
}

/** Whether the host has dropped its context since the last prompt, with no chance to hand the briefing back. */
export function hasLostBriefing({ host, project, event }: Hook): boolean {
  const { needsBriefing, searchedTo = 0 } = readSessionState(project.memory, event.session);
  if (!host.compactsSilently || !event.transcript) return needsBriefing;
  const { isFound, end } = searchForCompaction(host, event.transcript, searchedTo);
  // Noted, since this prompt may be a command, which is answered first.
  const change = { needsBriefing: needsBriefing || isFound, searchedTo: end };
  updateSessionState(project.memory, event.session, change);
  return change.needsBriefing;
}
