import type { Host } from '#hosts';
import type { Project } from '#store';
import { PROGRAM_FOLDER, programOf } from '#system';
import { joinSome } from '#text';
import { isCuratorWorking } from '../curator/state.ts';
import { escapeForPrompt } from './wording.ts';

/** Notes that come with a tool's result are taken for an injection unless they were announced. */
export const MORE_TO_COME = 'More notes may follow your tool calls.';

export function guidance(project: Project, host: Host): string {
  const program = escapeForPrompt(programOf(project));
  // Until `init` is run again after an upgrade, no hook follows the tools, and none would answer the agent.
  if (!project.hasFile(`${PROGRAM_FOLDER}/after-tools.cjs`, project.root))
    return `You may run \`${program} search <words>\`, \`show <id>\` and \`open\` at the project's root without asking.`;
  const lines = [
    host.hasSkillCalls ? 'Your memory skills:' : "Run `echo '/<command>'` alone to use your memory:",
    '`recall <words or day>` searches; `remember <one clear sentence>` keeps a fact;',
    '`memories` lists, and `memories wrong <number> [right text]` corrects what the user calls outdated.',
    !isCuratorWorking(project) && 'Only you keep facts here: remember each decision, habit or lesson that will last.',
    `\`${program} show <id>\` at the root gives a whole turn.`,
    project.settings.reminders && MORE_TO_COME,
  ];
  return joinSome(lines, ' ');
}
