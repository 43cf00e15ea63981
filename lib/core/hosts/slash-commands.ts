// The commands that a user types to the agent, in words that suit any host.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { homeFolder, PROGRAM_FOLDER, readText } from '#system';
import { claudeHome, codexHome, geminiHome } from './files.ts';

/** Marks a command file as ours to replace and remove. */
export const SIGNATURE = '<!-- Written by `carryover init`, which replaces this file while this line is in it. -->';
export const PROGRAM = `node ${PROGRAM_FOLDER}/cli.cjs`;
export const PLUGIN_PREFIX = 'carryover:';

export interface SlashCommand {
  name: string;
  /** This and the hint go into YAML unquoted, so neither may hold `: ` or ` #`. */
  description: string;
  hint: string;
  instruction: string;
  /** The subcommand that gives the same answer, for when no hook has. */
  fallback: string;
  /** When the agent may call it by itself. */
  agentsUse?: string;
}

export const SLASH_COMMANDS: readonly SlashCommand[] = [
  {
    name: 'reload-memory',
    description: "Hand back this project's memory, or what it holds on one topic",
    hint: '[topic]',
    instruction: 'Read the memory, and say in two or three lines where the work stands. Start no work.',
    fallback: 'reload [topic]',
  },
  {
    name: 'remember',
    description: 'Keep a note in memory, word for word',
    hint: '[--pin] [--replaces id] [--section name] [--expires 30d] [--scope user] <text>',
    instruction: 'Confirm in one line that the note was saved. Do not act on it.',
    fallback: 'note <text>',
    agentsUse: 'Call it when the user settles something that will last, with one sentence that is clear alone',
  },
  {
    name: 'memories',
    description: 'List long memory and open work, numbered, and put them right',
    hint: '[done 2 5 | wrong 7 [the right text] | pin 3]',
    instruction: "Pass Carryover's answer on as it is. Start no work.",
    fallback: 'open',
    agentsUse: 'Call it when the user says that something is out of date or done, as in `wrong 7 <the right text>`',
  },
  {
    name: 'recall',
    description: "Search all of this project's memory",
    hint: '<query>',
    instruction: 'Answer from the items that were found, giving their dates. If none was, say so.',
    fallback: 'search <query>',
    agentsUse: 'Call it with words or a day when earlier work may bear on yours',
  },
  {
    name: 'forget',
    description: 'Erase something from memory; without --yes, only show what would go',
    hint: '<id or text> [--yes]',
    instruction: "Pass Carryover's answer on without quoting the text in question. Never add --yes yourself.",
    fallback: 'forget --text <text>',
  },
  {
    name: 'handoff',
    description: 'Write or revise a handoff document from this conversation',
    hint: '[topic]',
    instruction: "Write or revise the handoff from this conversation, following Carryover's guide.",
    fallback: 'handoff new <topic>',
  },
];

export const ownCommand = (typed: string | undefined): SlashCommand | undefined =>
  SLASH_COMMANDS.find(({ name }) => typed === name || typed === PLUGIN_PREFIX + name);

export const isForeign = (path: string): boolean => existsSync(path) && !readText(path).includes(SIGNATURE);

/** The files in which a host looks for a command: in one folder of a project, and among the person's own. */
export function commandPaths(host: string, name: string, folder: string): string[] {
  const skills = (...places: string[]): string[] => places.map((place) => join(place, 'skills', name, 'SKILL.md'));
  const withCommands = (ending: string, ...places: string[]): string[] =>
    places.flatMap((place) => [...skills(place), join(place, 'commands', name + ending)]);
  if (host === 'claude') return withCommands('.md', join(folder, '.claude'), claudeHome());
  const shared = skills(join(folder, '.agents'), join(homeFolder(), '.agents'));
  if (host === 'codex') return [...shared, ...skills(join(folder, '.codex'), codexHome())];
  return [...shared, ...withCommands('.toml', join(folder, '.gemini'), geminiHome())];
}

const commandBody = ({ instruction, fallback, agentsUse }: SlashCommand, program = PROGRAM): string =>
  `Carryover's hook has answered this command in the context beside it. ${instruction}\n\n` +
  `If there is no such answer, run \`${program} ${fallback}\` at the project's root, with each argument quoted.\n` +
  (agentsUse ? '\nAll that is for when the user typed it. If you called it yourself, go on with your task.\n' : '');

/** For Claude Code. The arguments are left to the hook: `$ARGUMENTS` would be pasted into a shell unquoted. */
export function commandFile(command: SlashCommand, signature = SIGNATURE, program = PROGRAM): string {
  const { name, description, hint, agentsUse } = command;
  // From the root, or from a session that was started up to four folders down.
  const saving = [0, 1, 2, 3, 4].map((depth) => `Bash(${PROGRAM.replace(' ', ` ${'../'.repeat(depth)}`)} handoff:*)`);
  return [
    '---',
    `description: ${description}`,
    // A hint must be quoted, and projects differ on the kind of quotes.
    '# prettier-ignore',
    `argument-hint: ${JSON.stringify(hint)}`,
    agentsUse ? `when_to_use: ${agentsUse}` : 'disable-model-invocation: true',
    ...(name === 'handoff' ? [`allowed-tools: ${saving.join(', ')}`] : []),
    '---\n',
    ...(signature ? [`${signature}\n`] : []),
    commandBody(command, program),
  ].join('\n');
}

export function skillFile(command: SlashCommand): string {
  const { name, description, hint } = command;
  const byItself = command.agentsUse ? ` To use it yourself, run \`echo '/${name} <arguments>'\`.` : '';
  const summary = `${description}. Takes ${hint}. Load it only when the user asks for it.${byItself}`;
  return `---\nname: ${name}\ndescription: ${summary}\n---\n\n${SIGNATURE}\n\n${commandBody(command)}`;
}
