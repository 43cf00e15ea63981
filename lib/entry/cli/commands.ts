// Every subcommand with its arguments and flags. Each file's `run` gets the arguments, then the flags.
import type { Command } from 'commander';
import { SECTIONS } from '../../core/format/item.ts';

type Run = (...args: never[]) => unknown;
type Load = () => Promise<Run | { run: Run }>;

const notes = (name: 'note' | 'close' | 'drop') => async () => (await import('./note.ts'))[name];
const JSON_FLAG = { '--json': 'print JSON' };
/** By the name of the flag or argument. */
const CHOICES: Record<string, readonly string[]> = {
  section: SECTIONS,
  scope: ['project', 'user'],
  view: ['progress', 'decisions', 'html'],
};

/** A command without a summary is for Carryover's own use. */
function define(parent: Command, usage: string, summary: string, load: Load, flags: Record<string, string> = {}): void {
  const command = parent.command(usage, { hidden: summary === '' }).description(summary);
  for (const [flag, meaning] of Object.entries(flags)) command.option(flag, meaning);
  for (const input of [...command.options, ...command.registeredArguments]) {
    const choices = CHOICES[input.name()];
    const check = choices && input.choices(choices).parseArg?.bind(input);
    if (check) input.argParser((value: string) => check(value.toLowerCase(), ''));
  }
  if (/\.\.\.>$|^search/.test(usage)) takeSentencesAsWords(command);
  command.action(async (...args) => {
    const loaded = await load();
    await ('run' in loaded ? loaded.run : loaded)(...(args as never[]));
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

export function defineCommands(program: Command): void {
  const add = define.bind(undefined, program);
  add('init [dir]', 'set a project up, or upgrade it', () => import('./init.ts'), {
    '--no-model': 'never call a model',
    '--local': 'leave nothing for git to track',
    '--track': 'commit .memory/ with your code',
    '--vendor': 'keep the program in the repository, for machines that have nothing else',
    '--host <names>': 'any of claude,codex,gemini',
    '--plugin': 'register no hooks, because the plugin runs them',
  });
  add('uninstall [dir]', 'undo init, but keep the memory', async () => (await import('./init.ts')).remove);
  add('reload [topic...]', 'print the briefing', () => import('./reload.ts'), JSON_FLAG);
  add('log [day]', "print a day's items (default: the latest)", () => import('./log.ts'), {
    '--all': 'every day',
    ...JSON_FLAG,
  });
  add('import [file...]', 'capture past transcripts, or Markdown notes', () => import('./import.ts'), {
    '--curate': 'queue the turns for the curator too',
    ...JSON_FLAG,
  });
  add('condense', 'fit long_memory.md to its cap now', () => import('./condense.ts'), {
    '--rebuild': 'and make Recent work again from the logs',
  });
  add('doctor', 'check the set-up; exit 1 if capture or the curator fails', () => import('./doctor.ts'), JSON_FLAG);
  add('pause', 'stop capturing; turns made meanwhile are never captured', () => import('./pause.ts'));
  add('resume', 'capture again', () => import('./resume.ts'));
  add('note <text...>', 'remember something word for word', notes('note'), {
    '--section <section>': 'where to file it, if not under decided',
    '--pin': 'keep it at the top of long memory',
    '--replaces <id>': 'the item that it corrects',
    '--expires <when>': 'a date, or a span such as 30d or 2w',
    '--scope <scope>': 'user is for all your projects',
    ...JSON_FLAG,
  });
  add('open', 'list open work', () => import('./open.ts'), JSON_FLAG);
  add('close <id...>', 'close pending items', notes('close'), JSON_FLAG);
  add('drop <id...>', 'mark items as wrong: logged, but never handed back', notes('drop'), JSON_FLAG);
  add('curate', 'run the model pass now', () => import('./curate.ts'), {
    '--print': 'only print its request',
    '--apply <file>': 'apply a reply (- for stdin)',
    ...JSON_FLAG,
  });
  add('config [key] [value]', 'read or set a setting', () => import('./config.ts'), JSON_FLAG);
  defineHandoff(program.command('handoff').description('keep handoff documents'));
  add('verify [command...]', "run and record the project's check (after --)", () => import('./verify.ts'), JSON_FLAG);
  add('report <view>', 'render progress, decisions or html', () => import('./report.ts'), {
    '--out <file>': 'where to write it',
    ...JSON_FLAG,
  });
  add('search [query...]', 'find items, handoffs and personal notes', () => import('./search.ts'), {
    '--limit <n>': 'at most this many',
    '--since <when>': 'a date, or a span such as 30d or 2w',
    '--until <when>': 'a date, or a span back from today',
    '--section <section>': 'only from this section',
    '--branch <branch>': 'only from this branch',
    '--file <path>': 'only about this file',
    ...JSON_FLAG,
  });
  add('show <id>', 'show an item with its turn and lineage', () => import('./show.ts'), JSON_FLAG);
  add('forget [id]', 'erase, with all that derives from it', () => import('./forget.ts'), {
    '--text <text>': 'everything that holds this text',
    '--session <id>': 'everything from this session',
    '--yes': 'erase; without it, only show what would go',
    ...JSON_FLAG,
  });
  add('sync [remote]', 'share facts and handoffs through a git branch of their own', () => import('./sync.ts'), {
    '--yes': 'agree to the first push',
    ...JSON_FLAG,
  });
  add('merge-driver <base> <ours> <theirs> <path>', '', () => import('./merge-driver.ts'));
  add('worker <job...>', '', () => import('./worker.ts'));
  add('relay', '', () => import('./curate.ts').then((it) => it.relay));
}

function defineHandoff(handoff: Command): void {
  const add = (usage: string, summary: string, name: keyof typeof import('./handoff.ts'), flags = {}): void =>
    define(handoff, usage, summary, async () => (await import('./handoff.ts'))[name], { ...flags, ...JSON_FLAG });
  add('new <topic...>', 'print a draft, filled from memory', 'draft');
  add('save <topic...>', 'store stdin as the handoff, or a revision', 'save', {
    '--reason <reason>': 'why it changed',
  });
  add('list', 'list handoffs', 'list');
  add('show <topic...>', 'print a handoff', 'show', { '--revision <n>': 'an earlier text' });
  add('start <topic...>', 'mark it IN PROGRESS', 'start');
  add('resolve <topic...>', 'mark it RESOLVED', 'resolve', { '--commit <sha>': 'the implementing commit' });
}
