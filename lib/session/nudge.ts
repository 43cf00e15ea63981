import type { Captured } from '../pipeline/capture.ts';
import type { Hook } from '../pipeline/hook.ts';
import { readSessionState, updateSessionState } from '../store/session-state.ts';

const USUAL_WINDOW = 200_000;

/** Tells the user, once between compactions, that the context is filling up. */
export function handoffNudge({ project, settings, event }: Hook, captured: Captured | undefined): string | undefined {
  const reader = captured?.reader;
  if (!reader || settings.handoffNudgePercent === 0) return undefined;
  const window = event.contextWindow ?? reader.usage?.window ?? USUAL_WINDOW;
  const percent = ((reader.usage?.tokens ?? 0) * 100) / window;
  const isFilling = percent >= settings.handoffNudgePercent;
  if (!isFilling && !reader.hasCompacted) return undefined;
  if (!reader.hasCompacted && readSessionState(project.memory, event.session).wasNudged) return undefined;
  updateSessionState(project.memory, event.session, { wasNudged: isFilling });
  if (!isFilling) return undefined;
  return `Carryover: the context is ${Math.min(100, Math.round(percent))}% full. Now is a good time for /handoff.`;
}
