// The part of each host that only commands load: wiring it up, and what can keep its hooks from running.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { HINT_SCRIPT, INSTALLED_PROGRAM, MEMORY_FOLDER, PROGRAM_FOLDER, readText, shellQuote } from '#system';
import { joinSome, Problem, UsageProblem } from '#text';
import { PERSONAL_SETTINGS, SHARED_SETTINGS } from './claude/host.ts';
import { claudeHome, codexHome, geminiHome } from './files.ts';
import type { HookName } from './host.ts';
import { commandFile, PROGRAM, SLASH_COMMANDS, skillFile } from './slash-commands.ts';

type Events = Record<string, HookName[]>;
export type WiringOptions = { isLocal: boolean; isVendored: boolean };

/** What to put into one settings file: hooks by event, and the commands that the agent may run without asking. */
export type Wiring = { path: string; hooks: Record<string, object[]>; allowed?: string[]; remarks?: string[] };

/** Paths are from the project's root. */
export interface HostSetup {
  name: string;
  title: string;
  settingsFile: string;
  events: Events;
  handler(command: string, hook: HookName): object;
  commandFiles: Record<string, string>;
  /** What the person must do before the host runs the hooks. */
  nextStep: string;
  /** What in the person's own configuration keeps the host from running the project's hooks. */
  obstacle(root: string): Problem | undefined;
  transcriptStart: RegExp;
  /** The least that a transcript must hold to show a request, for trying the hooks out. */
  sampleLines(request: string): object[];
}

/** Nothing is recorded until it is put right. */
export class Broken extends Problem {}

/** The first of the files that has the setting decides. `pattern` captures its value. */
function switchedOff(paths: readonly string[], setting: string, pattern: RegExp, off: string): Broken | undefined {
  const valueIn = (path: string): string | undefined => pattern.exec(readText(path))?.[1];
  const path = paths.find(valueIn) ?? '';
  return valueIn(path) === off ? new Broken(`${path} turns all hooks off.`, `Remove ${setting} from it.`) : undefined;
}

const claude: HostSetup = {
  name: 'claude',
  title: 'Claude Code',
  settingsFile: SHARED_SETTINGS,
  // What every version has, since a teammate's may be older than this person's.
  events: {
    // The host limits each hook's output and not their sum, so a briefing takes two.
    SessionStart: ['session-start', 'long-memory'],
    UserPromptSubmit: ['prompt'],
    Stop: ['stop'],
    PreCompact: ['pre-compact'],
    SessionEnd: ['session-end'],
  },
  handler: (command) => ({ type: 'command', command, timeout: 30 }),
  commandFiles: Object.fromEntries(SLASH_COMMANDS.map((it) => [`.claude/commands/${it.name}.md`, commandFile(it)])),
  nextStep: 'Start Claude Code here (restart it if it is open), and trust the folder if it asks.',
  obstacle(root) {
    const paths = [join(root, PERSONAL_SETTINGS), join(root, SHARED_SETTINGS), join(claudeHome(), 'settings.json')];
    return switchedOff(paths, 'disableAllHooks', /"disableAllHooks"\s*:\s*(true|false)/, 'true');
  },
  transcriptStart: /"(?:parentUuid|leafUuid|messageId|sessionId)":|"type":\s*"(?:user|assistant)"/,
  sampleLines: (content) => [{ type: 'user', message: { content } }],
};

