// Codex: its hooks' payloads, and its rollout files.
import { fileURLToPath } from 'node:url';
import { asFields, asList, asNumber, asText, type Fields, ifPossible, parseJson } from '#text';
import { recentLine } from '../files.ts';
import type { Decoder, Host, ToolUse, TranscriptEvent } from '../host.ts';
import { commandIn, commonEvent, jsonReply, shellUse, textOf, wordsOfCall } from '../protocol.ts';

function toolUse(payload: Fields): ToolUse {
  const { tool_name, tool_input, tool_response, tool_use_id, transcript_path, cwd } = payload;
  // A patch's own markers say nothing about the work.
  if (tool_name !== 'Bash') return { words: wordsOfCall(tool_input, cwd).replace(/^\*{3} \w+ (?:Patch|File:)/gm, '') };
  // Only the transcript has the exit code.
  const isOutcome = (line: string): boolean => line.includes(asText(tool_use_id)) && line.includes('"exit_code":');
  const failed = /"exit_code":-?[1-9]/.test(recentLine(asText(transcript_path), isOutcome));
  return shellUse(payload, textOf(tool_response), failed);
}

export const codex: Host = {
  name: 'codex',
  // The environment is no guide: in the terminal UI, hooks get that of the first launch, wherever it was.
  parseEvent(input) {
    const event = commonEvent(input, toolUse);
    const [prompt, lastReply] = [typedPart(event.prompt ?? ''), withoutDirectives(event.lastReply ?? '')];
    return { ...event, prompt, lastReply, command: commandIn(prompt) };
  },
  formatReply: jsonReply,
  measure: (injected) => Buffer.byteLength(injected),
  createDecoder,
};

/** These repeat the conversation and our own injections, and are most of the file. */
const UNWANTED = /^\{[^{]*"type":"(?:response_item|compacted|world_state|token_usage_record)"/;
/** Some calls yield no item, and still show that the words before them did not close the turn. */
const TOOL_CALL = /"payload":\{"type":"(?:function|custom_tool)_call"/;
/** The app and the editor extension put attached files and open tabs above what the person typed. */
const WRAPPER = /^\s*(?:# |<).*?\n## My request(?: for Codex)?:/s;
const SKILL_LINK = /\[(\$[\w:-]+)\]\([^\n]{0,500}?SKILL\.md>?\)/g;

const typedPart = (prompt: string): string => prompt.replace(WRAPPER, '').replace(SKILL_LINK, '$1').trim();

/** The app draws a line such as `::git-commit{cwd="…"}` as a button. */
const withoutDirectives = (reply: string): string => reply.replace(/^::[a-z][\w-]*\{.*\}[ \r]*$/gm, '').trim();

function commandEvents(item: Fields): TranscriptEvent[] {
  // What the person ran with `!` is no part of the agent's work.
  if (item.source === 'user_shell') return [];
  if (typeof item.exit_code !== 'number' || item.status === 'declined') return [{ kind: 'tool' }];
  const words = [item.command].flat().map(asText);
  const command = /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '') ? asText(words.at(-1)) : words.join(' ');
  const output = asText(item.aggregated_output);
  const folder = ifPossible(() => fileURLToPath(asText(item.cwd))) ?? asText(item.cwd);
  const ran: TranscriptEvent = { kind: 'command', command, output, failed: item.exit_code !== 0, folder };
  // The branch is recorded only as the session starts.
  const branch = /\bgit (?:switch|checkout)\b/.test(command) && /^Switched to [a-z ]*branch '(.+)'/m.exec(output)?.[1];
  return branch ? [{ kind: 'place', branch }, ran] : [ran];
}

function editEvents({ status, changes }: Fields): TranscriptEvent[] {
  const paths = Object.entries(asFields(changes)).map(([path, change]) => asText(asFields(change).move_path) || path);
  return status === 'completed' ? paths.map((path) => ({ kind: 'edit', path })) : [{ kind: 'tool' }];
}

/** Sessions begun by earlier versions have these events instead, even when resumed, and no outcomes of commands. */
const OLDER_ITEMS: Record<string, string> = {
  user_message: 'UserMessage',
  agent_message: 'AgentMessage',
  patch_apply_end: 'FileChange',
  context_compacted: 'ContextCompaction',
};

/** Completed items are read, and not the model's tool calls, which are mostly scripts. */
function createDecoder(): Decoder {
  /** The turn that has had its prompt. More of the person's words within it are remarks. */
  let prompted = '';
  let started = '';
  let isScripted = false;

  function fromItem(item: Fields, { turn_id, thread_id }: Fields, at: number): TranscriptEvent[] {
    const turn = asText(turn_id) || started;
    if (item.type === 'UserMessage') {
      const hasImage = asList(item.content).some(({ type }) => asText(type).endsWith('image'));
      const text = typedPart(textOf(item.content)) || (hasImage ? '[image]' : '');
      if (!text) return [];
      if (turn && turn === prompted) return [{ kind: 'remark', text }];
      prompted = turn;
      const id = turn || asText(item.id) || `${at} ${text.length}`;
      return [{ kind: 'prompt', id, text, at, session: asText(thread_id) || undefined, isScripted }];
    }
    if (item.type === 'AgentMessage' || item.type === 'Plan') {
      // Reading may have begun here, after the turn's prompt.
      prompted = turn;
      const text = withoutDirectives(textOf(item.content ?? item.text));
      return text ? [{ kind: 'reply', text }] : [];
    }
    if (item.type === 'CommandExecution') return commandEvents(item);
    if (item.type === 'FileChange') return editEvents(item);
    if (item.type === 'ContextCompaction') return [{ kind: 'compaction' }];
    if (turn !== prompted || item.type === 'Reasoning') return [];
    return [item.type === 'HookPrompt' ? { kind: 'notice', isHook: true } : { kind: 'tool' }];
  }

  return (bytes) => {
    const head = bytes.toString('latin1', 0, 160);
    if (UNWANTED.test(head)) return TOOL_CALL.test(head) ? [{ kind: 'tool' }] : [];
    const line = asFields(parseJson(bytes));
    const payload = asFields(line.payload);
    if (line.type === 'session_meta' || line.type === 'turn_context') {
      const branch = asText(asFields(payload.git).branch) || undefined;
      const session = line.type === 'session_meta' ? asText(payload.id) || undefined : undefined;
      return [{ kind: 'place', cwd: asText(payload.cwd) || undefined, branch, session }];
    }
    if (line.type !== 'event_msg') return [];
    const type = asText(payload.type);
    const [at, older] = [Date.parse(asText(line.timestamp)), OLDER_ITEMS[type]];
    if (older) return fromItem({ ...payload, type: older, content: payload.message }, payload, at);
    if (type === 'item_completed') return fromItem(asFields(payload.item), payload, at);
    if (type === 'task_complete' && payload.error) return [{ kind: 'halt' }];
    if (type === 'turn_aborted' && payload.turn_id === prompted) return [{ kind: 'halt' }];
    if (type === 'task_started') {
      started = asText(payload.turn_id);
      isScripted = asFields(payload.turn_attribution).turn_trigger === 'exec';
    }
    const { last_token_usage, model_context_window } = asFields(payload.info);
    const tokens = asNumber(asFields(last_token_usage).total_tokens);
    return tokens > 0 ? [{ kind: 'usage', tokens, window: asNumber(model_context_window) || undefined }] : [];
  };
}
