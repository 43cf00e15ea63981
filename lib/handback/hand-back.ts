// Handing the briefing to a running session, and remembering what it was given.

import type { HookReply } from '../hosts/host.ts';
import type { Hook } from '../pipeline/hook.ts';
import { reportProblem, resolveProblem, takeUnseenProblems } from '../store/health.ts';
import { readSessionState, updateSessionState } from '../store/session-state.ts';
import { gatherBriefing } from './gather.ts';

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
  return { ...reply, notice: [reply.notice, ...problems].filter(Boolean).join('\n') };
}

async function brief({ project, host, event }: Hook, start: Hook['event']['start']): Promise<HookReply> {
  const state = readSessionState(project.memory, event.session);
  const given = start === 'resumed' ? state.given : [];
  const compactedSession = start === 'compacted' ? event.session : undefined;
  const briefing = await gatherBriefing(project, { host, transcript: event.transcript, given, compactedSession });
  if (briefing.warnings[0]) reportProblem(project, 'files', briefing.warnings[0]);
  else resolveProblem(project, 'files');
  try {
    const wasNudged = state.wasNudged && start !== 'compacted';
    const change = { given: [...given, ...briefing.given], needsBriefing: false, wasNudged };
    updateSessionState(project.memory, event.session, change);
  } catch {
    // A store that cannot be written can still be read from. Capture reports it.
  }
  return { context: briefing.text, notice: [briefing.notice, briefing.isPaused && PAUSED].filter(Boolean).join('\n') };
}
