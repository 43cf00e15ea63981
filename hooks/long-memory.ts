// Beside each hook that briefs: hand back the whole of long memory, which has an output limit of its own this way.
import { handBackLongMemory } from '../lib/entry/hook/hand-back.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { asksForBriefing } from '../lib/entry/hook/slash-command.ts';
import { catchUpMissedTurns } from '../lib/entry/hook/steps.ts';

runHook('long-memory', (hook) => {
  const { start } = hook.event;
  // A resumed session still has it. The hook beside this one adds what is new.
  if (start === 'resumed' || (!start && !asksForBriefing(hook))) return undefined;
  // The two hooks run at once, and must see the same memory. Starting a worker is left to the other.
  if (start) catchUpMissedTurns({ ...hook, jobs: [] });
  return handBackLongMemory(hook);
});
