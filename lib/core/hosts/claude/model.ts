// One question to Claude Code's model: no tools, no hooks, no project context and no transcript left behind.
import { join } from 'node:path';
import { asFields, asNumber, asText, parseJson } from '../fields.ts';
import {
  type Answer,
  hostError,
  MODEL_FIX,
  type ModelCall,
  type ModelRequest,
  ModelUnavailable,
} from '../model-call.ts';
import { readFields } from '../routing.ts';
import { claudeHome } from './host.ts';

export const CHEAPEST = 'haiku';

const POLICY_FOLDERS = ['/etc/claude-code', '/Library/Application Support/ClaudeCode', 'C:/Program Files/ClaudeCode'];

/** As settings, because the person's own would win over the environment. */
const env = {
  // Otherwise an `@path` in a turn would send that file.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_MAX_RETRIES: '0',
  CLAUDE_CODE_EFFORT_LEVEL: 'low',
  MAX_THINKING_TOKENS: '0',
};

export function modelCall({ system, prompt, model }: ModelRequest): ModelCall {
  const lists = [
    ...['settings.json', 'remote-settings.json'].map((name) => join(claudeHome(), name)),
    ...POLICY_FOLDERS.map((folder) => join(folder, 'managed-settings.json')),
  ].map((path) => readFields(path).availableModels);
  // The host would silently take an allowed model instead, whatever it costs.
  if (!model && lists.some((list) => list && !String(list).includes(CHEAPEST)))
    throw new ModelUnavailable("Claude Code's `availableModels` leaves Haiku out.", MODEL_FIX);
  // Not `--bare`, which breaks subscription logins, nor `--json-schema`, which asks again for each fault in a reply.
  const args = [
    ...['-p', '--model', model || CHEAPEST, '--safe-mode', '--tools', '', '--strict-mcp-config'],
    ...['--disable-slash-commands', '--settings', JSON.stringify({ disableAllHooks: true, env })],
    ...['--no-session-persistence', '--system-prompt', system, '--output-format', 'json'],
  ];
  return { program: 'claude', args, input: prompt, environment: env, readOutput };
}

function readOutput(stdout: string): Answer {
  // With `verbose` in the person's settings, the result is the last of a list of messages.
  const output = asFields([parseJson(Buffer.from(stdout))].flat().at(-1));
  const { is_error, api_error_status, result, subtype, total_cost_usd } = output;
  if (is_error) throw hostError('Claude Code', `${api_error_status ?? ''} ${result || subtype}`.trim());
  return { reply: asText(result), cost: asNumber(total_cost_usd) };
}
