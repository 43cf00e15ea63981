// Codex and Gemini CLI modelled their hooks on Claude Code's. This is what the three have in common.
import * as z from 'zod/mini';
import { asText } from './fields.ts';
import type { HookEvent, HookReply } from './host.ts';

const text = z.optional(z.nullable(z.string()));

export const payloadSchema = z.object({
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
  session: asText(fields.session_id),
  transcript: fields.transcript_path || undefined,
  folders: fields.cwd ? [fields.cwd] : [],
  start: STARTS[asText(fields.source)] ?? 'fresh',
  prompt: asText(fields.prompt),
  lastReply: fields.last_assistant_message ?? undefined,
});

/** For hosts that have no event for commands, and pass `$name text` or `/name text` on as a prompt. */
export function commandIn(prompt: string): HookEvent['command'] {
  const [start, name] = /^\s*[$/]([a-z][a-z-]*)(?:\s+|$)/.exec(prompt) ?? [];
  return start && name ? { name, text: prompt.slice(start.length) } : undefined;
}

/** No other key may stand at the top: Codex fails a hook for one that it does not know. */
export function jsonReply(hookEventName: string | undefined, { context, notice }: HookReply): string {
  if (!context && !notice) return '';
  const hookSpecificOutput = context ? { hookEventName, additionalContext: context } : undefined;
  return JSON.stringify({ hookSpecificOutput, systemMessage: notice || undefined });
}
