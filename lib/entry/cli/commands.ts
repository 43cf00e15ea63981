// Every subcommand with its arguments and flags. Each file's `run` gets the arguments, then the flags.
import type { Command } from 'commander';

type Run = (...args: never[]) => unknown;
type Flags = Record<string, string>;

const JSON_FLAG: Flags = { '--json': 'print JSON' };
const SECTION = 'done, decided, encountered or pending';

function define(parent: Command, usage: string, summary: string, flags: Flags, load: () => Promise<Run>): void {
  const command = parent.command(usage, { hidden: summary === '' }).description(summary);
  for (const [flag, meaning] of Object.entries(flags)) command.option(flag, meaning);
  if (/\.\.\.>$|^search/.test(usage)) takeSentencesAsWords(command);
  command.action(async (...args) => {
    await (await load())(...(args as never[]));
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
  const add = (usage: string, summary: string, flags: Flags, load: () => Promise<{ run: Run }>): void =>
    define(program, usage, summary, flags, async () => (await load()).run);

  add(
    'init [dir]',
    'set a project up, or upgrade it',
    {
      '--no-model': 'never call a model',
      '--local': 'leave nothing for git to track',
      '--track': 'commit .memory/ with your code',
      '--vendor': 'keep the program in the repository, for machines that have nothing else',
      '--host <names>': 'any of claude,codex,gemini',
      '--plugin': 'register no hooks, because the plugin runs them',
    },
    () => import('./init.ts'),
  );
  add('uninstall [dir]', 'remove what init added, except the memory', {}, () => import('./uninstall.ts'));
  add('reload [topic...]', 'print the briefing', JSON_FLAG, () => import('./reload.ts'));
  add(
    'log [day]',
    "print a day's items (default: the latest)",
    { '--all': 'every day', ...JSON_FLAG },
    () => import('./log.ts'),
  );
  add(
    'import [file...]',
    "capture transcripts (default: this project's past ones) or Markdown notes",
    { '--curate': 'queue the turns for the curator too', ...JSON_FLAG },
    () => import('./import.ts'),
  );
  add(
    'condense',
    'update long_memory.md now',
    { '--rebuild': 'from all logs, keeping your edits' },
    () => import('./condense.ts'),
  );
  add('doctor', 'check the set-up; exit 1 if capture is broken', JSON_FLAG, () => import('./doctor.ts'));
  add('pause', 'stop capturing; turns made meanwhile are never captured', {}, () => import('./pause.ts'));
  add('resume', 'capture again', {}, () => import('./resume.ts'));
  add(
    'note <text...>',
    'remember something word for word',
    {
      '--section <section>': `${SECTION} (default: decided)`,
      '--pin': 'keep it at the top of long memory',
      '--replaces <id>': 'the item that it corrects',
      '--expires <when>': 'a date, or a span such as 30d or 2w',
      '--scope <scope>': 'project, or user for all your projects',
      ...JSON_FLAG,
    },
    () => import('./note.ts'),
  );
  add('open', 'list open work', JSON_FLAG, () => import('./open.ts'));
  add('close <id...>', 'close pending items', JSON_FLAG, () => import('./close.ts'));
  add(
    'drop <id...>',
    'mark items as wrong: they stay in the log, and are never handed back',
    JSON_FLAG,
    () => import('./drop.ts'),
  );
  add(
    'curate',
    'run the model pass now',
    { '--print': 'only print its request', '--apply <file>': 'apply a reply (- for stdin)', ...JSON_FLAG },
    () => import('./curate.ts'),
  );
  add('config [key] [value]', 'read or set a setting', JSON_FLAG, () => import('./config.ts'));
  defineHandoff(program.command('handoff').description('keep handoff documents'));
  add(
    'verify [command...]',
    "run the project's check (after --) and record the result",
    JSON_FLAG,
    () => import('./verify.ts'),
  );
  add(
    'report <view>',
    'render progress, decisions or html',
    { '--out <file>': 'where to write it', ...JSON_FLAG },
    () => import('./report.ts'),
  );
  add(
    'search [query...]',
    'find items, handoffs and personal notes',
    {
      '--limit <n>': 'at most this many',
      '--since <when>': 'a date, or a span such as 30d or 2w',
      '--until <when>': 'a date, or a span back from today',
      '--section <section>': SECTION,
      '--branch <branch>': 'only from this branch',
      '--file <path>': 'only about this file',
      ...JSON_FLAG,
    },
    () => import('./search.ts'),
  );
  add('show <id>', 'show an item with its turn and lineage', JSON_FLAG, () => import('./show.ts'));
  add(
    'forget [id]',
    'erase, with all that derives from it',
    {
      '--text <text>': 'everything that holds this text',
      '--session <id>': 'everything from this session',
      '--yes': 'erase; without it, only show what would go',
      ...JSON_FLAG,
    },
    () => import('./forget.ts'),
  );
  add(
    'sync [remote]',
    "version the memory on its own git branch, and merge with the remote's",
    { '--yes': 'agree to the first push', ...JSON_FLAG },
    () => import('./sync.ts'),
  );
  add('merge-driver <base> <ours> <theirs> <path>', '', {}, () => import('./merge-driver.ts'));
  add('worker <job...>', '', {}, () => import('./worker.ts'));
}

function defineHandoff(handoff: Command): void {
  const add = (usage: string, summary: string, flags: Flags, name: keyof typeof import('./handoff.ts')): void =>
    define(handoff, usage, summary, flags, async () => (await import('./handoff.ts'))[name]);

  add('new <topic...>', 'print a draft, filled from memory', JSON_FLAG, 'draft');
  add(
    'save <topic...>',
    'store stdin as the handoff, or as a revision',
    { '--reason <reason>': 'why it is revised', ...JSON_FLAG },
    'save',
  );
  add('list', 'list handoffs', JSON_FLAG, 'list');
  add('show <topic...>', 'print a handoff', { '--revision <n>': 'an earlier text', ...JSON_FLAG }, 'show');
  add('start <topic...>', 'mark it IN PROGRESS', JSON_FLAG, 'start');
  add(
    'resolve <topic...>',
    'mark it RESOLVED',
    { '--commit <sha>': 'the implementing commit', ...JSON_FLAG },
    'resolve',
  );
}
