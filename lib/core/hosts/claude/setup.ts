// Wiring Claude Code up, finding its past sessions, and asking its model.
import { join } from 'node:path';
import type { HookEntry, HostSetup } from '../host.ts';
import { launchCommand } from '../launch.ts';
import { firstFolderIn, headOf, isInside, namesIn } from '../past.ts';
import { SLASH_COMMANDS } from '../slash-commands.ts';
import { commandFile } from './command-file.ts';
import { claude, projectsFolder, REGISTRATIONS, slugOf } from './host.ts';
import { modelCall } from './model.ts';

const hookEntries = (): HookEntry[] =>
  REGISTRATIONS.map((registration) => {
    const command = launchCommand(registration, `"\${CLAUDE_PROJECT_DIR:-.}"`);
    return { event: registration.event, group: { hooks: [{ type: 'command', command, timeout: 30 }] } };
  });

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
  // Started in a subfolder, the host reads only the personal file. The same command in both runs once.
  settingsFiles: ({ local }) => [
    ...(local ? [] : [{ path: '.claude/settings.json', isPersonal: false }]),
    { path: '.claude/settings.local.json', isPersonal: true },
  ],
  hookEntries,
  commandFiles: () =>
    Object.fromEntries(SLASH_COMMANDS.map((command) => [`.claude/commands/${command.name}.md`, commandFile(command)])),
  nextStep: 'Start Claude Code here (restart it if it is open), and trust the folder if it asks.',
  offSwitch: /"(disableAllHooks)"\s*:\s*true/,
  recognises: (head) => /"(?:parentUuid|leafUuid|messageId|sessionId)":|"type":\s*"(?:user|assistant)"/.test(head),
  pastTranscripts,
  modelCall,
};
