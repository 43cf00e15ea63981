// `npx tsx bench/reminders.ts FOLDER [--show]`, after a build: how often the prompt hook speaks, wrongly and rightly.
// The folder holds NAME.jsonl for each transcript, SOURCES.tsv (name, project) and facts.json (see `Fact`).
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_HOST } from '../lib/core/hosts/index.ts';
import { TranscriptReader } from '../lib/core/hosts/transcript.ts';
import { alreadyRedacted } from '../lib/core/redact/redact.ts';
import { Scratch } from '../sandbox/scratch.ts';

/** Something that a session established. A text holds it if it has one word of each group of keys. */
interface Fact {
  section: string;
  gist: string;
  keys: string[][];
}

interface Session {
  project: string;
  path: string;
  prompts: string[];
  facts: Fact[];
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { show: { type: 'boolean' } } });

function readSessions(folder: string): Session[] {
  const facts: Record<string, Fact[]> = JSON.parse(readFileSync(join(folder, 'facts.json'), 'utf8'));
  const rows = readFileSync(join(folder, 'SOURCES.tsv'), 'utf8').trim().split('\n').slice(1);
  return rows.map((row) => {
    const [name = '', project = ''] = row.split('\t');
    const path = resolve(folder, `${name}.jsonl`);
    const reader = new TranscriptReader({ host: DEFAULT_HOST, path, redact: alreadyRedacted, locate: (file) => file });
    return { project, path, prompts: [...reader.turns()].map(({ request }) => request), facts: facts[name] ?? [] };
  });
}

function withMemoryOf(sessions: readonly Session[], use: (scratch: Scratch) => void): void {
  if (sessions.length === 0) return;
  const scratch = new Scratch();
  try {
    scratch.git('init', '-q');
    scratch.carryover('init', '--no-model');
    scratch.carryover('import', ...sessions.map(({ path }) => path));
    use(scratch);
  } finally {
    scratch.remove();
  }
}

/** Each prompt opens a session that was given nothing, so no reminder is held back as a repetition. */
function reminderFor(scratch: Scratch, prompt: string, label: string): string {
  const { context } = scratch.session().prompt(prompt);
  if (values.show && context) console.log(`${label}: ${JSON.stringify(prompt.slice(0, 200))}\n${context}\n`);
  return context;
}

function holds(text: string, { keys }: Fact): boolean {
  const plain = (words: string): string => words.toLowerCase().replace(/[`*\\]/g, '');
  return keys.every((group) => group.some((key) => plain(text).includes(plain(key))));
}

function measure(sessions: readonly Session[]): Record<string, boolean[]> {
  const wrong: boolean[] = [];
  const related: boolean[] = [];
  const restated: boolean[] = [];
  const isAdvice = ({ section }: { section: string }): boolean => ['decided', 'encountered'].includes(section);
  const replay = (scratch: Scratch, prompts: readonly string[], label: string): boolean[] =>
    prompts.map((prompt) => reminderFor(scratch, prompt, label) !== '');
  for (const project of new Set(sessions.map((session) => session.project))) {
    const own = sessions.filter((session) => session.project === project);
    const others = sessions.filter((session) => session.project !== project);
    const prompts = own.flatMap((session) => session.prompts);
    withMemoryOf(others, (scratch) => wrong.push(...replay(scratch, prompts, 'Other projects')));
    for (const session of own) {
      const siblings = own.filter((other) => other !== session);
      withMemoryOf(siblings, (scratch) => related.push(...replay(scratch, session.prompts, 'Same project')));
    }
    withMemoryOf(own, (scratch) => {
      const items: { section: string; text: string }[] = JSON.parse(scratch.carryover('log', '--all', '--json'));
      const isLogged = (fact: Fact): boolean => items.some((item) => isAdvice(item) && holds(item.text, fact));
      // The gists are English, and share no words with a log in another script.
      const isLatin = ({ keys }: Fact): boolean => !/[\u3040-\u9fff]/.test(keys.join());
      for (const fact of own.flatMap(({ facts }) => facts).filter((f) => isAdvice(f) && isLatin(f) && isLogged(f))) {
        const lines = reminderFor(scratch, fact.gist, 'Restated').split('\n');
        restated.push(lines.some((line) => holds(line, fact)));
      }
    });
  }
  return {
    "Prompts that get a reminder from other projects' memory": wrong,
    "Prompts that get a reminder from their own project's other sessions": related,
    'Logged decisions and causes that a prompt in other words is reminded of': restated,
  };
}

const [folder] = positionals;
if (folder) {
  for (const [title, results] of Object.entries(measure(readSessions(folder)))) {
    const yes = results.filter(Boolean).length;
    console.log(`${title}: ${yes} of ${results.length} (${((100 * yes) / (results.length || 1)).toFixed(1)}%)`);
  }
} else {
  console.error('Give the folder of labelled sessions: npx tsx bench/reminders.ts FOLDER [--show]');
  process.exitCode = 2;
}
