// Codex's rollout file. Its completed items are read, and not the model's tool calls, which are mostly scripts.
import { fileURLToPath } from 'node:url';
import { asFields, asList, asNumber, asText, type Fields, parseJson, textOf } from '../fields.ts';
import type { Decoder } from '../host.ts';
import type { TranscriptEvent } from '../turn-builder.ts';

/** These repeat the conversation and our own injections, and are most of the file. */
const UNWANTED = /^\{[^{]*"type":"(?:response_item|compacted|world_state|token_usage_record)"/;
/** Some calls yield no item, and still show that the words before them did not close the turn. */
const TOOL_CALL = /"payload":\{"type":"(?:function|custom_tool)_call"/;
const IDE_REQUEST = '## My request for Codex:';

/** The editor extension puts its open files before what the person typed. */
export function typedPart(prompt: string): string {
  const start = prompt.startsWith('# ') ? prompt.indexOf(IDE_REQUEST) : -1;
  return (start < 0 ? prompt : prompt.slice(start + IDE_REQUEST.length)).trim();
}

function pathOf(location: unknown): string {
  try {
    return fileURLToPath(asText(location));
  } catch {
    return asText(location);
  }
}

function commandEvents(item: Fields): TranscriptEvent[] {
  // What the person ran with `!` is no part of the agent's work.
  if (item.source === 'user_shell') return [];
  if (typeof item.exit_code !== 'number' || item.status === 'declined') return [{ kind: 'tool' }];
  const words = [item.command].flat().map(asText);
  const command = /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '') ? asText(words.at(-1)) : words.join(' ');
  const output = asText(item.aggregated_output);
  const ran: TranscriptEvent = {
    kind: 'command',
    command,
    output,
    failed: item.exit_code !== 0,
    folder: pathOf(item.cwd),
  };
  // The branch is recorded only as the session starts.
  const branch = /\bgit (?:switch|checkout)\b/.test(command) && /^Switched to [a-z ]*branch '(.+)'/m.exec(output)?.[1];
  return branch ? [{ kind: 'place', branch }, ran] : [ran];
}

const editEvents = ({ status, changes }: Fields): TranscriptEvent[] =>
  status === 'completed'
    ? Object.entries(asFields(changes)).map(([path, change]) => ({
        kind: 'edit',
        path: asText(asFields(change).move_path) || path,
      }))
    : [{ kind: 'tool' }];

/** Sessions begun by earlier versions have these events instead, even when resumed, and no outcomes of commands. */
const OLDER_ITEMS = new Map([
  ['user_message', 'UserMessage'],
  ['agent_message', 'AgentMessage'],
  ['patch_apply_end', 'FileChange'],
  ['context_compacted', 'ContextCompaction'],
]);

function olderItem(payload: Fields): Fields | undefined {
  const type = OLDER_ITEMS.get(asText(payload.type));
  return type ? { ...payload, type, content: payload.message } : undefined;
}

class CodexDecoder {
  /** The turn that has had its prompt. More of the person's words within it are remarks. */
  private turn = '';
  private started = '';
  private isScripted = false;

  decode(bytes: Buffer): TranscriptEvent[] {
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
    const item = payload.type === 'item_completed' ? asFields(payload.item) : olderItem(payload);
    if (item) return this.fromItem(item, payload, Date.parse(asText(line.timestamp)));
    switch (payload.type) {
      case 'task_started':
        this.started = asText(payload.turn_id);
        this.isScripted = asFields(payload.turn_attribution).turn_trigger === 'exec';
        return [];
      case 'task_complete':
        return payload.error ? [{ kind: 'halt', reason: 'error' }] : [];
      case 'turn_aborted':
        return payload.turn_id === this.turn ? [{ kind: 'halt', reason: 'interrupted' }] : [];
      case 'token_count': {
        const info = asFields(payload.info);
        const tokens = asNumber(asFields(info.last_token_usage).total_tokens);
        return tokens > 0 ? [{ kind: 'usage', tokens, window: asNumber(info.model_context_window) || undefined }] : [];
      }
      default:
        return [];
    }
  }

  private fromItem(item: Fields, { turn_id, thread_id }: Fields, at: number): TranscriptEvent[] {
    const turn = asText(turn_id) || this.started;
    switch (item.type) {
      case 'UserMessage': {
        const hasImage = asList(item.content).some(({ type }) => asText(type).endsWith('image'));
        const text = typedPart(textOf(item.content)) || (hasImage ? '[image]' : '');
        if (!text) return [];
        if (turn && turn === this.turn) return [{ kind: 'remark', text }];
        this.turn = turn;
        const id = turn || asText(item.id) || `${at} ${text.length}`;
        return [{ kind: 'prompt', id, text, at, session: asText(thread_id) || undefined, isScripted: this.isScripted }];
      }
      case 'AgentMessage':
      case 'Plan': {
        // Reading may have begun here, after the turn's prompt.
        this.turn = turn;
        const text = textOf(item.content ?? item.text);
        return text.trim() ? [{ kind: 'reply', text }] : [];
      }
      case 'CommandExecution':
        return commandEvents(item);
      case 'FileChange':
        return editEvents(item);
      case 'ContextCompaction':
        return [{ kind: 'compaction' }];
      case 'HookPrompt':
        return turn === this.turn ? [{ kind: 'notice', isHook: true }] : [];
      default:
        return turn === this.turn && item.type !== 'Reasoning' ? [{ kind: 'tool' }] : [];
    }
  }
}

export function createDecoder(): Decoder {
  const decoder = new CodexDecoder();
  return (line) => decoder.decode(line);
}
