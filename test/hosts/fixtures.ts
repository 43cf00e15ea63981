// Transcripts as Codex and Gemini CLI write them, and the hooks called as each host calls them.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';

class Session {
  id = randomUUID();

  constructor(shop, settings, path) {
    Object.assign(this, { shop, settings, path: join(shop.home, path.replace('ID', this.id)) });
    shop.write(this.path, '');
  }

  line(fields) {
    appendFileSync(this.path, `${JSON.stringify(fields)}\n`);
    return this;
  }

  /** Runs a hook that `init` registered for an event, by default the first, and returns the JSON that it printed. */
  fire(event, fields = {}, cwd = '.', place = 0) {
    const [{ command }] = JSON.parse(this.shop.read(this.settings)).hooks[event][place].hooks;
    const folder = this.shop.path(cwd);
    const payload = { session_id: this.id, transcript_path: this.path, cwd: folder, hook_event_name: event, ...fields };
    const [, hook, host] = /([\w-]+)\.cjs" (\w+)/.exec(command);
    const { code, stdout, stderr } = this.shop.invoke(hook, [host], { cwd, input: JSON.stringify(payload) });
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return JSON.parse(stdout || '{}');
  }

  context(event, fields = {}) {
    return this.fire(event, fields).hookSpecificOutput?.additionalContext ?? '';
  }
}

const now = () => new Date().toISOString();

export class CodexSession extends Session {
  turnId = '';

  constructor(shop, meta = {}) {
    super(shop, '.codex/hooks.json', '.codex/sessions/2026/03/20/rollout-ID.jsonl');
    this.record('session_meta', { id: this.id, cwd: shop.root, source: 'cli', git: { branch: 'main' }, ...meta });
  }

  record(type, payload) {
    return this.line({ timestamp: now(), type, payload });
  }

  event(type, fields = {}) {
    return this.record('event_msg', { type, thread_id: this.id, turn_id: this.turnId, ...fields });
  }

  item(type, fields = {}) {
    this.itemId = randomUUID();
    return this.event('item_completed', { item: { type, id: this.itemId, ...fields } });
  }

  user(text) {
    this.turnId = randomUUID();
    return this.event('task_started').steer(text);
  }

  steer(text) {
    this.record('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
    return this.item('UserMessage', { content: [{ type: 'text', text }] });
  }

  reply(text) {
    return this.item('AgentMessage', { content: [{ type: 'Text', text }] }).event('task_complete');
  }

  shell(command, output, exitCode = 0) {
    const cwd = pathToFileURL(this.shop.root).href;
    const outcome = { status: exitCode ? 'failed' : 'completed', aggregated_output: output, exit_code: exitCode };
    return this.item('CommandExecution', { command: ['/bin/bash', '-lc', command], cwd, ...outcome });
  }

  /** What the agent is told after a shell command. */
  ran(command, output, exitCode = 0) {
    this.shell(command, output, exitCode);
    const call = { tool_name: 'Bash', tool_input: { command }, tool_response: output, tool_use_id: this.itemId };
    return this.context('PostToolUse', call);
  }

  edit(file, status = 'completed') {
    return this.item('FileChange', { changes: { [this.shop.path(file)]: { type: 'update' } }, status });
  }

  interrupt() {
    return this.event('turn_aborted', { reason: 'interrupted' });
  }

  compact() {
    return this.record('compacted', { message: 'A summary' }).item('ContextCompaction');
  }

  stop(fields = {}) {
    return this.fire('Stop', fields);
  }
}

export class GeminiSession extends Session {
  private readonly said = [];

  constructor(shop) {
    super(shop, '.gemini/settings.json', '.gemini/tmp/shop/chats/session-ID.jsonl');
    shop.write(join(shop.home, '.gemini/tmp/shop/.project_root'), shop.root);
    this.line({ sessionId: this.id, projectHash: 'ab12', kind: 'main' });
    this.message('user', [{ text: '<session_context>\nThis is the Gemini CLI.</session_context>' }]);
  }

  message(type, content, fields = {}) {
    this.last = { id: randomUUID(), timestamp: now(), type, content, ...fields };
    return this.line(this.last).line({ $set: { lastUpdated: now() } });
  }

  user(text, fields = {}) {
    this.said.push(['user', text]);
    return this.message('user', [{ text }], fields);
  }

  reply(text) {
    this.said.push(['gemini', text]);
    return this.message('gemini', text, { model: 'gemini-pro', tokens: { input: 100 } });
  }

  /** The message is written three times: bare, with the call scheduled, and with its result. */
  tool(name, args, output, status = 'success') {
    const { last } = this.message('gemini', '', { model: 'gemini-pro' });
    const call = { id: `${name}__${randomUUID()}`, name, args };
    const result = [{ functionResponse: { id: call.id, name, response: { output } } }];
    this.line({ ...last, toolCalls: [{ ...call, status: 'scheduled' }] });
    return this.line({ ...last, toolCalls: [{ ...call, status, result }] }).message('user', result);
  }

  shell(command, output, exitCode = 0) {
    const report = `${exitCode ? `Exit Code: ${exitCode}\n` : ''}Process Group PGID: 71`;
    return this.tool(
      'run_shell_command',
      { command },
      `<untrusted_context>\nOutput: ${output}\n${report}\n</untrusted_context>`,
    );
  }

  /** What the agent is told after a shell command. */
  ran(command, output, exitCode = 0) {
    const [{ functionResponse }] = this.shell(command, output, exitCode).last.content;
    const tool_response = { llmContent: functionResponse.response.output };
    return this.context('AfterTool', { tool_name: 'run_shell_command', tool_input: { command }, tool_response });
  }

  edit(file, status = 'success') {
    return this.tool('replace', { file_path: file }, 'Modified.', status === 'declined' ? 'cancelled' : status);
  }

  interrupt() {
    return this.message('info', 'Request cancelled.');
  }

  compact() {
    const summary = [
      ['user', 'Thinking first. <state_snapshot>A summary</state_snapshot>'],
      ['gemini', 'Got it. Thanks for the additional context!'],
    ];
    this.line({ $set: { sessionId: this.id } });
    for (const [type, text] of [...summary, ...this.said]) {
      this.line({ id: randomUUID(), timestamp: now(), type, content: [{ text }] });
    }
    return this.line({ $patch: { removeIds: [this.last.id] } }).line({ $set: { lastUpdated: now() } });
  }

  stop() {
    return this.fire('AfterAgent');
  }
}

export const SESSIONS = { codex: CodexSession, gemini: GeminiSession };
