import { dirname, join } from 'node:path';
import { PROGRAM_FOLDER } from '../../store/layout.ts';
import { homeFolder, readIfPresent } from '../../store/system.ts';
import { asFields, asNumber, asText, type Fields } from '../fields.ts';
import type { HookEvent, HookName, HookReply, Host } from '../host.ts';
import { commonEvent, jsonReply, payloadSchema, registrations } from '../protocol.ts';
import { createDecoder } from './decoder.ts';

export const EVENT_NAMES: Partial<Record<HookName, string>> = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  'slash-command': 'UserPromptExpansion',
  stop: 'Stop',
  'pre-compact': 'PreCompact',
  'session-end': 'SessionEnd',
};

export const REGISTRATIONS = registrations(EVENT_NAMES, ['session-start', 'slash-command']);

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
    isScripted: environment.CLAUDE_CODE_ENTRYPOINT === 'sdk-cli',
    prompt: event.prompt?.startsWith('<task-notification>') ? '' : event.prompt,
    command: fields.command_name ? { name: fields.command_name, text: asText(fields.command_args) } : undefined,
    contextWindow: asNumber(asFields(fields.context_window).context_window_size) || undefined,
    failure: failureIn(asFields(payload)),
  };
}

const formatReply = (hook: HookName, reply: HookReply, event?: HookEvent): string =>
  hook === 'pre-compact' ? (reply.compactionAdvice ?? '') : jsonReply(EVENT_NAMES[hook] ?? event?.name, reply);

/** The shared file counts only in the folder where the session was started. */
const runsProjectHooks = (root: string, { CLAUDE_PROJECT_DIR = root }: NodeJS.ProcessEnv): boolean =>
  [join(CLAUDE_PROJECT_DIR, '.claude/settings.json'), join(root, '.claude/settings.local.json')].some((path) =>
    readIfPresent(path)?.includes(PROGRAM_FOLDER),
  );

export const projectsFolder = (): string =>
  join(process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude'), 'projects');
export const slugOf = (folder: string): string => folder.replace(/[^A-Za-z0-9]/g, '-');

export const claude: Host = {
  name: 'claude',
  parseEvent,
  formatReply,
  measure: (injected) => injected.length,
  createDecoder,
  runsProjectHooks,
  notesFolder: (root, transcript) =>
    join(
      transcript && dirname(transcript).endsWith(slugOf(root))
        ? dirname(transcript)
        : join(projectsFolder(), slugOf(root)),
      'memory',
    ),
};
