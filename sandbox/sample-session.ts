// Writes a transcript as Claude Code would, and calls the hooks as it would.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { slugOf } from '../lib/core/hosts/files.ts';
import type { HookName } from '../lib/core/hosts/host.ts';

const LINE_GAP_MS = 10;

export const EVENT_NAMES: Partial<Record<HookName, string>> = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  'slash-command': 'UserPromptExpansion',
  'after-tools': 'PostToolBatch',
  stop: 'Stop',
  'pre-compact': 'PreCompact',
  'session-end': 'SessionEnd',
};

export interface Result {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd?: string;
  input?: string;
  env?: Record<string, string>;
}

/** The project that a session runs in. */
interface Place {
  home: string;
  path(name: string): string;
  hook(name: HookName, payload: object, options?: RunOptions): Result;
}

export interface SessionOptions {
  id?: string;
  branch?: string;
  cwd?: string;
  /** When it begins. Without it, each line is dated as it is written. */
  at?: string | number;
  /** `sdk-cli` for a scripted run. */
  entrypoint?: string;
}

export class SampleSession {
  readonly id: string;
  readonly path: string;
  readonly cwd: string;
  branch: string;
  /** The size of the context that replies report. */
  tokens = 1000;
  private readonly scratch: Place;
  private readonly entrypoint: string;
  private clock?: number;
  private parent: string | null = null;
  private lastReply?: string;

  constructor(
    scratch: Place,
    { id = randomUUID(), branch = 'main', cwd = '.', at, entrypoint = 'cli' }: SessionOptions,
  ) {
    this.scratch = scratch;
    this.id = id;
    this.branch = branch;
    this.cwd = scratch.path(cwd);
    this.entrypoint = entrypoint;
    this.path = join(scratch.home, '.claude/projects', slugOf(this.cwd), `${id}.jsonl`);
    mkdirSync(dirname(this.path), { recursive: true });
    if (at !== undefined) this.at(at);
  }

  at(time: string | number): this {
    this.clock = new Date(time).getTime();
    return this;
  }

  /** A line's text, without writing it. */
  format(fields: object): string {
    const [parentUuid, uuid] = [this.parent, randomUUID()];
    const timestamp = new Date(this.clock ?? Date.now()).toISOString();
    this.parent = uuid;
    if (this.clock !== undefined) this.clock += LINE_GAP_MS;
    const { cwd, id: sessionId, branch: gitBranch, entrypoint } = this;
    return `${JSON.stringify({ parentUuid, isSidechain: false, ...fields, uuid, timestamp, entrypoint, cwd, sessionId, gitBranch })}\n`;
  }

  line(fields: object): this {
    appendFileSync(this.path, this.format(fields));
    return this;
  }

  user(text: string, fields: object = {}): this {
    this.lastReply = undefined;
    return this.line({ type: 'user', message: { role: 'user', content: text }, ...fields });
  }

  /** Words in the middle of a turn. */
  say(text: string): this {
    return this.assistant({ type: 'text', text }, 'tool_use');
  }

  /** The turn's closing words. */
  reply(text: string): this {
    this.lastReply = text;
    return this.assistant({ type: 'text', text }, 'end_turn');
  }

  /** A whole turn without tools. */
  turn(request: string, reply: string): this {
    return this.user(request).reply(reply);
  }

  tool(name: string, input: object, content: string, toolUseResult: unknown = {}, isError = false): this {
    const id = `toolu_${randomUUID()}`;
    this.assistant({ type: 'tool_use', id, name, input }, 'tool_use');
    const result = { tool_use_id: id, type: 'tool_result', content, is_error: isError };
    return this.line({ type: 'user', message: { role: 'user', content: [result] }, toolUseResult });
  }

  bash(command: string, output: string, exitCode = 0): this {
    if (exitCode === 0)
      return this.tool('Bash', { command }, output, { stdout: output, stderr: '', interrupted: false });
    const failure = `Exit code ${exitCode}\n${output}`;
    return this.tool('Bash', { command }, failure, `Error: ${failure}`, true);
  }

  edit(file: string): this {
    const filePath = join(this.cwd, file);
    return this.tool('Edit', { file_path: filePath }, `The file ${filePath} has been updated.`, { filePath });
  }

  compact(summary = 'This session is being continued from a previous conversation.'): this {
    this.line({ type: 'system', subtype: 'compact_boundary', content: 'Conversation compacted' });
    return this.line({ type: 'user', message: { role: 'user', content: summary }, isCompactSummary: true });
  }

  payload(hook: HookName, fields: object = {}): object {
    const last = hook === 'stop' ? { last_assistant_message: this.lastReply } : {};
    return {
      session_id: this.id,
      transcript_path: this.path,
      cwd: this.cwd,
      hook_event_name: EVENT_NAMES[hook],
      ...last,
      ...fields,
    };
  }

  hook(name: HookName, fields: object = {}, options: RunOptions = {}): Result {
    return this.scratch.hook(name, this.payload(name, fields), options);
  }

  stop(fields: object = {}): Told {
    return told(this.hook('stop', fields));
  }

  start(source = 'startup'): Told {
    return told(this.hook('session-start', { source }));
  }

  prompt(prompt: string): Told {
    return told(this.hook('prompt', { prompt }));
  }

  /** What the hook says after a tool call. The transcript is not written to. `fields` may name a subagent. */
  used(name: string, input: object, response = '', fields: object = {}): Told {
    const call = { tool_name: name, tool_input: input, tool_response: response };
    return told(this.hook('after-tools', { tool_calls: [call], ...fields }));
  }

  fail(command: string, output: string): Told {
    return this.used('Bash', { command }, `Exit code 1\n${output}`);
  }

  /** The agent calls a command by itself. */
  skill(skill: string, args = '', fields: object = {}): Told {
    const response = `Launching skill: ${skill}`;
    return this.tool('Skill', { skill, args }, response).used('Skill', { skill, args }, response, fields);
  }

  slash(name: string, text = ''): Told {
    return told(this.hook('slash-command', { command_name: name, command_args: text }));
  }

  private assistant(block: object, stopReason: string): this {
    const usage = { input_tokens: this.tokens, output_tokens: 10 };
    return this.line({
      type: 'assistant',
      message: { role: 'assistant', content: [block], stop_reason: stopReason, usage },
    });
  }
}

/** What a hook told the model and the user. */
export interface Told {
  context: string;
  notice: string;
}

function told({ code, stdout, stderr }: Result): Told {
  if (code !== 0 || stderr) throw new Error(`A hook exited with ${code}: ${stderr}`);
  const { hookSpecificOutput, systemMessage } = JSON.parse(stdout || '{}');
  return { context: hookSpecificOutput?.additionalContext ?? '', notice: systemMessage ?? '' };
}
