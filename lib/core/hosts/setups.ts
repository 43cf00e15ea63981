// The part of each host that only commands load: wiring it up, and what can keep its hooks from running.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { HINT_SCRIPT, INSTALLED_PROGRAM, MEMORY_FOLDER, PROGRAM_FOLDER, readText, shellQuote } from '#system';
import { Problem, UsageProblem } from '#text';
import { claude, REGISTRATIONS as FOR_CLAUDE, SHARED_SETTINGS } from './claude/host.ts';
import { codex, REGISTRATIONS as FOR_CODEX } from './codex/host.ts';
import { REGISTRATIONS as FOR_GEMINI, gemini } from './gemini/host.ts';
import type { HookEntry, HostSetup, Registration, Wiring, WiringOptions } from './host.ts';
import { claudeHome, codexHome, geminiHome } from './past.ts';
import { commandFile, PROGRAM, SLASH_COMMANDS, skillFiles } from './slash-commands.ts';

const SHARED = { path: SHARED_SETTINGS, isPersonal: false };
const PERSONAL = { path: '.claude/settings.local.json', isPersonal: true };
const CODEX_HOOKS = { path: '.codex/hooks.json', isPersonal: false };
const GEMINI_HOOKS = { path: '.gemini/settings.json', isPersonal: false, allowsComments: true };

/** To sh this is a default value. To PowerShell it is the name of a variable that is not set, and so it is nothing. */
const onlyInSh = (words: string): string => `\${null-${words}}`;

/** Runs the script that is its first argument, looking for it from the session's folder up to the repository's top. */
const RUN_FROM_ABOVE =
  'let d=path.resolve(process.env.CLAUDE_PROJECT_DIR||process.cwd()),f;' +
  "while(!fs.existsSync(f=path.join(d,process.argv[1]))&&!fs.existsSync(d+'/.git')&&d!=(d=path.dirname(d)));require(f)";

/** Goes up from the session's folder to the project's. It has no braces, since one would end `onlyInSh`. */
const GO_TO_ROOT = `until [ -e .git -o -d ${MEMORY_FOLDER} -o . -ef .. ]; do cd .. || exit; done`;

/**
 * It names no machine's paths, so it can be committed, and means the same to sh and to PowerShell, whose version 5 has
 * no `||`. It always succeeds: to Gemini CLI, a failure means "ask the model again".
 */
function launchCommand({ hook, flag }: Registration, isVendored: boolean, hostName = ''): string {
  const vendored = `-e "${RUN_FROM_ABOVE}" ${PROGRAM_FOLDER}/${hook}.cjs`;
  const script = isVendored ? vendored : `"$HOME/${INSTALLED_PROGRAM}/${hook}.cjs"`;
  const run = ['node', script, hostName, flag, `2>${onlyInSh('/dev/null')}`].filter(Boolean).join(' ');
  const explainFailure = onlyInSh(`eval test $? = 0 || (${GO_TO_ROOT}; sh ${PROGRAM_FOLDER}/${HINT_SCRIPT}) 2>&-`);
  return [run, ...(hook === 'session-start' ? [explainFailure] : []), 'exit 0'].join('; ');
}

/** An obstacle that is certain to stop every hook. */
export class HooksOff extends Problem {}

/** The first of the files that has the setting decides. `pattern` captures its value. */
function switchedOff(paths: readonly string[], setting: string, pattern: RegExp, off: string): Problem[] {
  const valueIn = (path: string): string | undefined => pattern.exec(readText(path))?.[1];
  const path = paths.find(valueIn) ?? '';
  return valueIn(path) === off ? [new HooksOff(`${path} turns all hooks off.`, `Remove ${setting} from it.`)] : [];
}

/** Only commands that read. */
export const ALLOWED = ['search', 'show', 'open'].map((command) => `Bash(${PROGRAM} ${command}:*)`);

