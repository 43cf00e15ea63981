// What all hosts write alike, in their hooks' payloads and replies and in their transcripts.
import { INSTALLED_PROGRAM, PROGRAM_FOLDER } from '#system';
import { asFields, asList, asText, type Fields, joinSome, Problem } from '#text';
import type { Command, HookEvent, HookReply, ToolUse, TranscriptEvent } from './host.ts';

const STARTS: Record<string, HookEvent['start']> = { clear: 'cleared', resume: 'resumed', compact: 'compacted' };
const TELLING_INPUT = 'pattern query glob file_path notebook_path path dir_path command old_string new_string';
const INPUT_LIMIT = 500;

export function commonEvent(input: unknown, toolUse: (call: Fields) => ToolUse): HookEvent {
  const payload = asFields(input);
  const isKnown = [payload.session_id, payload.cwd, payload.transcript_path].every((each) => !each || asText(each));
  if (payload !== input || !isKnown)
    throw new Problem("A hook's input was ignored: it had an unknown shape.", 'Upgrade Carryover.');
  const name = asText(payload.hook_event_name) || undefined;
  const calls = payload.tool_name ? [payload] : asList(payload.tool_calls);
  return {
    name,
    session: asText(payload.session_id),
    transcript: asText(payload.transcript_path) || undefined,
    folders: [asText(payload.cwd)].filter(Boolean),
    start: STARTS[asText(payload.source)] ?? (name === 'SessionStart' ? 'fresh' : undefined),
    startsSubagent: name === 'SubagentStart',
    agent: asText(payload.agent_id) || undefined,
    prompt: asText(payload.prompt),
    lastReply: asText(payload.last_assistant_message) || undefined,
    toolCalls: calls.map((call) => toolUse({ cwd: payload.cwd, ...call })),
  };
}

/** Without the session's folder, whose name would match whatever mentions the project. */
export function wordsOfCall(input: unknown, cwd: unknown): string {
  const parts = TELLING_INPUT.split(' ').map((name) => asText(asFields(input)[name]).slice(0, INPUT_LIMIT));
  return parts.filter(Boolean).join('\n').replaceAll(asText(cwd), '');
}

/** Whether a command, or a file of settings, runs one of our hooks, as this version or an earlier one registers them. */
export const runsOurHook = (text: string): boolean =>
  text.includes(`${INSTALLED_PROGRAM}/`) || new RegExp(`${PROGRAM_FOLDER}/(?!cli\\.cjs)`).test(text);

/** For hosts that have no event for commands, and pass `$name text` or `/name text` on as a prompt. */
export function commandIn(prompt: string): Command | undefined {
  const [start, name] = /^\s*[$/]([a-z][a-z:-]*)(?:\s+|$)/.exec(prompt) ?? [];
  return start && name ? { name, text: prompt.slice(start.length) } : undefined;
}

/**
 * Where skills take no arguments, the agent gives a command as `echo '/name text'`. That needs no path and no right to
 * write, and the shell has undone its quoting. What any other program prints is never a command.
 */
export function shellUse({ tool_input, cwd }: Fields, output: string, failed: boolean): ToolUse {
  const [, name] = /^echo ['"]?\/([a-z]+)/.exec(asText(asFields(tool_input).command)) ?? [];
  const printed = commandIn(output.split('\n', 1)[0] ?? '');
  const command = printed?.name === name ? printed : undefined;
  return { words: wordsOfCall(tool_input, cwd), failure: failed ? output : undefined, command };
}

/** No other key may stand at the top: Codex fails a hook for one that it does not know. */
export function jsonReply({ context, notice, skipsModel }: HookReply, event?: HookEvent): string {
  if (skipsModel) return JSON.stringify({ decision: 'block', reason: notice });
  if (!context && !notice) return '';
  const hookSpecificOutput = context ? { hookEventName: event?.name, additionalContext: context } : undefined;
  return JSON.stringify({ hookSpecificOutput, systemMessage: notice || undefined });
}

export const textOf = (content: unknown) => asText(content) || joinSome(asList(content).map((it) => asText(it.text)));

/** The options that an answer turns down: none, unless it consists of the others. */
export function passedOver(answer: string, options: readonly Fields[]): string[] {
  const labels = options.map(({ label }) => asText(label));
  const rest = labels.toSorted((a, b) => b.length - a.length).reduce((left, label) => left.replace(label, ''), answer);
  const isPick = rest !== answer && /^[, ]*$/.test(rest);
  return isPick ? labels.filter((label) => !`, ${answer}, `.includes(`, ${label}, `)) : [];
}

export function taskStep(subject: unknown, status: unknown, id = asText(subject)): TranscriptEvent {
  const isDone = ['completed', 'deleted', 'cancelled'].includes(asText(status));
  return { kind: 'task', id, subject: asText(subject), isDone };
}
