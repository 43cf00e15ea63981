import { asFields, asText, type Fields, textOf } from '../fields.ts';
import type { HookEvent, Host, ToolUse } from '../host.ts';
import { recentLine } from '../lines.ts';
import { commandIn, commonEvent, jsonReply, registrations, shellUse, wordsOfCall } from '../protocol.ts';
import { createDecoder, typedPart, withoutDirectives } from './decoder.ts';

export const REGISTRATIONS = registrations(
  {
    'session-start': 'SessionStart',
    prompt: 'UserPromptSubmit',
    'after-tools': 'PostToolUse',
    stop: 'Stop',
    'pre-compact': 'PreCompact',
    'session-end': 'SessionEnd',
  },
  ['session-start', 'prompt'],
);

function toolUse(payload: Fields): ToolUse {
  const { tool_name, tool_input, tool_response, tool_use_id, transcript_path, cwd } = payload;
  // A patch's own markers say nothing about the work.
  if (tool_name !== 'Bash') return { words: wordsOfCall(tool_input, cwd).replace(/^\*{3} \w+ (?:Patch|File:)/gm, '') };
  // Only the transcript has the exit code.
  const isOutcome = (line: string): boolean => line.includes(asText(tool_use_id)) && line.includes('"exit_code":');
  const failed = /"exit_code":-?[1-9]/.test(recentLine(asText(transcript_path), isOutcome));
  return shellUse(payload, textOf(tool_response), failed);
}

/** The environment is no guide: in the terminal UI, hooks get that of the first launch, wherever it was. */
function parseEvent(input: unknown): HookEvent {
  const payload = asFields(input);
  const event = commonEvent(input);
  const [prompt, lastReply] = [typedPart(event.prompt ?? ''), withoutDirectives(event.lastReply ?? '')];
  const toolCalls = payload.tool_name ? [toolUse(payload)] : [];
  return { ...event, prompt, lastReply, command: commandIn(prompt), toolCalls };
}

export const codex: Host = {
  name: 'codex',
  parseEvent,
  formatReply: (_hook, reply, event) => jsonReply(event?.name, reply),
  measure: (injected) => Buffer.byteLength(injected),
  createDecoder,
};
