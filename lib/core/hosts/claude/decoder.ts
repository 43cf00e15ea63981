// Claude Code's transcript: which lines are a person's words, which the agent's, and which neither.
import * as z from 'zod/mini';
import { withoutElement } from '../../text/cut.ts';
import { asFields, asList, asNumber, asText, elementText, type Fields, parseJson, textOf } from '../fields.ts';
import type { Decoder } from '../host.ts';
import type { TranscriptEvent } from '../turn-builder.ts';
import { isReported, resultEvents, type ToolCall } from './tools.ts';

const text = z.optional(z.nullable(z.string()));
const envelopeSchema = z.object({
  type: z.string(),
  uuid: text,
  timestamp: text,
  sessionId: text,
  cwd: text,
  gitBranch: text,
});

type Envelope = z.infer<typeof envelopeSchema>;

const WANTED = ['"assistant"', '"user"', '"queued_command"', '"queue-operation"', '"compact_boundary"'].map((mark) =>
  Buffer.from(mark),
);
/** A result this long is not a refusal, so it matters only if its tool does. */
const LONG_LINE = 4096;
const NOT_TYPED =
  /^<(?:local-command-|bash-(?:input|stdout|stderr)|user-prompt-submit-hook|teammate-message)|^Caveat: The messages below|^This session is being continued from a previous/;
const HOOK_FEEDBACK = 'Stop hook feedback:';
const INJECTED = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];

class ClaudeDecoder {
  private readonly calls = new Map<string, ToolCall>();
  private readonly path: string;
  /** A slash command is a request only if the model answers it; `/model` and `/clear` are not. */
  private heldCommand: TranscriptEvent[] = [];
  /** The reply to a `!` shell line belongs to no request. */
  private isAside = false;
  /** What the person has typed while the agent works, oldest first. */
  private queued: string[] = [];

  constructor(path: string) {
    this.path = path;
  }

  decode(bytes: Buffer): TranscriptEvent[] {
    if (bytes.length > LONG_LINE) {
      const head = bytes.toString('latin1', 0, 1024);
      const id = /"role":"user","content":\[\{(?:"type":"tool_result",)?"tool_use_id":"([^"]+)"/.exec(head)?.[1];
      if (id && !this.calls.has(id)) return head.includes('"isSidechain":true') ? [] : [{ kind: 'tool' }];
      if (!WANTED.some((mark) => bytes.includes(mark))) return [];
    }
    const line = asFields(parseJson(bytes));
    if (line.subtype === 'compact_boundary') return [{ kind: 'compaction' }];
    if (line.type === 'queue-operation') return this.fromQueue(line);
    if (line.type !== 'user' && line.type !== 'assistant' && line.type !== 'attachment') return [];
    const envelope = envelopeSchema.safeParse(line).data;
    if (!envelope) return [];
    const events =
      line.type === 'assistant'
        ? this.fromAssistant(line)
        : line.type === 'user'
          ? this.fromUser(line, envelope)
          : this.fromAttachment(line);
    if (line.isSidechain) return events.filter(({ kind }) => kind === 'edit');
    const branch = envelope.gitBranch && envelope.gitBranch !== 'HEAD' ? envelope.gitBranch : undefined;
    const [cwd, session, at] = [
      envelope.cwd ?? undefined,
      envelope.sessionId ?? undefined,
      Date.parse(envelope.timestamp ?? ''),
    ];
    return events.length > 0 ? [{ kind: 'place', cwd, branch, session, at }, ...events] : [];
  }

