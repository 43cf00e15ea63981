// Gemini CLI: its hooks' payloads, and its transcripts.
import { asFields, asList, asNumber, asText, type Fields, parseJson, withoutElement } from '#text';
import { recentLine } from '../files.ts';
import type { Decoder, HookEvent, Host, Prompt, ToolUse, TranscriptEvent } from '../host.ts';
import { commandIn, commonEvent, jsonReply, passedOver, shellUse, taskStep, textOf, wordsOfCall } from '../protocol.ts';

/** Unescaped, `@path` in a prompt makes the host send that file. */
export const withoutMentions = (text: string): string => text.replace(/(?<!\\)@/g, '\\@');

/** For `/name text` the terminal UI loads the skill, then submits the bare text: only the transcript has the name. */
function skillJustLoaded(transcript = ''): string | undefined {
  const last = recentLine(transcript, (line) => line.startsWith('{"id"'));
  const [call] = asList(asFields(parseJson(last)).content);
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
  const event = commonEvent(input, toolUse);
  const prompt = typedPart(event.prompt ?? '');
  const skill = prompt ? skillJustLoaded(event.transcript) : undefined;
  const command = skill ? { name: skill, text: prompt === `Use the skill ${skill}` ? '' : prompt } : commandIn(prompt);
  const dropsContext = event.start === 'cleared';
  // A resumed session comes back without what hooks had injected, so every start is a fresh one.
  return { ...event, start: 'fresh', dropsContext, prompt, command };
}

export const gemini: Host = {
  name: 'gemini',
  parseEvent,
  formatReply(reply, event) {
    // With no terminal, the briefing becomes part of the prompt.
    const context = event?.name === 'SessionStart' ? withoutMentions(reply.context ?? '') : reply.context;
    return jsonReply({ ...reply, context }, event);
  },
  measure: (injected) => injected.length,
  createDecoder,
  takesAnyLength: true,
  compactsSilently: true,
};

const ATTACHED = '\n--- Content from referenced files ---';
const NOT_TYPED =
  /^(?:<session_context>|<state_snapshot>|(?:System: )?Please continue\.$|System: Potential loop|I ran the following shell command:|Here is (?:a summary of changes in )?the user's editor context)/;
const FIXED_REPLY_TO_SUMMARY = 'Got it. Thanks for the additional context!';
const UNFINISHED = ['validating', 'scheduled', 'awaiting_approval', 'executing'];
const REPORT_LINE = /^(?:Exit Code|Signal|Background PIDs|Process Group PGID): /;

const typedPart = (prompt: string): string => withoutElement(prompt.split(ATTACHED, 1)[0] ?? '', 'hook_context').trim();

/** A command that fails is still a successful call: the exit code is among the lines that follow its output. */
function shellResult(result: string): { output: string; failed: boolean } {
  const lines = withoutElement(result, 'hook_context')
    .trimEnd()
    .replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '')
    .replace(/^Output: (?:\(empty\)$)?/m, '')
    .split('\n');
  const report = lines.splice(lines.findLastIndex((line) => !REPORT_LINE.test(line)) + 1);
  return { output: lines.join('\n'), failed: report.some((line) => /^Exit Code: -?[1-9]/.test(line)) };
}

function answerEvents(args: Fields, result: string): TranscriptEvent[] {
  const answers = asFields(asFields(parseJson(withoutElement(result, 'hook_context'))).answers);
  return asList(args.questions).flatMap(({ question, options }, index) => {
    const answer = asText(answers[index]);
    if (!answer) return [];
    return { kind: 'answer', question: asText(question), answer, passedOver: passedOver(answer, asList(options)) };
  });
}

