import { join } from 'node:path';
import { homeFolder } from '../../store/system.ts';
import { asFields, asList, asText, type Fields, parseJson } from '../fields.ts';
import type { HookEvent, HookName, HookReply, Host, ToolUse } from '../host.ts';
import { recentLine } from '../lines.ts';
import { commandIn, commonEvent, jsonReply, registrations, shellUse, wordsOfCall } from '../protocol.ts';
import { createDecoder, shellResult, typedPart } from './decoder.ts';

/** PreCompress is left out: it fires before every model request, and the transcript loses nothing to a compression. */
export const REGISTRATIONS = registrations({
  'session-start': 'SessionStart',
  prompt: 'BeforeAgent',
  'after-tools': 'AfterTool',
  stop: 'AfterAgent',
  'session-end': 'SessionEnd',
});

export const geminiHome = (): string => join(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini');

/** Assumed, since the host reports none. */
const CONTEXT_WINDOW = 1_048_576;

/** Unescaped, `@path` in a prompt makes the host send that file. */
export const withoutMentions = (text: string): string => text.replace(/(?<!\\)@/g, '\\@');

/** For `/name text` the terminal UI loads the skill, then submits the bare text: only the transcript has the name. */
function skillJustLoaded(transcript: string | undefined): string | undefined {
  const last = recentLine(transcript, (line) => line.startsWith('{"id"'));
  const [call] = asList(asFields(parseJson(Buffer.from(last))).content);
  const { id, response } = asFields(call?.functionResponse);
  // The model's own calls have ids of another form.
  if (!asText(id).startsWith('activate_skill-')) return undefined;
  return /^<activated_skill name="([^"]+)"/.exec(asText(asFields(response).output))?.[1];
}

function toolUse(payload: Fields): ToolUse {
  if (payload.tool_name !== 'run_shell_command') return { words: wordsOfCall(payload.tool_input, payload.cwd) };
  const { output, failed } = shellResult(asText(asFields(payload.tool_response).llmContent));
  return shellUse(payload, output, failed);
}

function parseEvent(input: unknown): HookEvent {
  const payload = asFields(input);
  const event = commonEvent(input);
  const prompt = typedPart(event.prompt ?? '');
  const skill = prompt ? skillJustLoaded(event.transcript) : undefined;
  return {
    ...event,
    // A resumed session comes back without what hooks had injected.
    start: 'fresh',
    dropsContext: payload.source === 'clear',
    prompt,
    command: skill ? { name: skill, text: prompt === `Use the skill ${skill}` ? '' : prompt } : commandIn(prompt),
    contextWindow: CONTEXT_WINDOW,
    toolCalls: payload.tool_name ? [toolUse(payload)] : [],
  };
}

function formatReply(hook: HookName, reply: HookReply, event?: HookEvent): string {
  // With no terminal, the briefing becomes part of the prompt.
  const context = hook === 'session-start' ? withoutMentions(reply.context ?? '') : reply.context;
  return jsonReply(event?.name, { ...reply, context });
}

export const gemini: Host = {
  name: 'gemini',
  parseEvent,
  formatReply,
  measure: (injected) => injected.length,
  createDecoder,
  takesAnyLength: true,
  compactsSilently: true,
};
