// The briefing's last lines: how the agent can use its memory.
import type { Host } from '../hosts/host.ts';
import { programOf } from '../store/program.ts';
import { memoryPath, type Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
import { escapeForPrompt } from './wording.ts';

export const guidance = (project: Project, _settings: Settings, _host: Host, _hasCurator: boolean): string =>
  `All of it is in ${escapeForPrompt(memoryPath(project))}/. You may run \`${programOf(project)} search <words>\`, \`show <id>\` and \`open\` at the project's root without asking.`;
