import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { homeFolder } from '../../store/system.ts';
import { asFields, asNumber, asText } from '../fields.ts';
import type { HookEvent, HookName, HookReply, Host } from '../host.ts';
import { createDecoder } from './decoder.ts';

const text = z.optional(z.nullable(z.string()));
const payloadSchema = z.object({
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

export const EVENT_NAMES: Record<HookName, string> = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  'slash-command': 'UserPromptExpansion',
  stop: 'Stop',
  'pre-compact': 'PreCompact',
  'session-end': 'SessionEnd',
};

const STARTS: Record<string, HookEvent['start']> = { resume: 'resumed', compact: 'compacted' };

function parseEvent(payload: unknown, environment: NodeJS.ProcessEnv): HookEvent {
  const fields = payloadSchema.parse(payload);
  const prompt = asText(fields.prompt);
  return {
    session: asText(fields.session_id),
    transcript: fields.transcript_path || undefined,
    // The agent may have moved to a worktree, or out of the project altogether.
    folders: [fields.cwd, environment.CLAUDE_PROJECT_DIR].filter((folder) => !!folder) as string[],
    start: STARTS[asText(fields.source)] ?? 'fresh',
    prompt: prompt.startsWith('<task-notification>') ? '' : prompt,
    command: fields.command_name ? { name: fields.command_name, text: asText(fields.command_args) } : undefined,
    lastReply: fields.last_assistant_message ?? undefined,
    contextWindow: asNumber(asFields(fields.context_window).context_window_size) || undefined,
  };
}

function formatReply(hook: HookName, { context, notice, compactionAdvice }: HookReply): string {
  if (hook === 'pre-compact') return compactionAdvice ?? '';
  if (!context && !notice) return '';
  const hookSpecificOutput = context ? { hookEventName: EVENT_NAMES[hook], additionalContext: context } : undefined;
  return JSON.stringify({ hookSpecificOutput, systemMessage: notice || undefined });
}

export const projectsFolder = (): string =>
  join(process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude'), 'projects');
export const slugOf = (folder: string): string => folder.replace(/[^A-Za-z0-9]/g, '-');

export const claude: Host = {
  name: 'claude',
  parseEvent,
  formatReply,
  measure: (injected) => injected.length,
  createDecoder,
  notesFolder: (root, transcript) =>
    join(
      transcript && dirname(transcript).endsWith(slugOf(root))
        ? dirname(transcript)
        : join(projectsFolder(), slugOf(root)),
      'memory',
    ),
};
