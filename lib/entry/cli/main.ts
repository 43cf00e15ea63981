// The `carryover` command. A subcommand's `file` is loaded only when it is called. The function that is named like
// the subcommand, or else `run`, gets the opened project, the arguments and then the flags.
import { Argument, Command, CommanderError } from 'commander';
import { SECTIONS } from '#format';
import { VERSION } from '#system';
import { asProblem, errorCode, UsageProblem } from '#text';
import { type Purpose, printProblem, withProject } from './shared.ts';

const WITHOUT_JSON = ['init', 'uninstall', 'condense', 'pause', 'resume'];

const program = new Command('carryover')
  .description('Session memory for coding agents, kept as Markdown in your project')
  .version(VERSION)
  .showHelpAfterError('Run `carryover help [command]` for the usage.')
  .exitOverride();

/** A command without a summary is for Carryover's own use. One whose purpose is `none` finds its project itself. */
function add(usage: string, summary: string, purpose: Purpose | 'none', file: string, parent = program): Command {
  const command = parent.command(usage, { hidden: summary === '' }).description(summary);
  if (summary && !WITHOUT_JSON.includes(command.name())) command.option('--json', 'print JSON');
  return command.action(async (...args) => {
    const loaded = await import(`./${file}.ts`);
    const run = loaded[command.name()] ?? loaded.run;
    await (purpose === 'none' ? run(...args) : withProject(purpose, (project) => run(project, ...args)));
  });
}

add('init [dir]', 'set a project up, or upgrade it', 'none', 'init')
  .option('--no-model', 'never call a model')
  .option('--local', 'leave nothing for git to track')
  .option('--track', 'commit .memory/ with your code')
  .option('--vendor', 'keep the program in the repository, for machines that have nothing else')
  .option('--host <names>', 'any of claude,codex,gemini')
  .option('--plugin', 'register no hooks, because the plugin runs them');
add('uninstall [dir]', 'undo init, but keep the memory', 'none', 'init');
add('reload [topic...]', 'print the briefing', 'read', 'search');
add('log [day]', "print a day's items (default: the latest)", 'read', 'items').option('--all', 'every day');
add('import [file...]', 'capture past sessions or notes', 'write', 'import').option('--curate', 'curate them too');
add('condense', 'fit long memory to its cap', 'change', 'config').option('--rebuild', 'and remake Recent work');
add('doctor', 'check the set-up; exit 1 if capture or the curator fails', 'write', 'doctor');
add('pause', 'stop capturing; turns made meanwhile are never captured', 'change', 'config');
add('resume', 'capture again', 'change', 'config');
add('note <text...>', 'remember something word for word', 'personal', 'items')
  .option('--section <section>', `one of ${SECTIONS.join(', ')}; by default decided`)
  .option('--pin', 'keep it at the top of long memory')
  .option('--replaces <id>', 'the item that it corrects')
  .option('--expires <when>', 'a date, or a span such as 30d or 2w')
  .option('--scope <scope>', 'project, or user for all your projects');
add('open', 'list open work', 'read', 'items');
add('close <id...>', 'close pending items', 'change', 'items');
add('drop <id...>', 'mark items as wrong: logged, but never handed back', 'change', 'items');
add('curate', 'run the model pass now', 'write', 'curate')
  .option('--print', 'only print its request')
  .option('--apply <file>', 'apply a reply (- for stdin)');
add('config [key] [value]', 'read or set a setting', 'personal', 'config');
const handoff = program.command('handoff').description('keep handoff documents');
const addHandoff = (usage: string, summary: string, purpose: Purpose): Command =>
  add(usage, summary, purpose, 'handoff', handoff);
addHandoff('new <topic...>', 'print a draft, filled from memory', 'read');
addHandoff('save <topic...>', 'store stdin, or revise with it', 'change').option('--reason <text>', 'why it changed');
addHandoff('list', 'list handoffs', 'read');
addHandoff('show <topic...>', 'print a handoff', 'read').option('--revision <n>', 'an earlier text');
addHandoff('start <topic...>', 'mark it IN PROGRESS', 'change');
addHandoff('resolve <topic...>', 'mark it RESOLVED', 'change').option('--commit <sha>', 'the implementing commit');
add('verify [command...]', "run and record the project's check (after --)", 'change', 'verify');
add('report', 'render a view of the memory', 'read', 'report')
  .addArgument(new Argument('<view>', 'what to render').choices(['progress', 'decisions', 'html']))
  .option('--out <file>', 'where to write it');
add('search [query...]', 'find items, handoffs and personal notes', 'read', 'search')
  .option('--limit <n>', 'at most this many')
  .option('--since <when>', 'a date, or a span such as 30d or 2w')
  .option('--until <when>', 'a date, or a span back from today')
  .option('--section <section>', `one of ${SECTIONS.join(', ')}`)
  .option('--branch <branch>', 'only from this branch')
  .option('--file <path>', 'only about this file');
add('show <id>', 'show an item with its turn and lineage', 'read', 'search');
add('forget [id]', 'erase, with all that derives from it', 'read', 'forget')
  .option('--text <text>', 'everything that holds this text')
  .option('--session <id>', 'everything from this session')
  .option('--yes', 'erase; without it, only show what would go');
add('sync [remote]', 'share memory through git', 'write', 'sync').option('--yes', 'agree to the first push');
add('merge-driver <base> <ours> <theirs> <path>', '', 'none', 'sync');
add('worker <job...>', '', 'write', 'worker');
add('relay', '', 'none', 'curate');

// A reader such as `head` may stop listening.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

/** "--force is banned" is text, though it starts like a flag. With a space before it, commander sees that too. */
const asText = (word: string): string => word.replace(/^(?=-[^\s=]*\s)/, ' ');
const takesText = ['note', 'search'].includes(process.argv[2] ?? '');

export const finished = program.parseAsync(takesText ? process.argv.map(asText) : process.argv).catch((error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else process.exitCode = error instanceof UsageProblem ? 2 : 1;
  if (!(error instanceof CommanderError)) printProblem(asProblem(error));
});