  private fromAssistant(line: Fields): TranscriptEvent[] {
    const message = asFields(line.message);
    const isSynthetic = message.model === '<synthetic>';
    if (isSynthetic && !line.isApiErrorMessage) return [];
    const events = this.heldCommand;
    this.heldCommand = [];
    if (line.isApiErrorMessage) return [...events, { kind: 'halt', reason: 'error' }];
    const usage = asFields(message.usage);
    const tokens = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens]
      .map(asNumber)
      .reduce((a, b) => a + b);
    if (tokens > 0) events.push({ kind: 'usage', tokens });
    for (const block of typeof message.content === 'string'
      ? [{ type: 'text', text: message.content }]
      : asList(message.content)) {
      const { type, text: said, id, name, input } = block as Fields;
      if (type === 'text' && asText(said).trim() && !this.isAside) events.push({ kind: 'reply', text: asText(said) });
      if (type !== 'tool_use') continue;
      this.isAside = false;
      if (isReported(asText(name)))
        this.calls.set(asText(id), { name: asText(name), input: asFields(input), cwd: asText(line.cwd) });
      events.push({ kind: 'tool' });
    }
    return events;
  }

  private fromUser(line: Fields, envelope: Envelope): TranscriptEvent[] {
    const { content } = asFields(line.message);
    const results = asList(content).filter((block) => block.type === 'tool_result');
    if (results.length > 0) {
      return results.flatMap((block) => {
        const call = this.calls.get(asText(block.tool_use_id));
        this.calls.delete(asText(block.tool_use_id));
        return resultEvents(call, block, line.toolUseResult, (id) => this.subagent(id));
      });
    }
    const raw = textOf(content).trim();
    const relayed = raw.startsWith('<channel ')
      ? raw.slice(raw.indexOf('>') + 1).replace(/<\/channel>$/, '')
      : undefined;
    if (raw.startsWith(HOOK_FEEDBACK)) return [{ kind: 'notice', isHook: true }];
    if (line.isCompactSummary) this.heldCommand = [];
    if (line.isCompactSummary || line.isSidechain || (line.isMeta && relayed === undefined)) return [];
    const typed = INJECTED.reduce(withoutElement, relayed ?? raw).trim();
    if (typed.startsWith('[Request interrupted')) return [{ kind: 'halt', reason: 'interrupted' }];
    if (typed.startsWith('<task-notification>')) return this.fromNotification(typed);
    if (NOT_TYPED.test(typed)) {
      // `/goal` prints a line of its own, and then sets the agent to work.
      if (!typed.startsWith('<local-command-stdout>')) this.heldCommand = [];
      this.isAside ||= typed.startsWith('<bash-');
      return [];
    }
    const hasImage = asList(content).some((block) => block.type === 'image');
    if (!typed && !hasImage) return [];
    const name = typed.startsWith('<command-') ? elementText(typed, 'command-name') : undefined;
    const prompt: TranscriptEvent = {
      kind: 'prompt',
      id: envelope.uuid ?? `${envelope.timestamp} ${typed.length}`,
      text: name
        ? `${name.startsWith('/') ? '' : '/'}${name} ${elementText(typed, 'command-args') ?? ''}`
        : typed || '[image]',
      at: Date.parse(envelope.timestamp ?? ''),
      parent: line.parentUuid === null ? 'none' : asText(line.parentUuid) || undefined,
      isScripted: asText(line.entrypoint).startsWith('sdk-'),
    };
    this.isAside = false;
    this.heldCommand = name && !name.endsWith('compact') ? [prompt] : [];
    return name ? [] : [prompt];
  }

  private fromAttachment(line: Fields): TranscriptEvent[] {
    const { type, prompt } = asFields(line.attachment);
    const typed = type === 'queued_command' ? textOf(prompt).trim() : '';
    if (typed.startsWith('<task-notification>'))
      return this.fromNotification(typed).filter(({ kind }) => kind !== 'notice');
    return typed && !NOT_TYPED.test(typed) ? [{ kind: 'remark', text: typed }] : [];
  }

  private fromNotification(notification: string): TranscriptEvent[] {
    this.isAside = false;
    this.heldCommand = [];
    const edits = this.subagent(/<task-id>([^<]*)</.exec(notification)?.[1] ?? '');
    const text = notification.includes('<summary>Agent ') && elementText(notification, 'result');
    return [{ kind: 'notice' }, ...edits, ...(text ? [{ kind: 'conclusion', text } as const] : [])];
  }

  /** A message that is dequeued comes back as a prompt. One that is removed was handed to the running turn. */
  private fromQueue({ operation, content, reason = 'absorbed_mid_turn' }: Fields): TranscriptEvent[] {
    if (operation === 'enqueue') this.queued.push(textOf(content));
    if (operation === 'popAll') this.queued = [];
    const oldest = operation === 'dequeue' || operation === 'remove' ? this.queued.shift() : undefined;
    const text = (textOf(content) || (oldest ?? '')).trim();
    const isSaid = operation === 'remove' && reason === 'absorbed_mid_turn' && /^[^</{]/.test(text);
    return isSaid ? [{ kind: 'remark', text }] : [];
  }

  private subagent(id: string): TranscriptEvent[] {
    return /^[\w-]+$/.test(id)
      ? [{ kind: 'subagent', path: `${this.path.replace(/\.jsonl$/, '')}/subagents/agent-${id}.jsonl` }]
      : [];
  }
}

export function createDecoder(path: string): Decoder {
  const decoder = new ClaudeDecoder(path);
  return (line) => decoder.decode(line);
}