function toolEvents({ name, status, result, ...call }: Fields): TranscriptEvent[] {
  const args = asFields(call.args);
  const response = asFields(asFields(asList(result)[0]?.functionResponse).response);
  const output = asText(response.output);
  if (status !== 'success' || response.error || args.is_background) return [{ kind: 'tool' }];
  if (name === 'run_shell_command')
    return [{ kind: 'command', command: asText(args.command), folder: asText(args.dir_path), ...shellResult(output) }];
  if (name === 'replace' || name === 'write_file') return [{ kind: 'edit', path: asText(args.file_path) }];
  if (name === 'write_todos') return asList(args.todos).map((todo) => taskStep(todo.description, todo.status));
  if (name === 'ask_user') return [{ kind: 'tool' }, ...answerEvents(args, output)];
  const feedback = name === 'exit_plan_mode' && /^Plan rejected\. User feedback: (.+)/.exec(output)?.[1];
  return [feedback ? { kind: 'remark', text: feedback } : { kind: 'tool' }];
}

function promptIn({ id, timestamp, content, displayContent }: Fields, session?: string): Prompt | undefined {
  const parts = asList(content);
  if (parts.some((part) => part.functionResponse)) return undefined;
  const whole = textOf(displayContent) || textOf(content);
  const text = typedPart(whole) || (parts.some((part) => part.inlineData) ? '[image]' : '');
  if (!text || NOT_TYPED.test(text)) return undefined;
  const at = Date.parse(asText(timestamp));
  // Only a run with no terminal has the briefing in front of its prompt.
  const isScripted = whole.startsWith('<hook_context>');
  return { kind: 'prompt', id: asText(id) || `${at} ${text.length}`, text, at, session, isScripted };
}

function haltIn({ type, content }: Fields): TranscriptEvent[] {
  if (type === 'info' && content === 'Request cancelled.') return [{ kind: 'halt' }];
  return type === 'error' && textOf(content).includes('API Error') ? [{ kind: 'halt' }] : [];
}

/**
 * The transcript is a log of operations. A message is written again whenever it changes, and a compression writes
 * copies of the turns that it keeps, under new ids. Rewound turns still happened, so removals are ignored.
 */
function createDecoder(): Decoder {
  let session: string | undefined;
  /** A copy looks like a prompt. The next line tells: only a real one is followed by a time stamp or a fresh reply. */
  let held: Prompt | undefined;
  const seen = new Set<string>();
  const isNew = (id: unknown): boolean => !id || (!seen.has(asText(id)) && !!seen.add(asText(id)));

  function fromModel({ id, content, tokens, toolCalls }: Fields): TranscriptEvent[] {
    const events: TranscriptEvent[] = [];
    const [text, used] = [textOf(content), asNumber(asFields(tokens).input)];
    if (used > 0) events.push({ kind: 'usage', tokens: used });
    if (text.trim() && isNew(id)) events.push({ kind: 'reply', text });
    for (const call of asList(toolCalls)) {
      // A skill that the person calls is filed under the reply that closed the turn before.
      if (call.name === 'activate_skill') continue;
      if (UNFINISHED.includes(asText(call.status))) events.push({ kind: 'tool' });
      else if (isNew(call.id)) events.push(...toolEvents(call));
    }
    return events;
  }

  return (bytes) => {
    const line = bytes.toString('latin1', 0, 9) === '{"$patch"' ? {} : asFields(parseJson(bytes));
    const prompt = held;
    if (line.projectHash) session = asText(line.sessionId) || undefined;
    held = line.type === 'user' ? promptIn(line, session) : undefined;
    const isCopy = line.type === 'gemini' && typeof line.content !== 'string' && !line.model;
    if (isCopy) return textOf(line.content) === FIXED_REPLY_TO_SUMMARY ? [{ kind: 'compaction' }] : [];
    const events = line.type === 'gemini' ? fromModel(line) : haltIn(line);
    const isReal = line.type === 'gemini' || events.length > 0 || asFields(line.$set).lastUpdated;
    return prompt && isReal && isNew(prompt.id) ? [prompt, ...events] : events;
  };
}
