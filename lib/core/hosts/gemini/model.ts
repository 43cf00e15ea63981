// One question to Gemini CLI's model. It gets a home of its own, with the person's login and none of their set-up.
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { Folder, OWNER_ONLY } from '../../store/folder.ts';
import { readIfPresent } from '../../store/system.ts';
import { asFields, asText, parseJsonLines } from '../fields.ts';
import { type Answer, hostError, type ModelCall, type ModelRequest } from '../model-call.ts';
import { geminiVariables } from '../routing.ts';
import { geminiHome, withoutMentions } from './host.ts';

const SMALL_MODEL = 'flash';
const LOGIN_FILES = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json'];

const SETTINGS = {
  hooksConfig: { enabled: false },
  // Vertex refuses an empty list. This tool sees only the empty folder.
  tools: { core: ['list_directory'] },
  skills: { enabled: false },
  context: { includeDirectoryTree: false },
  general: { maxAttempts: 1, enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
};

export function modelCall({ system, prompt, model, root, scratch }: ModelRequest): ModelCall {
  const home = new Folder(scratch, OWNER_ONLY);
  const [own, inProject] = [geminiHome(), join(root, '.gemini')].map(
    (folder) => parse(readIfPresent(join(folder, 'settings.json')) ?? '')?.security?.auth,
  );
  home.writeState('.gemini/settings.json', { ...SETTINGS, security: { auth: { ...own, ...inProject } } });
  for (const name of LOGIN_FILES) {
    const text = readIfPresent(join(geminiHome(), name));
    if (text) home.write(`.gemini/${name}`, text);
  }
  home.write('work/instructions.md', system);
  const environment = {
    ...geminiVariables(root),
    GEMINI_CLI_HOME: scratch,
    GEMINI_SYSTEM_MD: home.path('work/instructions.md'),
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  };
  const args = ['-m', model || SMALL_MODEL, '-o', 'stream-json', '-p', 'Reply now.'];
  return { program: 'gemini', args, input: withoutMentions(prompt), environment, cwd: home.path('work'), readOutput };
}

function readOutput(stdout: string): Answer {
  const events = parseJsonLines(stdout);
  const failure = events.findLast(({ error }) => error);
  if (failure) throw hostError('Gemini CLI', asText(asFields(failure.error).message));
  return { reply: events.map(({ role, content }) => (role === 'assistant' ? asText(content) : '')).join('') };
}
