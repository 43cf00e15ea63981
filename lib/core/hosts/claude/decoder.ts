// Claude Code's transcript: which lines are a person's words, which the agent's, and which neither.
import { asFields, asList, asNumber, asText, type Fields, parseJson, withoutElement } from '#text';
import type { Decoder, TranscriptEvent } from '../host.ts';
import { passedOver, taskStep, textOf } from '../protocol.ts';

/** `cwd` is where the shell was before the call. The result's line has where it ended up. */
type ToolCall = { name: string; input: Fields; cwd: string };

const EDITORS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
export const SHELLS = ['Bash', 'PowerShell'];
const OTHERS = ['Agent', 'Task', 'AskUserQuestion', 'ExitPlanMode', 'TodoWrite', 'TaskCreate', 'TaskUpdate'];
const REPORTED = [...EDITORS, ...SHELLS, ...OTHERS];
const REFUSAL_WORDS = /(?:the user said|reason for the rejection):\s*([\s\S]+)/i;
const REFUSAL = "The user doesn't want to proceed";
const DENIAL =
  /^(?:<tool_use_error>|Permission (?:to use|for this)|This command requires approval|\w+:\w+ hook error|\[Request interrupted)/;
const WANTED = ['"assistant"', '"user"', '"queued_command"', '"queue-operation"', '"compact_boundary"'];
/** A result this long is not a refusal, so it matters only if its tool does. */
const LONG_LINE = 4096;
/** Background work or another agent has something to say, and the turn goes on. */
export const NOTICE =
  /^(?:Another Claude session sent a message.*\s+)?<(?:task-notification|[a-z-]+-message (?:teammate_id|from)=|teammate-message)/;
const NOT_TYPED =
  /^<(?:local-command-|bash-(?:input|stdout|stderr)|user-prompt-submit-hook)|^Caveat: The messages below|^This session is being continued from a previous/;
const INJECTED = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];