const codex: HostSetup = {
  name: 'codex',
  title: 'Codex',
  settingsFile: '.codex/hooks.json',
  events: { ...claude.events, UserPromptSubmit: ['prompt', 'long-memory'], PostToolUse: ['after-tools'] },
  handler(commandWindows, hook) {
    // The host allows a session's last hook no more than three seconds.
    const timeout = hook === 'session-end' ? 3 : 30;
    // It uses the person's login shell, which may be fish.
    return { type: 'command', command: `sh -c ${shellQuote(commandWindows)}`, commandWindows, timeout };
  },
  commandFiles: Object.fromEntries(SLASH_COMMANDS.map((it) => [`.agents/skills/${it.name}/SKILL.md`, skillFile(it)])),
  nextStep: 'Start Codex here, trust the folder, then trust the hooks when it asks (or in /hooks).',
  obstacle(root) {
    const config = join(codexHome(), 'config.toml');
    const off = switchedOff([config], '`hooks = false`', /^\s*(?:features\.)?hooks\s*=\s*(\w+)/m, 'false');
    const unescaped = readText(config).replaceAll('\\\\', '\\');
    if (off || unescaped.includes(`${join(root, codex.settingsFile)}:stop:`)) return off;
    return new Problem('Codex runs no hook until you have trusted it, and you have not yet.', codex.nextStep);
  },
  transcriptStart: /^\s*\{[^{]*"type":\s*"(?:session_meta|event_msg|response_item|turn_context)"/,
  sampleLines: (message) => [{ type: 'event_msg', payload: { type: 'user_message', message } }],
};

const gemini: HostSetup = {
  name: 'gemini',
  title: 'Gemini CLI',
  settingsFile: '.gemini/settings.json',
  // PreCompress is left out: it fires before every model request, and the transcript loses nothing to a compression.
  events: {
    SessionStart: ['session-start'],
    BeforeAgent: ['prompt'],
    AfterTool: ['after-tools'],
    AfterAgent: ['stop'],
    SessionEnd: ['session-end'],
  },
  // This host counts milliseconds.
  handler: (command, hook) => ({ name: `carryover-${hook}`, type: 'command', command, timeout: 30_000 }),
  commandFiles: codex.commandFiles,
  nextStep: 'Start Gemini CLI in this very folder (a subfolder has no hooks), and trust the folder when it asks.',
  obstacle(root) {
    const paths = [join(root, gemini.settingsFile), join(geminiHome(), 'settings.json')];
    return switchedOff(paths, 'hooksConfig', /"hooksConfig"\s*:\s*\{[^}]*"enabled"\s*:\s*(true|false)/, 'false');
  },
  transcriptStart: /^\s*\{[^{\n]*"projectHash":/,
  sampleLines: (content) => [{ type: 'user', content }, { $set: { lastUpdated: 'now' } }],
};

/** A transcript is offered to each in this order, so the least particular comes last. */
export const SETUPS: readonly HostSetup[] = [codex, gemini, claude];

export function setupNamed(name: string): HostSetup {
  const setup = SETUPS.find((each) => each.name === name);
  if (setup) return setup;
  throw new UsageProblem(`There is no host named "${name}".`, 'Choose from claude, codex, gemini.');
}

/** The other hosts would ignore a file with comments, and our hooks with it. */
export const allowsComments = (path: string): boolean => path === gemini.settingsFile;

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
export function launchCommand(setup: HostSetup, hook: HookName, isVendored: boolean, flag = ''): string {
  const vendored = `-e "${RUN_FROM_ABOVE}" ${PROGRAM_FOLDER}/${hook}.cjs`;
  const script = isVendored ? vendored : `"$HOME/${INSTALLED_PROGRAM}/${hook}.cjs"`;
  const run = joinSome(['node', script, setup !== claude && setup.name, flag, `2>${onlyInSh('/dev/null')}`], ' ');
  const explainFailure = onlyInSh(`eval test $? = 0 || (${GO_TO_ROOT}; sh ${PROGRAM_FOLDER}/${HINT_SCRIPT}) 2>&-`);
  return joinSome([run, hook === 'session-start' && explainFailure, 'exit 0'], '; ');
}

function hooksOn(events: Events, setup: HostSetup, isVendored: boolean): Wiring['hooks'] {
  const groupOf = (hook: HookName, place: number, hooks: HookName[]): object => {
    // The flag changes nothing, but any change to a command has to be trusted again by everyone who uses Codex.
    const flag = hooks[place + 1] === 'long-memory' ? '--work-only' : '';
    const matcher = hook === 'tool-failure' ? 'Bash|PowerShell' : undefined;
    return { matcher, hooks: [setup.handler(launchCommand(setup, hook, isVendored, flag), hook)] };
  };
  return Object.fromEntries(Object.entries(events).map(([event, hooks]) => [event, hooks.map(groupOf)]));
}

/** Only commands that read. */
export const ALLOWED = ['search', 'show', 'open'].map((command) => `Bash(${PROGRAM} ${command}:*)`);

export const CLAUDE_EVENTS: Events = {
  ...claude.events,
  UserPromptExpansion: ['slash-command', 'long-memory'],
  PostToolBatch: ['after-tools'],
  SubagentStart: ['long-memory'],
};

/** Up to 2.1.100, one unknown event makes it ignore the whole file, deny rules included. `lost` is what is left out. */
function claudeEvents(version = '0'): { events: Events; lost?: string } {
  const isAtLeast = (oldest: string): boolean => version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
  if (isAtLeast('2.1.150')) return { events: CLAUDE_EVENTS };
  const events: Events = { ...claude.events, PostToolUse: ['after-tools'] };
  const lost = '/reload-memory gives a shorter briefing';
  if (isAtLeast('2.1.76'))
    return { events: { ...events, SubagentStart: ['long-memory'], PostToolUseFailure: ['tool-failure'] }, lost };
  return { events, lost: `${lost}; subagents start without long memory; a failed command brings no advice` };
}

export function wiringsOf(setup: HostSetup, { isLocal, isVendored }: WiringOptions): Wiring[] {
  const shared = { path: setup.settingsFile, hooks: hooksOn(setup.events, setup, isVendored) };
  if (setup !== claude) return [shared];
  // On Windows it may be a .cmd file, which needs a shell.
  const options = { timeout: 10_000, shell: process.platform === 'win32', windowsHide: true };
  const version = /^\d+\.\d+\.\d+/.exec(`${spawnSync('claude', ['--version'], options).stdout}`)?.[0];
  const { events, lost } = claudeEvents(version);
  const remarks = [
    `The agent may run \`search\`, \`show\` and \`open\` without asking, by rules in ${PERSONAL_SETTINGS}.`,
  ];
  if (lost && version) remarks.push(`With Claude Code ${version}, ${lost}. Upgrade it, then run \`carryover init\`.`);
  if (!version)
    remarks.push(
      `Claude Code's version is unknown, so ${lost}. Run \`carryover init\` where \`claude --version\` works.`,
    );
  // Started in a subfolder, the host reads only the personal file. The same command in both runs once.
  const personal = { path: PERSONAL_SETTINGS, hooks: hooksOn(events, setup, isVendored), allowed: ALLOWED, remarks };
  return isLocal ? [personal] : [shared, personal];
}
