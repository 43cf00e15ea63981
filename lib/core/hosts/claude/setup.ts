// Wiring Claude Code up, finding its past sessions, and asking its model.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Problem } from '../../text/problem.ts';
import type { HookEntry, HostSetup, Registration, Wiring, WiringOptions } from '../host.ts';
import { launchCommand, switchedOff } from '../launch.ts';
import { firstFolderIn, headOf, isInside, namesIn } from '../past.ts';
import { commandFile, commandPaths, PROGRAM, SLASH_COMMANDS } from '../slash-commands.ts';
import { claude, claudeHome, projectsFolder, REGISTRATIONS, slugOf } from './host.ts';
import { modelCall } from './model.ts';

const SHARED = { path: '.claude/settings.json', isPersonal: false };
const PERSONAL = { path: '.claude/settings.local.json', isPersonal: true };

/** Only commands that read. */
export const ALLOWED = ['search', 'show', 'open'].map((command) => `Bash(${PROGRAM} ${command}:*)`);

/**
 * Up to 2.1.100, one event that the host does not know makes it ignore the whole file, deny rules included. So these go
 * only into the personal file, and only from the oldest version that they were tried on.
 */
const LATER_EVENTS: Record<string, { since: string; otherwise?: string }> = {
  SubagentStart: { since: '2.1.76', otherwise: 'subagents start without long memory' },
  PostToolUseFailure: { since: '2.1.76', otherwise: 'a failed command brings no advice' },
  UserPromptExpansion: { since: '2.1.150', otherwise: '/reload-memory gives a shorter briefing' },
  PostToolBatch: { since: '2.1.150' },
};

/** For a version that reports no batches. Each call then starts a hook of its own. */
const SINGLE_CALLS: Registration[] = [
  { hook: 'after-tools', event: 'PostToolUse' },
  { hook: 'tool-failure', event: 'PostToolUseFailure', matcher: 'Bash|PowerShell' },
];

function installedVersion(): string | undefined {
  // On Windows it may be a .cmd file, which needs a shell.
  const options = {
    encoding: 'utf8',
    timeout: 10_000,
    shell: process.platform === 'win32',
    windowsHide: true,
  } as const;
  return /^\d+\.\d+\.\d+/.exec(spawnSync('claude', ['--version'], options).stdout ?? '')?.[0];
}

function wiring({ isLocal, isVendored }: WiringOptions): Wiring[] {
  const version = installedVersion();
  const knows = (event: string): boolean =>
    (version ?? '0').localeCompare(LATER_EVENTS[event]?.since ?? '0', 'en', { numeric: true }) >= 0;
  const all = [...REGISTRATIONS, ...(knows('PostToolBatch') ? [] : SINGLE_CALLS)].map((registration): HookEntry => {
    const command = launchCommand(registration, isVendored);
    const group = { matcher: registration.matcher, hooks: [{ type: 'command', command, timeout: 30 }] };
    return { ...registration, command, group };
  });
  const lost = new Set(all.flatMap(({ event }) => (!knows(event) && LATER_EVENTS[event]?.otherwise) || []));
  const [cause, fix] = version
    ? [`With Claude Code ${version},`, 'Upgrade it, then run `carryover init`.']
    : ["Claude Code's version is unknown, so", 'Run `carryover init` where `claude --version` works.'];
  const shortfall = lost.size > 0 ? new Problem(`${cause} ${[...lost].join('; ')}.`, fix) : undefined;
  const shared = all.filter(({ hook, event }) => !LATER_EVENTS[event] && hook !== 'after-tools');
  // Started in a subfolder, the host reads only the personal file. The same command in both runs once.
  return [
    ...(isLocal ? [] : [{ ...SHARED, entries: shared }]),
    { ...PERSONAL, entries: all.filter(({ event }) => knows(event)), allowed: ALLOWED, shortfall },
  ];
}

function obstacles(root: string): Problem[] {
  const paths = [join(root, PERSONAL.path), join(root, SHARED.path), join(claudeHome(), 'settings.json')];
  return switchedOff(paths, 'disableAllHooks', /"disableAllHooks"\s*:\s*(true|false)/, 'true');
}

/** Sessions started in a subfolder have a longer slug; so have those of `shop-2` beside `shop`. */
function pastTranscripts(roots: readonly string[]): string[] {
  const projects = projectsFolder();
  const wasInside = (path: string): boolean => {
    const cwd = firstFolderIn(headOf(path));
    const ownFolders = roots.map((root) => join(projects, slugOf(root)));
    return cwd ? isInside(cwd, roots) : isInside(path, ownFolders);
  };
  return namesIn(projects)
    .filter((name) => roots.some((root) => name.startsWith(slugOf(root).slice(0, 200))))
    .flatMap((name) => namesIn(join(projects, name)).map((file) => join(projects, name, file)))
    .filter((path) => path.endsWith('.jsonl') && wasInside(path));
}

export const claudeSetup: HostSetup = {
  host: claude,
  title: 'Claude Code',
  settingsFiles: [SHARED, PERSONAL],
  wiring,
  commandFiles: () =>
    Object.fromEntries(SLASH_COMMANDS.map((command) => [`.claude/commands/${command.name}.md`, commandFile(command)])),
  rivalCommands: (name, root) => commandPaths(claude.name, name, root),
  nextStep: 'Start Claude Code here (restart it if it is open), and trust the folder if it asks.',
  obstacles,
  recognises: (head) => /"(?:parentUuid|leafUuid|messageId|sessionId)":|"type":\s*"(?:user|assistant)"/.test(head),
  sampleTurn: (prompt, reply, timestamp) => [
    { type: 'user', uuid: 'prompt', timestamp, message: { role: 'user', content: prompt } },
    { type: 'assistant', uuid: 'reply', timestamp, message: { content: [{ type: 'text', text: reply }] } },
  ],
  pastTranscripts,
  modelCall,
};
