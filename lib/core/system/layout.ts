// Every file under .memory/. Forgetting and sync work from these lists, so a new file must be named here.

export const MEMORY_FOLDER = '.memory';
/** In a project: the scripts that start the program, and with `init --vendor` the program too. */
export const PROGRAM_FOLDER = '.claude/hooks/carryover';
export const HINT_SCRIPT = 'hint.sh';
/** From the home folder: a link to the version in use. Committed commands name it, so no variable may move it. */
export const INSTALLED_PROGRAM = '.local/lib/carryover/current';
/** No linter or formatter takes a file with this ending for its own. */
export const BUNDLES = { loader: 'loader.packed', commands: 'commands.packed', frontMatter: 'front-matter.packed' };
/** Each hook has its own, since even code that never runs takes time to load. */
export const hookBundle = (hook: string): string => `${hook}.packed`;
/** Beside the bundles. It holds compiled code, and nothing of the memory. */
export const CODE_CACHE = '.cache';

export const LONG_MEMORY = 'long_memory.md';
export const MORE_FACTS = 'facts.md';
export const FACT_DETAILS = 'facts.jsonl';
export const DAYS = 'sessions';
export const HANDOFFS = 'handoffs';
export const REVISIONS = 'handoffs/revisions';
export const LEDGER = 'ledger.jsonl';
export const CRITERIA = 'criteria.md';
export const CONFIG = 'config.json';
export const IGNORE_FILE = '.gitignore';
export const VIEWS = { progress: 'PROGRESS.md', decisions: 'DECISIONS.md' } as const;

export const dayFile = (date: string): string => `${DAYS}/${date}.md`;
export const dateOfFile = (name: string): string | undefined => /(?:^|\/)(\d{4}-\d\d-\d\d)\.md$/.exec(name)?.[1];

/** One search of all the names, since there may be thousands. */
export const datesAmong = (names: readonly string[]): string[] =>
  `/${names.join('/')}/`.match(/(?<=\/)\d{4}-\d\d-\d\d(?=\.md\/)/g) ?? [];

export const LOCAL_FOLDER = '.local';

/** These hold text or its traces, and forgetting deletes them. */
const TRACES = {
  health: '.local/health.json',
  revisions: '.local/revisions',
  journals: '.local/journals',
  tasks: '.local/tasks.json',
  news: '.local/news.txt',
  backups: '.local/backups',
  cache: '.local/cache',
  page: '.local/memory.html',
} as const;

export const LOCAL = {
  // These hold ids, paths, counts and times, and no text.
  marker: '.local/marker.json',
  installed: '.local/installed.json',
  key: '.local/fingerprint.key',
  fingerprints: '.local/fingerprints',
  lock: '.local/lock',
  syncLock: '.local/sync-lock',
  cursors: '.local/cursors',
  endedCursors: '.local/ended',
  sessions: '.local/sessions',
  merged: '.local/merged',
  queue: '.local/queue.jsonl',
  curator: '.local/curator.json',
  curated: '.local/curated',
  forgetting: '.local/forgetting.json',
  format: '.local/format',
  openLines: '.local/open.json',
  openDays: '.local/open-days.json',
  // These hold text, and forgetting edits them.
  work: '.local/work',
  ...TRACES,
} as const;

export const DISPOSABLE = Object.values(TRACES);
