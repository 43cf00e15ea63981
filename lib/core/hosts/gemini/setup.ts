// Wiring Gemini CLI up, and finding its past sessions.
import { join } from 'node:path';
import type { Problem } from '../../text/problem.ts';
import type { HookEntry, HostSetup } from '../host.ts';
import { launchCommand, switchedOff } from '../launch.ts';
import { namesIn } from '../past.ts';
import { registrations } from '../protocol.ts';
import { commandPaths, skillFiles } from '../slash-commands.ts';
import { chatFolders, geminiHome } from './home.ts';
import { EVENT_NAMES, gemini } from './host.ts';
import { modelCall } from './model.ts';

const TIMEOUT_MS = 30_000;
const SETTINGS = { path: '.gemini/settings.json', isPersonal: false, allowsComments: true };

const hookEntries = (isVendored: boolean): HookEntry[] =>
  registrations(EVENT_NAMES).map((registration) => {
    const name = `carryover-${registration.hook}`;
    const command = launchCommand(registration, isVendored, gemini.name);
    return { ...registration, command, group: { hooks: [{ name, type: 'command', command, timeout: TIMEOUT_MS }] } };
  });

function obstacles(root: string): Problem[] {
  const paths = [join(root, SETTINGS.path), join(geminiHome(), 'settings.json')];
  return switchedOff(paths, 'hooksConfig', /"hooksConfig"\s*:\s*\{[^}]*"enabled"\s*:\s*(true|false)/, 'false');
}

/** Subagents' sessions lie a level deeper. */
const pastTranscripts = (roots: readonly string[]): string[] =>
  chatFolders(roots).flatMap((chats) =>
    namesIn(chats).flatMap((name) => (/^session-.*\.jsonl$/.test(name) ? join(chats, name) : [])),
  );

export const geminiSetup: HostSetup = {
  host: gemini,
  title: 'Gemini CLI',
  settingsFiles: [SETTINGS],
  wiring: ({ isVendored }) => [{ ...SETTINGS, entries: hookEntries(isVendored) }],
  commandFiles: skillFiles,
  rivalCommands: (name, root) => commandPaths(gemini.name, name, root),
  nextStep:
    'Start Gemini CLI in this very folder (in a subfolder it finds no hooks), and trust the folder when it asks.',
  obstacles,
  recognises: (head) => /^\s*\{[^{\n]*"projectHash":/.test(head),
  sampleTurn: (prompt, reply, timestamp) => [
    { id: 'prompt', timestamp, type: 'user', content: [{ text: prompt }] },
    { id: 'reply', timestamp, type: 'gemini', content: reply },
  ],
  pastTranscripts,
  modelCall,
};
