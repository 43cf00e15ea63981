// The text files of the Claude Code plugin. The build writes them, and puts the bundles beside hooks.json.
import type { Registration } from '../host.ts';
import { commandFile, PLUGIN_PREFIX, PROGRAM, SLASH_COMMANDS } from '../slash-commands.ts';
import { claude, REGISTRATIONS } from './host.ts';

const BUNDLES = `\${CLAUDE_PLUGIN_ROOT}/hooks`;

const INIT = {
  name: 'init',
  description: 'Set Carryover up in this project; until then the plugin does nothing here',
  hint: '[--no-model] [--track]',
  instruction: "Pass Carryover's answer on in a few lines. Start no work.",
  fallback: 'init --plugin',
};

const README = `# Carryover

Session memory for coding agents, kept as Markdown in your project. Each turn is logged under \`.memory/\`, condensed,
and handed back when a session starts.

The plugin needs Node 20.19 or later, and does nothing in a project until you type \`/carryover:init\` there. Add
\`--no-model\` to keep it from refining the memory with your Claude login. It has no network code of its own.
After that, \`${PROGRAM} --help\` lists the other commands.
`;

interface Package {
  version: string;
  description: string;
  license: string;
}

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** With `args` no shell is involved, so it works on any system, wherever the plugin is kept. */
function hookGroup({ hook, flag, matcher }: Registration): object {
  const args = [`${BUNDLES}/${hook}.cjs`, claude.name, '--plugin', ...(flag ? [flag] : [])];
  return { matcher, hooks: [{ type: 'command', command: 'node', args, timeout: 30 }] };
}

/** By path from the plugin's root. */
export function pluginFiles({ version, description, license }: Package): Record<string, string> {
  const name = PLUGIN_PREFIX.slice(0, -1);
  const hooks = REGISTRATIONS.map(({ event }) => [
    event,
    REGISTRATIONS.filter((each) => each.event === event).map(hookGroup),
  ]);
  const commands = [INIT, ...SLASH_COMMANDS].map((command) => [
    `commands/${command.name}.md`,
    commandFile(command, '', command === INIT ? `node "${BUNDLES}/cli.cjs"` : PROGRAM),
  ]);
  return {
    '.claude-plugin/plugin.json': json({ name, version, description, license, author: { name: 'Carryover' } }),
    'README.md': README,
    'hooks/hooks.json': json({ hooks: Object.fromEntries(hooks) }),
    ...Object.fromEntries(commands),
  };
}
