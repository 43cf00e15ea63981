// Wiring Codex up, and finding its past sessions.
import { join } from 'node:path';
import { shellQuote } from '../../store/program.ts';
import { Problem } from '../../text/problem.ts';
import type { HookEntry, HostSetup } from '../host.ts';
import { HooksOff, launchCommand } from '../launch.ts';
import { firstFolderIn, headOf, isInside, namesIn } from '../past.ts';
import { commandPaths, skillFiles } from '../slash-commands.ts';
import { areHooksOff, codexHome, reviewedHooks } from './config.ts';
import { codex, REGISTRATIONS } from './host.ts';
import { modelCall } from './model.ts';

const HOOKS_FILE = { path: '.codex/hooks.json', isPersonal: false };

/** A change to a command costs every user a new review of it, so nothing here may vary with the version. */
const hookEntries = (isVendored: boolean): HookEntry[] =>
  REGISTRATIONS.map((registration) => {
    const commandWindows = launchCommand(registration, isVendored, codex.name);
    // The host uses the person's login shell, which may be fish.
    const command = `sh -c ${shellQuote(commandWindows)}`;
    // In seconds. The host allows a session's last hook no more than three.
    const timeout = registration.hook === 'session-end' ? 3 : 30;
    const group = { hooks: [{ type: 'command', command, commandWindows, timeout }] };
    return { ...registration, command: process.platform === 'win32' ? commandWindows : command, group };
  });

const TRUST_STEP = 'Start Codex here, trust the folder, then trust the hooks when it asks (or in /hooks).';

function obstacles(root: string): Problem[] {
  const config = join(codexHome(), 'config.toml');
  if (areHooksOff()) return [new HooksOff(config, '`hooks = false`')];
  const isReviewed = reviewedHooks().some((key) =>
    key.replaceAll('\\\\', '\\').startsWith(`${join(root, HOOKS_FILE.path)}:stop:`),
  );
  return isReviewed
    ? []
    : [new Problem('Codex runs no hook until you have trusted it, and you have not yet.', TRUST_STEP)];
}

/** All projects' sessions are filed together, by day. A subagent's prompts are not a person's. */
function pastTranscripts(roots: readonly string[]): string[] {
  const isOurs = (path: string): boolean => {
    const [meta = ''] = headOf(path).split('\n', 1);
    return isInside(firstFolderIn(meta), roots) && !/"source":\s*\{\s*"(?:subagent|internal)"/.test(meta);
  };
  return ['sessions', 'archived_sessions']
    .map((name) => join(codexHome(), name))
    .flatMap((folder) => namesIn(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.jsonl') && isOurs(path));
}

export const codexSetup: HostSetup = {
  host: codex,
  title: 'Codex',
  settingsFiles: [HOOKS_FILE],
  wiring: ({ isVendored }) => [{ ...HOOKS_FILE, entries: hookEntries(isVendored) }],
  commandFiles: skillFiles,
  rivalCommands: (name, root) => commandPaths(codex.name, name, root),
  nextStep: TRUST_STEP,
  obstacles,
  recognises: (head) => /^\s*\{[^{]*"type":\s*"(?:session_meta|event_msg|response_item|turn_context)"/.test(head),
  sampleTurn: (prompt, reply, timestamp) => [
    { timestamp, type: 'event_msg', payload: { type: 'user_message', message: prompt } },
    { timestamp, type: 'event_msg', payload: { type: 'agent_message', message: reply } },
  ],
  pastTranscripts,
  modelCall,
};
