// Wiring Gemini CLI up, and finding its past sessions.
import { join } from 'node:path';
import { Problem } from '../../text/problem.ts';
import type { HookEntry, HookName, HostSetup } from '../host.ts';
import { launchCommand } from '../launch.ts';
import { headOf, namesIn } from '../past.ts';
import { skillFiles } from '../slash-commands.ts';
import { chatFolders, geminiHome } from './home.ts';
import { EVENT_NAMES, gemini } from './host.ts';
import { modelCall } from './model.ts';

const SETTINGS_FILE = '.gemini/settings.json';
const TIMEOUT_MS = 30_000;

/** The command must never fail: to this host, any exit code but 0 or 1 means "ask the model again". */
const hookEntries = (): HookEntry[] =>
  Object.entries(EVENT_NAMES).map(([hook, event]) => {
    const command = launchCommand(hook as HookName, '$GEMINI_PROJECT_DIR', gemini.name);
    return { event, group: { hooks: [{ name: `carryover-${hook}`, type: 'command', command, timeout: TIMEOUT_MS }] } };
  });

/** The file may have comments, so it is searched and not parsed. */
const obstacles = (root: string): Problem[] =>
  [join(root, SETTINGS_FILE), join(geminiHome(), 'settings.json')]
    .filter((path) => /"hooksConfig"\s*:\s*\{[^}]*"enabled"\s*:\s*false/.test(headOf(path)))
    .map((path) => new Problem(`${path} turns all hooks off.`, 'Remove hooksConfig.enabled from it.'));

/** Subagents' sessions lie a level deeper. */
const pastTranscripts = (roots: readonly string[]): string[] =>
  chatFolders(roots).flatMap((chats) =>
    namesIn(chats).flatMap((name) => (/^session-.*\.jsonl$/.test(name) ? join(chats, name) : [])),
  );

export const geminiSetup: HostSetup = {
  host: gemini,
  title: 'Gemini CLI',
  settingsFiles: () => [{ path: SETTINGS_FILE, isPersonal: false }],
  hookEntries,
  commandFiles: skillFiles,
  nextStep:
    'Start Gemini CLI in this very folder (in a subfolder it finds no hooks), and trust the folder when it asks.',
  obstacles,
  recognises: (head) => /^\s*\{[^{\n]*"projectHash":/.test(head),
  pastTranscripts,
  modelCall,
};
