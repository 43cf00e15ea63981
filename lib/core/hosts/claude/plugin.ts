// The text files of the Claude Code plugin and of the mod. Each wants a `cli.cjs` beside its hooks.json.
import { formatJson } from '#text';
import { CLAUDE_EVENTS } from '../setups.ts';
import { commandFile, PLUGIN_PREFIX, PROGRAM, SLASH_COMMANDS, type SlashCommand } from '../slash-commands.ts';
import { modSource } from './assets.mjs';

const BUNDLES = `\${CLAUDE_PLUGIN_ROOT}/hooks`;

const INIT = {
  name: 'init',
  description: 'Set Carryover up in this project; until then the plugin does nothing here',
  hint: '[--no-model] [--track]',
  instruction: "Pass Carryover's answer on in a few lines. Start no work.",
  fallback: 'init --plugin',
};

/** With `args` no shell is involved, so it works on any system, wherever the plugin is kept. */
const hookGroup = (hook: string): object => ({
  hooks: [{ type: 'command', command: 'node', args: [`${BUNDLES}/${hook}.cjs`, 'claude', '--plugin'], timeout: 30 }],
});

export const modFiles = (manifest: object, hooks?: object): Record<string, string> => ({
  '.claude-plugin/plugin.json': formatJson({ ...manifest, author: { name: 'Carryover' } }),
  'hooks/hooks.json': formatJson({ hooks, modules: ['./mod.ts'] }),
  'hooks/mod.ts': modSource,
});

export function pluginFiles({ version, description, license }: Record<string, string>): Record<string, string> {
  const hooks = Object.entries(CLAUDE_EVENTS).map(([event, scripts]) => [event, scripts.map(hookGroup)]);
  const fileOf = (it: SlashCommand) => commandFile(it, '', it === INIT ? `node "${BUNDLES}/cli.cjs"` : PROGRAM);
  const commands = [INIT, ...SLASH_COMMANDS].map((command) => [`commands/${command.name}.md`, fileOf(command)]);
  const manifest = { name: PLUGIN_PREFIX.slice(0, -1), version, description, license };
  return { ...modFiles(manifest, Object.fromEntries(hooks)), ...Object.fromEntries(commands) };
}
