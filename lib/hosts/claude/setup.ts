// Wiring Claude Code up, finding its past sessions, and asking its model.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { HookEntry, HookName, HostSetup } from '../host.ts';
import { launchCommand } from '../launch.ts';
import { readBytes } from '../lines.ts';
import { PROGRAM, SIGNATURE, SLASH_COMMANDS, type SlashCommand } from '../slash-commands.ts';
import { claude, EVENT_NAMES, projectsFolder, slugOf } from './host.ts';
import { modelCall } from './model.ts';

const HEAD_BYTES = 256 * 1024;

const hookEntries = (): HookEntry[] =>
  Object.entries(EVENT_NAMES).map(([hook, event]) => {
    const command = launchCommand(hook as HookName, `"\${CLAUDE_PROJECT_DIR:-.}"`);
    return { event, group: { hooks: [{ type: 'command', command, timeout: 30 }] } };
  });

function commandFile({ name, description, hint, instruction, fallback }: SlashCommand): string {
  return [
    '---',
    `description: ${JSON.stringify(description)}`,
    `argument-hint: ${JSON.stringify(hint)}`,
    'disable-model-invocation: true',
    ...(name === 'handoff' ? [`allowed-tools: Bash(${PROGRAM} handoff:*)`] : []),
    '---',
    SIGNATURE,
    `Carryover's hook has answered this command in the context beside it. ${instruction}`,
    '',
    `If there is no such answer, run \`${PROGRAM} ${fallback}\` at the project's root, with each argument quoted.`,
    '',
  ].join('\n');
}

/** Sessions started in a subfolder have a longer slug; so have those of `shop-2` beside `shop`. */
function pastTranscripts(roots: readonly string[]): string[] {
  const projects = projectsFolder();
  if (!existsSync(projects)) return [];
  const wasInside = (path: string): boolean => {
    const head = readBytes(path, 0, HEAD_BYTES).toString();
    const folder = /"cwd":\s*("(?:[^"\\]|\\.)*")/.exec(head)?.[1];
    const cwd: string = folder ? JSON.parse(folder) : '';
    return roots.some((root) =>
      cwd ? join(cwd, '/').startsWith(join(root, '/')) : path.startsWith(join(projects, slugOf(root), '/')),
    );
  };
  return readdirSync(projects, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && roots.some((root) => entry.name.startsWith(slugOf(root).slice(0, 200))))
    .flatMap(({ name }) => readdirSync(join(projects, name)).map((file) => join(projects, name, file)))
    .filter((path) => path.endsWith('.jsonl') && wasInside(path));
}

export const claudeSetup: HostSetup = {
  host: claude,
  title: 'Claude Code',
  // Started in a subfolder, the host reads only the personal file. The same command in both runs once.
  settingsFiles: ({ local }) => [
    ...(local ? [] : [{ path: '.claude/settings.json', isPersonal: false }]),
    { path: '.claude/settings.local.json', isPersonal: true },
  ],
  hookEntries,
  commandFiles: () =>
    Object.fromEntries(SLASH_COMMANDS.map((command) => [`.claude/commands/${command.name}.md`, commandFile(command)])),
  nextStep: 'Start Claude Code here (restart it if it is open), and trust the folder if it asks.',
  recognises: (head) => /"(?:parentUuid|leafUuid|messageId|sessionId)":|"type":\s*"(?:user|assistant)"/.test(head),
  pastTranscripts,
  modelCall,
};