export function createDecoder(path: string): Decoder {
  const calls = new Map<unknown, ToolCall>();
  /** A slash command is a request only if the model answers it; `/model` and `/clear` are not. */
  let heldCommand: TranscriptEvent[] = [];
  /** The reply to a `!` shell line belongs to no request. */
  let isAside = false;
  let queued: string[] = [];

  function fromAssistant(line: Fields): TranscriptEvent[] {
    const { model, usage, content } = asFields(line.message);
    if (model === '<synthetic>' && !line.isApiErrorMessage) return [];
    const events = heldCommand.splice(0);
    if (line.isApiErrorMessage) return [...events, { kind: 'halt' }];
    const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = asFields(usage);
    const tokens = asNumber(input_tokens) + asNumber(cache_creation_input_tokens) + asNumber(cache_read_input_tokens);
    if (tokens > 0) events.push({ kind: 'usage', tokens });
    const blocks: Fields[] = typeof content === 'string' ? [{ type: 'text', text: content }] : asList(content);
    for (const { type, text, id, name, input } of blocks) {
      if (type === 'text' && asText(text).trim() && !isAside) events.push({ kind: 'reply', text: asText(text) });
      if (type !== 'tool_use') continue;
      isAside = false;
      const call = { name: asText(name), input: asFields(input), cwd: asText(line.cwd) };
      if (REPORTED.includes(call.name)) calls.set(id, call);
      events.push({ kind: 'tool' });
    }
    return events;
  }

  function fromUser(line: Fields): TranscriptEvent[] {
    const { content } = asFields(line.message);
    const results = asList(content).filter(({ type }) => type === 'tool_result');
    if (results[0]) return results.flatMap((block) => resultEvents(calls, block, asFields(line.toolUseResult), path));
    const raw = textOf(content).trim();
    const relayed = /^<channel [^>]*>(.*?)(?:<\/channel>)?$/s.exec(raw)?.[1];
    const text = INJECTED.reduce(withoutElement, relayed ?? raw).trim();
    if (text.startsWith('Stop hook feedback:')) return [{ kind: 'notice', isHook: true }];
    if (NOTICE.test(text)) return fromNotice(text);
    if (line.isCompactSummary) heldCommand = [];
    if (line.isCompactSummary || line.isSidechain || (line.isMeta && relayed === undefined)) return [];
    if (text.startsWith('[Request interrupted')) return [{ kind: 'halt' }];
    if (NOT_TYPED.test(text)) {
      // `/goal` prints a line of its own, and then sets the agent to work.
      if (!text.startsWith('<local-command-stdout>')) heldCommand = [];
      isAside ||= text.startsWith('<bash-');
      return [];
    }
    if (!text && !asList(content).some(({ type }) => type === 'image')) return [];
    const name = text.startsWith('<command-') ? elementText(text, 'command-name') : undefined;
    const prompt: TranscriptEvent = {
      kind: 'prompt',
      id: asText(line.uuid) || `${asText(line.timestamp)} ${text.length}`,
      text: name ? `/${name.replace(/^\//, '')} ${elementText(text, 'command-args') ?? ''}` : text || '[image]',
      at: Date.parse(asText(line.timestamp)),
      parent: line.parentUuid === null ? 'none' : asText(line.parentUuid) || undefined,
      isScripted: asText(line.entrypoint).startsWith('sdk-'),
    };
    [isAside, heldCommand] = [false, name && !name.endsWith('compact') ? [prompt] : []];
    return name ? [] : [prompt];
  }

  function fromAttachment({ attachment }: Fields): TranscriptEvent[] {
    const { type, prompt } = asFields(attachment);
    const text = type === 'queued_command' ? textOf(prompt).trim() : '';
    if (NOTICE.test(text)) return fromNotice(text);
    return text && !NOT_TYPED.test(text) ? [{ kind: 'remark', text }] : [];
  }

  function fromNotice(text: string): TranscriptEvent[] {
    [isAside, heldCommand] = [false, []];
    return [{ kind: 'notice' }, ...subagentEvents(path, elementText(text, 'task-id'))];
  }

  /** A message that is dequeued comes back as a prompt. One that is removed was handed to the running turn. */
  function fromQueue({ operation, content, reason = 'absorbed_mid_turn' }: Fields): TranscriptEvent[] {
    if (operation === 'enqueue') queued.push(textOf(content));
    if (operation === 'popAll') queued = [];
    const oldest = operation === 'dequeue' || operation === 'remove' ? queued.shift() : undefined;
    const text = (textOf(content) || (oldest ?? '')).trim();
    const isSaid = operation === 'remove' && reason === 'absorbed_mid_turn' && /^[^</{]/.test(text);
    return isSaid ? [{ kind: 'remark', text }] : [];
  }

  return (bytes) => {
    if (bytes.length > LONG_LINE) {
      const head = bytes.toString('latin1', 0, 1024);
      const id = /"role":"user","content":\[\{(?:"type":"tool_result",)?"tool_use_id":"([^"]+)"/.exec(head)?.[1];
      if (id && !calls.has(id)) return head.includes('"isSidechain":true') ? [] : [{ kind: 'tool' }];
      if (!WANTED.some((mark) => bytes.includes(mark))) return [];
    }
    const line = asFields(parseJson(bytes));
    if (line.subtype === 'compact_boundary') return [{ kind: 'compaction' }];
    if (line.type === 'queue-operation') return fromQueue(line);
    const read = line.type === 'assistant' ? fromAssistant : line.type === 'user' ? fromUser : fromAttachment;
    const events = read(line);
    if (line.isSidechain || events.length === 0) return events.filter(({ kind }) => kind === 'edit');
    const [cwd, branch, session] = [line.cwd, line.gitBranch, line.sessionId].map((each) => asText(each) || undefined);
    const at = Date.parse(asText(line.timestamp));
    return [{ kind: 'place', cwd, branch: branch === 'HEAD' ? undefined : branch, session, at }, ...events];
  };
}

const elementText = (text: string, tag: string): string | undefined =>
  new RegExp(`<${tag}>(.*)</${tag}>`, 's').exec(text)?.[1];

function commandEvent({ input, cwd }: ToolCall, output: string, result: Fields, failed: boolean): TranscriptEvent {
  // A command sent to the background has no outcome yet.
  if (input.run_in_background || result.backgroundTaskId || result.interrupted) return { kind: 'tool' };
  const { sha, branch } = asFields(asFields(result.gitOperation).commit);
  const printed = output || `${asText(result.stdout)}\n${asText(result.stderr)}`;
  // `git commit -q` prints nothing, but the host saw the commit.
  const commit = sha && !printed.includes(`${asText(sha).slice(0, 7)}]`) ? `\n[${branch || 'HEAD'} ${sha}]` : '';
  return { kind: 'command', command: asText(input.command), output: printed + commit, failed, folder: cwd };
}

function answerEvents(input: Fields, result: Fields): TranscriptEvent[] {
  return Object.entries(asFields(result.answers)).map(([question, given]) => {
    const asked = asList(result.questions ?? input.questions).find((each) => each.question === question);
    const options = asList(asked?.options);
    const chosen = options.find(({ label }) => label === given);
    const answer = [asText(given), asText(chosen?.description)].filter(Boolean).join(': ');
    return { kind: 'answer', question, answer, passedOver: passedOver(asText(given), options) };
  });
}

const subagentEvents = (path: string, id = ''): TranscriptEvent[] =>
  /^[\w-]+$/.test(id) ? [{ kind: 'subagent', path: path.replace(/\.jsonl$/, `/subagents/agent-${id}.jsonl`) }] : [];

function resultEvents(calls: Map<unknown, ToolCall>, block: Fields, result: Fields, path: string): TranscriptEvent[] {
  const call = calls.get(block.tool_use_id);
  calls.delete(block.tool_use_id);
  const output = textOf(block.content);
  const failed = block.is_error === true;
  const isRefused = failed && output.startsWith(REFUSAL);
  const words = isRefused && REFUSAL_WORDS.exec(output)?.[1]?.split('\n\nNote: ')[0];
  if (words) return [{ kind: 'remark', text: words }];
  if (!call || isRefused || (failed && (!SHELLS.includes(call.name) || DENIAL.test(output)))) return [{ kind: 'tool' }];
  const { name, input } = call;
  const file = asText(input.file_path ?? input.notebook_path ?? result.filePath);
  if (SHELLS.includes(name)) return [commandEvent(call, output, result, failed)];
  if (EDITORS.includes(name)) return [{ kind: 'edit', path: file }];
  if (name === 'AskUserQuestion') return answerEvents(input, result);
  if (name === 'ExitPlanMode') return [{ kind: 'plan', text: asText(result.plan ?? input.plan) }];
  if (name === 'TodoWrite') return asList(result.newTodos ?? input.todos).map((it) => taskStep(it.content, it.status));
  if (name === 'TaskCreate') return [taskStep(input.subject, 'pending', asText(asFields(result.task).id))];
  const status = input.status ?? asFields(result.statusChange).to;
  if (name === 'TaskUpdate') return [taskStep(input.subject, status, asText(input.taskId ?? result.taskId))];
  return subagentEvents(path, asText(result.agentId) || /agentId: ([\w-]+)/.exec(output)?.[1]);
}
