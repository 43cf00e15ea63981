import { basename, dirname, join } from 'node:path';
import { homeFolder, readIfPresent } from '../../store/system.ts';
import { asFields, asNumber, asText, type Fields } from '../fields.ts';
import type { HookEvent, HookName, HookReply, Host, Registration } from '../host.ts';
import { runsOurHook } from '../launch.ts';
import { commandIn, commonEvent, jsonReply, payloadSchema, registrations } from '../protocol.ts';
import { createDecoder } from './decoder.ts';

export const EVENT_NAMES: Partial<Record<HookName, string>> = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  'slash-command': 'UserPromptExpansion',
  stop: 'Stop',
  'pre-compact': 'PreCompact',
  'session-end': 'SessionEnd',
};

export const REGISTRATIONS: Registration[] = [
  ...registrations(EVENT_NAMES, ['session-start', 'slash-command']),
  { hook: 'long-memory', event: 'SubagentStart' },
  { hook: 'tool-failure', event: 'PostToolUseFailure', matcher: 'Bash|PowerShell' },
];

/** These run the hooks in Claude Code's settings too, but keep other transcripts and take other replies. */
function strangerIn(payload: Fields, environment: NodeJS.ProcessEnv): string | undefined {
  if (payload.workspace_roots || payload.cursor_version) return 'Cursor';
  // Claude Code inherits the variable when it is started from Copilot's shell, but sends no time.
  const isCopilot = environment.COPILOT_CLI && payload.timestamp;
  return isCopilot || basename(asText(payload.transcript_path)) === 'events.jsonl' ? 'Copilot CLI' : undefined;
}

/** A command that the person stopped has not failed. */
function failureIn({ tool_name, tool_input, error, is_interrupt }: Fields): HookEvent['failure'] {
  const command = asText(asFields(tool_input).command);
  const isShell = tool_name === 'Bash' || tool_name === 'PowerShell';
  return isShell && command && error && !is_interrupt ? { command, output: asText(error) } : undefined;
}

function parseEvent(payload: unknown, environment: NodeJS.ProcessEnv): HookEvent {
  const fields = payloadSchema.parse(payload);
  const event = commonEvent(fields);
  return {
    ...event,
    // The agent may have moved to a worktree, or out of the project altogether.
    folders: event.folders.concat(environment.CLAUDE_PROJECT_DIR || []),
    isScripted: environment.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk-'),
    prompt: event.prompt?.startsWith('<task-notification>') ? '' : event.prompt,
    command: fields.command_name ? { name: fields.command_name, text: asText(fields.command_args) } : undefined,
    contextWindow: asNumber(asFields(fields.context_window).context_window_size) || undefined,
    startsSubagent: event.name === 'SubagentStart',
    stranger: strangerIn(asFields(payload), environment),
    failure: failureIn(asFields(payload)),
  };
}

const formatReply = (hook: HookName, reply: HookReply, event?: HookEvent): string =>
  hook === 'pre-compact' ? (reply.compactionAdvice ?? '') : jsonReply(EVENT_NAMES[hook] ?? event?.name, reply);

/** The shared file counts only in the folder where the session was started. */
const projectSettings = (root: string, { CLAUDE_PROJECT_DIR = root }: NodeJS.ProcessEnv): string =>
  [join(CLAUDE_PROJECT_DIR, '.claude/settings.json'), join(root, '.claude/settings.local.json')]
    .map(readIfPresent)
    .join('\n');

const commandInPrompt: Host['commandInPrompt'] = (prompt, root, environment) =>
  prompt.startsWith('/') && !projectSettings(root, environment).includes('/slash-command.cjs')
    ? commandIn(prompt)
    : undefined;

export const claudeHome = (): string => process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude');
export const projectsFolder = (): string => join(claudeHome(), 'projects');
export const slugOf = (folder: string): string => folder.replace(/[^A-Za-z0-9]/g, '-');

export const claude: Host = {
  name: 'claude',
  parseEvent,
  formatReply,
  measure: (injected) => injected.length,
  createDecoder,
  runsProjectHooks: (root, environment) => runsOurHook(projectSettings(root, environment)),
  commandInPrompt,
  notesFolder: (root, transcript) =>
    join(
      transcript && dirname(transcript).endsWith(slugOf(root))
        ? dirname(transcript)
        : join(projectsFolder(), slugOf(root)),
      'memory',
    ),
};
