// Codex and Gemini CLI modelled their hooks on Claude Code's. This is what the three have in common.
import * as z from 'zod/mini';
import { asText } from './fields.ts';
import type { HookEvent, HookName, HookReply, Registration } from './host.ts';

const text = z.optional(z.nullable(z.string()));

export const payloadSchema = z.object({
  hook_event_name: text,
  session_id: text,
  transcript_path: text,
  cwd: text,
  source: text,
  prompt: text,
  command_name: text,
  command_args: text,
  last_assistant_message: text,
  context_window: z.optional(z.unknown()),
});

const STARTS: Record<string, HookEvent['start']> = { resume: 'resumed', compact: 'compacted' };

export const commonEvent = (fields: z.infer<typeof payloadSchema>): HookEvent => ({
  name: fields.hook_event_name ?? undefined,
  session: asText(fields.session_id),
  transcript: fields.transcript_path || undefined,
  folders: fields.cwd ? [fields.cwd] : [],
  start: STARTS[asText(fields.source)] ?? (fields.hook_event_name === 'SessionStart' ? 'fresh' : undefined),
  prompt: asText(fields.prompt),
  lastReply: fields.last_assistant_message ?? undefined,
});

/** It changes nothing any more, but to Codex a command without it would be a new one, to be trusted again. */
const WORK_ONLY = '--work-only';

/** Hosts limit each hook's output and not their sum, so each hook that can brief gets `long-memory` beside it. */
export const registrations = (
  eventNames: Partial<Record<HookName, string>>,
  briefers: readonly HookName[] = [],
): Registration[] =>
  (Object.entries(eventNames) as [HookName, string][]).flatMap(([hook, event]): Registration[] =>
    briefers.includes(hook)
      ? [
          { hook, event, flag: WORK_ONLY },
          { hook: 'long-memory', event },
        ]
      : [{ hook, event }],
  );

/** For hosts that have no event for commands, and pass `$name text` or `/name text` on as a prompt. */
export function commandIn(prompt: string): HookEvent['command'] {
  const [start, name] = /^\s*[$/]([a-z][a-z:-]*)(?:\s+|$)/.exec(prompt) ?? [];
  return start && name ? { name, text: prompt.slice(start.length) } : undefined;
}

/** No other key may stand at the top: Codex fails a hook for one that it does not know. */
export function jsonReply(hookEventName: string | undefined, { context, notice, skipsModel }: HookReply): string {
  if (skipsModel) return JSON.stringify({ decision: 'block', reason: notice });
  if (!context && !notice) return '';
  const hookSpecificOutput = context ? { hookEventName, additionalContext: context } : undefined;
  return JSON.stringify({ hookSpecificOutput, systemMessage: notice || undefined });
}
