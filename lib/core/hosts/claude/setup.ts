// Wiring Claude Code up, finding its past sessions, and asking its model.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Problem } from '../../text/problem.ts';
import type { HookEntry, HostSetup, Wiring, WiringOptions } from '../host.ts';
import { launchCommand, switchedOff } from '../launch.ts';
import { firstFolderIn, headOf, isInside, namesIn } from '../past.ts';
import { commandPaths, PROGRAM, SLASH_COMMANDS } from '../slash-commands.ts';
import { commandFile } from './command-file.ts';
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
const LATER_EVENTS: Record<string, { since: string; otherwise: string }> = {
  SubagentStart: { since: '2.1.76', otherwise: 'subagents start without long memory' },
  PostToolUseFailure: { since: '2.1.76', otherwise: 'a failed command brings no advice' },
  UserPromptExpansion: { since: '2.1.150', otherwise: '/reload-memory gives a shorter briefing' },
};

/** Through a shell on Windows, where it may be a .cmd file. */
function installedVersion(): string | undefined {
  const shell = process.platform === 'win32';
  const { stdout } = spawnSync('claude', ['--version'], {
    encoding: 'utf8',
    timeout: 10_000,
    shell,
    windowsHide: true,
  });
  return /^\d+\.\d+\.\d+/.exec(stdout ?? '')?.[0];
}

function wiring({ isLocal, isVendored }: WiringOptions): Wiring[] {
  const version = installedVersion();
  const isNewEnough = (since: string): boolean =>
    !!version && version.localeCompare(since, 'en', { numeric: true }) >= 0;
  const all = REGISTRATIONS.map((registration): HookEntry => {
    const { matcher } = registration;
    const command = launchCommand(registration, isVendored);
    return { ...registration, command, group: { matcher, hooks: [{ type: 'command', command, timeout: 30 }] } };
  });
  const lacking = all.flatMap(({ event }) => LATER_EVENTS[event] ?? []).filter(({ since }) => !isNewEnough(since));
  const known = all.filter(({ event }) => !lacking.some((later) => later === LATER_EVENTS[event]));
  const losses = [...new Set(lacking.map(({ otherwise }) => otherwise))].join('; ');
  const shortfall = version
    ? new Problem(`With Claude Code ${version}, ${losses}.`, 'Upgrade it, then run `carryover init`.')
    : new Problem(
        `Claude Code's version is unknown, so ${losses}.`,
        'Run `carryover init` where `claude --version` works.',
      );
  // Started in a subfolder, the host reads only the personal file. The same command in both runs once.
  return [
    ...(isLocal ? [] : [{ ...SHARED, entries: all.filter(({ event }) => !LATER_EVENTS[event]) }]),
    { ...PERSONAL, entries: known, allowed: ALLOWED, shortfall: losses ? shortfall : undefined },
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
