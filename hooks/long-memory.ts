// Hands back the page of long memory: to a subagent, and beside each hook that briefs, for an output limit of its own.
import { guidance, MORE_TO_COME, pagePart } from '#briefing';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { asksForBriefing } from '../lib/entry/hook/slash-command.ts';
import { catchUpMissedTurns, isOff } from '../lib/entry/hook/steps.ts';

runHook('long-memory', (hook) => {
  const { start, startsSubagent } = hook.event;
  // A resumed session still has it. The hook beside this one adds what is new.
  const isStarting = startsSubagent || (start && start !== 'resumed');
  if (isStarting ? isOff() : !asksForBriefing(hook)) return undefined;
  // The two hooks run at once, and must see the same memory. Starting a worker is left to the other.
  if (start) catchUpMissedTurns({ ...hook, jobs: [] });
  const advice = startsSubagent ? MORE_TO_COME : guidance(hook.project, hook.host);
  return { context: pagePart(hook.project, hook.host, advice).text };
});
