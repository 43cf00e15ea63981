// The commands that a user types to the agent, in words that suit any host.
import { join } from 'node:path';
import { PROGRAM_FOLDER } from '../store/layout.ts';
import { homeFolder, readIfPresent } from '../store/system.ts';
import { claudeHome } from './claude/host.ts';
import { codexHome } from './codex/config.ts';
import { geminiHome } from './gemini/home.ts';

/** Marks a command file as ours to replace and remove. */
export const SIGNATURE = '<!-- Written by `carryover init`, which replaces this file while this line is in it. -->';
export const PROGRAM = `node ${PROGRAM_FOLDER}/cli.cjs`;
/** A plugin's commands go by its name. */
export const PLUGIN_PREFIX = 'carryover:';

export interface SlashCommand {
  name: string;
  /** This and the hint go into YAML unquoted, so neither may hold `: ` or ` #`. */
  description: string;
  hint: string;
  /** What to do with Carryover's answer. */
  instruction: string;
  /** The subcommand that gives the same answer, for when no hook has. */
  fallback: string;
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
  },
  {
    name: 'memories',
    description: 'List long memory and open work, numbered, and put them right',
    hint: '[done 2 5 | wrong 7 [the right text] | pin 3]',
    instruction: "Pass Carryover's answer on as it is. Start no work.",
    fallback: 'open',
  },
  {
    name: 'recall',
    description: "Search all of this project's memory",
    hint: '<query>',
    instruction: 'Answer from the items that were found, giving their dates. If none was, say so.',
    fallback: 'search <query>',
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

/** Undefined for somebody else's command. */
export const ownCommandName = (typed: string | undefined): string | undefined =>
  SLASH_COMMANDS.find(({ name }) => typed === name || typed === PLUGIN_PREFIX + name)?.name;

export const isForeign = (path: string): boolean => readIfPresent(path)?.includes(SIGNATURE) === false;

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

/** What a command's file tells the agent. `program` is how to run Carryover. */
export const commandBody = ({ instruction, fallback }: SlashCommand, program = PROGRAM): string =>
  `Carryover's hook has answered this command in the context beside it. ${instruction}\n\n` +
  `If there is no such answer, run \`${program} ${fallback}\` at the project's root, with each argument quoted.\n`;

/** The commands as skills, in the folder that Codex and Gemini CLI both read. */
export const skillFiles = (): Record<string, string> =>
  Object.fromEntries(
    SLASH_COMMANDS.map((command) => {
      const { name, description, hint } = command;
      const summary = `${description}. Takes ${hint}. Use it only when the user asks for it.`;
      const text = `---\nname: ${name}\ndescription: ${summary}\n---\n\n${SIGNATURE}\n\n${commandBody(command)}`;
      return [`.agents/skills/${name}/SKILL.md`, text];
    }),
  );
