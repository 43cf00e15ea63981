// Hands back the whole of long memory: to a subagent, and beside each hook that briefs, for an output limit of its own.
import { handBackLongMemory } from '../lib/entry/hook/hand-back.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { asksForBriefing } from '../lib/entry/hook/slash-command.ts';
import { catchUpMissedTurns } from '../lib/entry/hook/steps.ts';

runHook('long-memory', (hook) => {
  const { start, startsSubagent } = hook.event;
  if (startsSubagent) return handBackLongMemory(hook);
  // A resumed session still has it. The hook beside this one adds what is new.
  if (start === 'resumed' || (!start && !asksForBriefing(hook))) return undefined;
  // The two hooks run at once, and must see the same memory. Starting a worker is left to the other.
  if (start) catchUpMissedTurns({ ...hook, jobs: [] });
  return handBackLongMemory(hook);
});
