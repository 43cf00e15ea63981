// One question to Codex's model: no hooks, no tool that works, no project context and no session left behind.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../../text/problem.ts';
import { asFields, asText, parseJsonLines } from '../fields.ts';
import type { ModelCall, ModelRequest } from '../model-call.ts';
import { serverNames, smallModel } from './config.ts';

/** The host always offers a tool that runs scripts. Without `code_mode_host`, it refuses every one. */
const FEATURES_OFF =
  'hooks shell_tool shell_snapshot code_mode_host apps plugins goals memories view_image image_generation sleep_tool unbounded_connection_retries';

const SETTINGS = [
  'approval_policy="never"',
  'model_reasoning_effort="low"',
  'web_search="disabled"',
  'agents.enabled=false',
  'tools.experimental_request_user_input.enabled=false',
  'skills.include_instructions=false',
  'include_environment_context=false',
  'include_permissions_instructions=false',
  'project_doc_max_bytes=0',
  'notify=[]',
  // Not `--disable`, which fails on a feature that the installed version lacks.
  ...FEATURES_OFF.split(' ').map((name) => `features.${name}=false`),
];

export function modelCall({ system, prompt, model: chosen, useApiKey, scratch }: ModelRequest): ModelCall {
  const model = chosen || smallModel();
  const instructions = join(scratch, 'instructions.md');
  writeFileSync(instructions, system);
  const settings = [
    ...SETTINGS,
    ...serverNames().map((name) => `mcp_servers.${name}.enabled=false`),
    `model_instructions_file=${JSON.stringify(instructions)}`,
  ];
  return {
    program: 'codex',
    args: [
      ...['exec', '-C', scratch, '--ephemeral', '--skip-git-repo-check', '-s', 'read-only', '--json'],
      ...settings.flatMap((setting) => ['-c', setting]),
      ...(model ? ['-m', model] : []),
      '-',
    ],
    input: prompt,
    environment: useApiKey ? {} : { CODEX_API_KEY: undefined, OPENAI_API_KEY: undefined },
    readOutput,
  };
}

function readOutput(stdout: string): ReturnType<ModelCall['readOutput']> {
  const events = parseJsonLines(stdout);
  const failure = events.findLast(({ type }) => type === 'turn.failed');
  if (failure) {
    const cause = `Codex answered: ${asText(asFields(failure.error).message)}`;
    throw new Problem(cause, 'Check that `codex exec hello` answers, and run `codex login` if it asks.');
  }
  const message = events.map(({ item }) => asFields(item)).findLast(({ type }) => type === 'agent_message');
  return { reply: asText(message?.text) };
}
