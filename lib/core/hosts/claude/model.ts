// One question to Claude Code's model: no tools, no hooks, no project context and no transcript left behind.
import { Problem } from '../../text/problem.ts';
import { asFields, asNumber, asText, parseJson } from '../fields.ts';
import type { ModelCall, ModelRequest } from '../model-call.ts';

const CHEAPEST = 'haiku';

export function modelCall({ system, prompt, replySchema, model, useApiKey }: ModelRequest): ModelCall {
  return {
    program: 'claude',
    // Not `--bare`, which breaks subscription logins, nor `--setting-sources ""`, which breaks `apiKeyHelper`.
    args: [
      ...['-p', '--model', model || CHEAPEST, '--safe-mode', '--tools', '', '--strict-mcp-config'],
      ...['--disable-slash-commands', '--settings', '{"disableAllHooks":true}', '--no-session-persistence'],
      ...['--system-prompt', system, '--json-schema', JSON.stringify(replySchema), '--output-format', 'json'],
    ],
    input: prompt,
    environment: {
      // Otherwise an `@path` in a turn would send that file.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
      // Otherwise a refusal is retried for minutes.
      CLAUDE_CODE_MAX_RETRIES: '0',
      // With `-p`, a key is billed without asking, even if the person has a subscription.
      ...(!useApiKey && { ANTHROPIC_API_KEY: undefined }),
    },
    readOutput,
  };
}

function readOutput(stdout: string): ReturnType<ModelCall['readOutput']> {
  // With `verbose` in the person's settings, the result is the last of a list of messages.
  const output = asFields([parseJson(Buffer.from(stdout))].flat().at(-1));
  if (output.is_error) {
    const status = asNumber(output.api_error_status);
    const cause = `Claude Code answered${status ? ` with status ${status}` : ''}: ${asText(output.result) || asText(output.subtype)}`;
    throw new Problem(cause, 'Check that `claude -p hello` answers, and log in with `claude` if it asks.');
  }
  return { reply: output.structured_output ?? output.result ?? stdout, cost: asNumber(output.total_cost_usd) };
}
