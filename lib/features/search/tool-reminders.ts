import type { Hook } from '../../core/capture/hook.ts';

/** What to hand the agent after `hook.event.toolCalls`. */
export const remindOfActions = async (_hook: Hook): Promise<string | undefined> => undefined;