/**
 * Up to 2.1.100, one unknown event makes Claude Code ignore the whole file, deny rules included. So these go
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

function claudeWiring({ isLocal, isVendored }: WiringOptions): Wiring[] {
  // On Windows it may be a .cmd file, which needs a shell.
  const options = { timeout: 10_000, shell: process.platform === 'win32', windowsHide: true };
  const version = /^\d+\.\d+\.\d+/.exec(`${spawnSync('claude', ['--version'], options).stdout}`)?.[0];
  const knows = (event: string): boolean =>
    (version ?? '0').localeCompare(LATER_EVENTS[event]?.since ?? '0', 'en', { numeric: true }) >= 0;
  const all = [...FOR_CLAUDE, ...(knows('PostToolBatch') ? [] : SINGLE_CALLS)].map((registration): HookEntry => {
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
  const personal = { ...PERSONAL, entries: all.filter(({ event }) => knows(event)), allowed: ALLOWED, shortfall };
  // Started in a subfolder, the host reads only the personal file. The same command in both runs once.
  return isLocal ? [personal] : [{ ...SHARED, entries: shared }, personal];
}

const claudeSetup: HostSetup = {
  host: claude,
  title: 'Claude Code',
  settingsFiles: [SHARED, PERSONAL],
  wiring: claudeWiring,
  commandFiles: () =>
    Object.fromEntries(SLASH_COMMANDS.map((it) => [`.claude/commands/${it.name}.md`, commandFile(it)])),
  nextStep: 'Start Claude Code here (restart it if it is open), and trust the folder if it asks.',
  obstacles(root) {
    const paths = [join(root, PERSONAL.path), join(root, SHARED.path), join(claudeHome(), 'settings.json')];
    return switchedOff(paths, 'disableAllHooks', /"disableAllHooks"\s*:\s*(true|false)/, 'true');
  },
  recognises: (head) => /"(?:parentUuid|leafUuid|messageId|sessionId)":|"type":\s*"(?:user|assistant)"/.test(head),
  sampleTurn: (prompt, reply, timestamp) => [
    { type: 'user', uuid: 'prompt', timestamp, message: { role: 'user', content: prompt } },
    { type: 'assistant', uuid: 'reply', timestamp, message: { content: [{ type: 'text', text: reply }] } },
  ],
};

/** A change to a command costs every user a new review of it, so nothing here may vary with the version. */
function codexEntry(registration: Registration, isVendored: boolean): HookEntry {
  const commandWindows = launchCommand(registration, isVendored, codex.name);
  // The host uses the person's login shell, which may be fish.
  const command = `sh -c ${shellQuote(commandWindows)}`;
  // In seconds. The host allows a session's last hook no more than three.
  const timeout = registration.hook === 'session-end' ? 3 : 30;
  const group = { hooks: [{ type: 'command', command, commandWindows, timeout }] };
  return { ...registration, command: process.platform === 'win32' ? commandWindows : command, group };
}

const codexSetup: HostSetup = {
  host: codex,
  title: 'Codex',
  settingsFiles: [CODEX_HOOKS],
  wiring: ({ isVendored }) => [{ ...CODEX_HOOKS, entries: FOR_CODEX.map((each) => codexEntry(each, isVendored)) }],
  commandFiles: skillFiles,
  nextStep: 'Start Codex here, trust the folder, then trust the hooks when it asks (or in /hooks).',
  obstacles(root) {
    const config = join(codexHome(), 'config.toml');
    const off = switchedOff([config], '`hooks = false`', /^\s*(?:features\.)?hooks\s*=\s*(\w+)/m, 'false');
    const isTrusted = readText(config)
      .replaceAll('\\\\', '\\')
      .includes(`${join(root, CODEX_HOOKS.path)}:stop:`);
    if (off.length > 0 || isTrusted) return off;
    return [new Problem('Codex runs no hook until you have trusted it, and you have not yet.', codexSetup.nextStep)];
  },
  recognises: (head) => /^\s*\{[^{]*"type":\s*"(?:session_meta|event_msg|response_item|turn_context)"/.test(head),
  sampleTurn: (prompt, reply, timestamp) => [
    { timestamp, type: 'event_msg', payload: { type: 'user_message', message: prompt } },
    { timestamp, type: 'event_msg', payload: { type: 'agent_message', message: reply } },
  ],
};

function geminiEntry(registration: Registration, isVendored: boolean): HookEntry {
  const [name, command] = [`carryover-${registration.hook}`, launchCommand(registration, isVendored, gemini.name)];
  // This host counts milliseconds.
  return { ...registration, command, group: { hooks: [{ name, type: 'command', command, timeout: 30_000 }] } };
}

export const geminiSetup: HostSetup = {
  host: gemini,
  title: 'Gemini CLI',
  settingsFiles: [GEMINI_HOOKS],
  wiring: ({ isVendored }) => [{ ...GEMINI_HOOKS, entries: FOR_GEMINI.map((each) => geminiEntry(each, isVendored)) }],
  commandFiles: skillFiles,
  nextStep: 'Start Gemini CLI in this very folder (a subfolder has no hooks), and trust the folder when it asks.',
  obstacles(root) {
    const paths = [join(root, GEMINI_HOOKS.path), join(geminiHome(), 'settings.json')];
    return switchedOff(paths, 'hooksConfig', /"hooksConfig"\s*:\s*\{[^}]*"enabled"\s*:\s*(true|false)/, 'false');
  },
  recognises: (head) => /^\s*\{[^{\n]*"projectHash":/.test(head),
  sampleTurn: (prompt, reply, timestamp) => [
    { id: 'prompt', timestamp, type: 'user', content: [{ text: prompt }] },
    { id: 'reply', timestamp, type: 'gemini', content: reply },
  ],
};

/** A transcript is offered to each in this order, so the least particular comes last. */
export const SETUPS: readonly HostSetup[] = [codexSetup, geminiSetup, claudeSetup];

export function setupNamed(name: string): HostSetup {
  const setup = SETUPS.find(({ host }) => host.name === name);
  if (setup) return setup;
  throw new UsageProblem(`There is no host named "${name}".`, 'Choose from claude, codex, gemini.');
}
