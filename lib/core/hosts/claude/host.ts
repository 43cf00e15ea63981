import { basename, join } from 'node:path';
import { readText } from '#system';
import { asFields, asNumber, asText, type Fields } from '#text';
import { projectsFolder, slugOf } from '../files.ts';
import type { HookEvent, Host, ToolUse } from '../host.ts';
import { commandIn, commonEvent, jsonReply, runsOurHook, textOf, wordsOfCall } from '../protocol.ts';
import { createDecoder, NOTICE, SHELLS } from './decoder.ts';

export const SHARED_SETTINGS = '.claude/settings.json';
export const PERSONAL_SETTINGS = '.claude/settings.local.json';

/** These run the hooks in Claude Code's settings too, but keep other transcripts and take other replies. */
function strangerIn(payload: Fields): string | undefined {
  if (payload.workspace_roots || payload.cursor_version) return 'Cursor';
  // Claude Code inherits the variable when it is started from Copilot's shell, but sends no time.
  const isCopilot = process.env.COPILOT_CLI && payload.timestamp;
  return isCopilot || basename(asText(payload.transcript_path)) === 'events.jsonl' ? 'Copilot CLI' : undefined;
}

/** A call that failed has its `error` when it is reported alone, and only its result in a batch. */
function toolUse({ tool_name, tool_input, tool_response, error, is_interrupt, cwd }: Fields): ToolUse {
  const output = asText(error) || textOf(tool_response);
  const failed = SHELLS.includes(asText(tool_name)) && !is_interrupt && (error || output.startsWith('Exit code '));
  const { skill, args } = asFields(tool_input);
  // A skill that was refused is in the batch too.
  const isLaunched = output.startsWith('Launching skill') || asFields(tool_response).success;
  const command = skill && isLaunched ? { name: asText(skill).replace(/^\//, ''), text: asText(args) } : undefined;
  return { words: wordsOfCall(tool_input, cwd), failure: failed ? output : undefined, command };
}

function parseEvent(input: unknown): HookEvent {
  const payload = asFields(input);
  const event = commonEvent(input, toolUse);
  const [name, text] = [asText(payload.command_name), asText(payload.command_args)];
  return {
    ...event,
    // The agent may have moved to a worktree, or out of the project altogether.
    folders: event.folders.concat(process.env.CLAUDE_PROJECT_DIR || []),
    isScripted: process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk-'),
    prompt: NOTICE.test(event.prompt ?? '') ? '' : event.prompt,
    command: name ? { name, text } : undefined,
    contextWindow: asNumber(asFields(payload.context_window).context_window_size) || undefined,
    stranger: strangerIn(payload),
  };
}

/** The shared file counts only in the folder where the session was started. */
const projectSettings = (root: string): string =>
  readText(root, PERSONAL_SETTINGS) + readText(process.env.CLAUDE_PROJECT_DIR ?? root, SHARED_SETTINGS);

export const claude: Host = {
  name: 'claude',
  parseEvent,
  formatReply: (reply, event) => reply.compactionAdvice ?? jsonReply(reply, event),
  measure: (injected) => injected.length,
  hasSkillCalls: true,
  createDecoder,
  runsProjectHooks: (root) => runsOurHook(projectSettings(root)),
  commandInPrompt: (prompt, root) =>
    prompt.startsWith('/') && !projectSettings(root).includes('/slash-command.cjs') ? commandIn(prompt) : undefined,
  notesFolder: (root) => join(projectsFolder(), slugOf(root), 'memory'),
};
