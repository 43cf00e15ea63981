// The `carryover` command. A subcommand's file is loaded only when it is called. The function that is named like the
// subcommand, or else `run`, gets the opened project, the arguments and then the flags.
import { Command, CommanderError } from 'commander';
import { SECTIONS } from '#format';
import { VERSION } from '#system';
import { asProblem, errorCode, UsageProblem } from '#text';
import type { Purpose } from './shared.ts';
import { printProblem, withProject } from './shared.ts';

/** Any other command only reads. Those that have `none` find their project themselves. */
const PURPOSES = {
  none: ['init', 'uninstall', 'merge-driver', 'relay'],
  personal: ['note', 'config'],
  write: ['doctor', 'import', 'curate', 'sync', 'worker'],
  change: ['condense', 'pause', 'resume', 'close', 'drop', 'save', 'start', 'resolve', 'verify'],
};
const WITHOUT_JSON = ['init', 'uninstall', 'condense', 'pause', 'resume'];
/** By the name of the flag or argument. */
const CHOICES: Record<string, readonly string[]> = {
  section: SECTIONS,
  scope: ['project', 'user'],
  view: ['progress', 'decisions', 'html'],
};

/** A command without a summary is for Carryover's own use. */
function define(parent: Command, usage: string, summary: string, load: () => Promise<object>, flags = {}): void {
  const command = parent.command(usage, { hidden: summary === '' }).description(summary);
  for (const [flag, meaning] of Object.entries<string>(flags)) command.option(flag, meaning);
  if (summary && !WITHOUT_JSON.includes(command.name())) command.option('--json', 'print JSON');
  for (const input of [...command.options, ...command.registeredArguments]) {
    const choices = CHOICES[input.name()];
    const check = choices && input.choices(choices).parseArg?.bind(input);
    if (check) input.argParser((value: string) => check(value.toLowerCase(), ''));
  }
  if (/\.\.\.>$|^search/.test(usage)) takeSentencesAsWords(command);
  command.action(async (...args) => {
    const loaded = (await load()) as Record<string, (...args: unknown[]) => unknown>;
    const run = loaded[command.name()] ?? loaded.run;
    const [purpose = 'read'] = Object.entries(PURPOSES).find(([, names]) => names.includes(command.name())) ?? [];
    await (purpose === 'none' ? run?.(...args) : withProject(purpose as Purpose, (project) => run?.(project, ...args)));
  });
}

/** "--force is banned" is text and no flag, though it starts like one. */
function takeSentencesAsWords(command: Command): void {
  const parse = command.parseOptions.bind(command);
  command.parseOptions = (args) => {
    const { operands, unknown } = parse(args);
    const isText = unknown.every((word) => !word.startsWith('-') || /^[^\s=]*\s/.test(word));
    return isText ? { operands: [...operands, ...unknown], unknown: [] } : { operands, unknown };
  };
}

const program = new Command('carryover')
  .description('Session memory for coding agents, kept as Markdown in your project')
  .version(VERSION)
  .showHelpAfterError('Run `carryover help [command]` for the usage.')
  .exitOverride();

const add = define.bind(undefined, program);
add('init [dir]', 'set a project up, or upgrade it', () => import('./init.ts'), {
  '--no-model': 'never call a model',
  '--local': 'leave nothing for git to track',
  '--track': 'commit .memory/ with your code',
  '--vendor': 'keep the program in the repository, for machines that have nothing else',
  '--host <names>': 'any of claude,codex,gemini',
  '--plugin': 'register no hooks, because the plugin runs them',
});
add('uninstall [dir]', 'undo init, but keep the memory', async () => ({ run: (await import('./init.ts')).remove }));
add('reload [topic...]', 'print the briefing', () => import('./search.ts'));
add('log [day]', "print a day's items (default: the latest)", () => import('./log.ts'), { '--all': 'every day' });
add('import [file...]', 'capture past transcripts, or Markdown notes', () => import('./import.ts'), {
  '--curate': 'queue the turns for the curator too',
});
add('condense', 'fit long_memory.md to its cap now', () => import('./config.ts'), {
  '--rebuild': 'and make Recent work again from the logs',
});
add('doctor', 'check the set-up; exit 1 if capture or the curator fails', () => import('./doctor.ts'));
add('pause', 'stop capturing; turns made meanwhile are never captured', () => import('./config.ts'));
add('resume', 'capture again', () => import('./config.ts'));
add('note <text...>', 'remember something word for word', () => import('./note.ts'), {
  '--section <section>': 'where to file it, if not under decided',
  '--pin': 'keep it at the top of long memory',
  '--replaces <id>': 'the item that it corrects',
  '--expires <when>': 'a date, or a span such as 30d or 2w',
  '--scope <scope>': 'user is for all your projects',
});
add('open', 'list open work', () => import('./log.ts'));
add('close <id...>', 'close pending items', () => import('./note.ts'));
add('drop <id...>', 'mark items as wrong: logged, but never handed back', () => import('./note.ts'));
add('curate', 'run the model pass now', () => import('./curate.ts'), {
  '--print': 'only print its request',
  '--apply <file>': 'apply a reply (- for stdin)',
});
add('config [key] [value]', 'read or set a setting', () => import('./config.ts'));
const handoff = program.command('handoff').description('keep handoff documents');
const addHandoff = (usage: string, summary: string, flags = {}): void =>
  define(handoff, usage, summary, () => import('./handoff.ts'), flags);
addHandoff('new <topic...>', 'print a draft, filled from memory');
addHandoff('save <topic...>', 'store stdin as the handoff, or a revision', { '--reason <reason>': 'why it changed' });
addHandoff('list', 'list handoffs');
addHandoff('show <topic...>', 'print a handoff', { '--revision <n>': 'an earlier text' });
addHandoff('start <topic...>', 'mark it IN PROGRESS');
addHandoff('resolve <topic...>', 'mark it RESOLVED', { '--commit <sha>': 'the implementing commit' });
add('verify [command...]', "run and record the project's check (after --)", () => import('./verify.ts'));
add('report <view>', 'render progress, decisions or html', () => import('./report.ts'), {
  '--out <file>': 'where to write it',
});
add('search [query...]', 'find items, handoffs and personal notes', () => import('./search.ts'), {
  '--limit <n>': 'at most this many',
  '--since <when>': 'a date, or a span such as 30d or 2w',
  '--until <when>': 'a date, or a span back from today',
  '--section <section>': 'only from this section',
  '--branch <branch>': 'only from this branch',
  '--file <path>': 'only about this file',
});
add('show <id>', 'show an item with its turn and lineage', () => import('./search.ts'));
add('forget [id]', 'erase, with all that derives from it', () => import('./forget.ts'), {
  '--text <text>': 'everything that holds this text',
  '--session <id>': 'everything from this session',
  '--yes': 'erase; without it, only show what would go',
});
add('sync [remote]', 'share facts and handoffs through a git branch of their own', () => import('./sync.ts'), {
  '--yes': 'agree to the first push',
});
const loadDriver = async () => ({ run: (await import('../../features/sync/track.ts')).mergeForGit });
add('merge-driver <base> <ours> <theirs> <path>', '', loadDriver);
add('worker <job...>', '', () => import('./worker.ts'));
add('relay', '', () => import('./curate.ts'));

// A reader such as `head` may stop listening.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

export const finished = program.parseAsync().catch(async (error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else process.exitCode = error instanceof UsageProblem ? 2 : 1;
  if (!(error instanceof CommanderError)) printProblem(asProblem(error));
});
