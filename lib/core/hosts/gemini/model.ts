// One question to Gemini CLI's model: no tools, no hooks, no project context and no session left behind.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Folder } from '../../store/folder.ts';
import { personalFolder } from '../../store/system.ts';
import { Problem } from '../../text/problem.ts';
import { asFields, asText, parseJsonLines } from '../fields.ts';
import type { ModelCall, ModelRequest } from '../model-call.ts';
import { chatFolders } from './home.ts';
import { withoutMentions } from './host.ts';

const SMALL_MODEL = 'flash';

/** The host has no flags for these. */
const SETTINGS = {
  hooksConfig: { enabled: false },
  tools: { core: [] },
  skills: { enabled: false },
  context: { fileName: 'no-context-file', includeDirectoryTree: false },
  general: { maxAttempts: 1 },
};

export function modelCall({ system, prompt, model, useApiKey, scratch }: ModelRequest): ModelCall {
  // Always the same folder, because the host keeps a record of each one that it has run in.
  const folder = new Folder(join(personalFolder('data'), 'curator'));
  const instructions = join(scratch, 'instructions.md');
  folder.write('.gemini/settings.json', JSON.stringify(SETTINGS));
  writeFileSync(instructions, system);
  return {
    program: 'gemini',
    args: [
      ...['-e', 'none', '--allowed-mcp-server-names', 'none', '-m', model || SMALL_MODEL],
      ...['-o', 'stream-json', '-p', 'Reply now.'],
    ],
    input: withoutMentions(prompt),
    environment: {
      GEMINI_SYSTEM_MD: instructions,
      // Otherwise the settings above would be ignored.
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      ...(!useApiKey && { GEMINI_API_KEY: undefined, GOOGLE_API_KEY: undefined }),
    },
    cwd: folder.root,
    readOutput,
    cleanUp() {
      for (const chats of chatFolders([folder.root])) rmSync(chats, { recursive: true, force: true });
    },
  };
}

function readOutput(stdout: string): ReturnType<ModelCall['readOutput']> {
  const events = parseJsonLines(stdout);
  const failure = events.findLast(({ error }) => error);
  if (failure) {
    const cause = `Gemini CLI answered: ${asText(asFields(failure.error).message)}`;
    throw new Problem(cause, 'Check that `gemini -p hello` answers, and log in with `gemini` if it asks.');
  }
  return { reply: events.map(({ role, content }) => (role === 'assistant' ? asText(content) : '')).join('') };
}
