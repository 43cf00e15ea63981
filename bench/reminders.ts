// `npx tsx bench/reminders.ts FOLDER [--show]`, after a build: how often a prompt gets a reminder from the memory of
// another project, which is always wrong. FOLDER has a subfolder of Claude Code transcripts for each project.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_HOST } from '../lib/core/hosts/index.ts';
import { TranscriptReader } from '../lib/core/hosts/transcript.ts';
import { alreadyRedacted } from '../lib/core/redact/redact.ts';
import { Scratch } from '../sandbox/scratch.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { show: { type: 'boolean' } } });
if (!positionals[0]) throw new Error('Name the folder of projects: npx tsx bench/reminders.ts FOLDER [--show]');
const folder = resolve(positionals[0]);
const projects = readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
  entry.isDirectory() ? entry.name : [],
);

const transcriptsOf = (project: string): string[] =>
  readdirSync(join(folder, project)).map((name) => join(folder, project, name));

function promptsIn(path: string): string[] {
  const reader = new TranscriptReader({ host: DEFAULT_HOST, path, redact: alreadyRedacted, locate: (file) => file });
  return Array.from(reader.turns(), ({ request }) => request);
}

/** Each prompt opens a session that was given nothing, so no reminder is held back as a repetition. */
function getsReminder(scratch: Scratch, prompt: string): boolean {
  const { context } = scratch.session().prompt(prompt);
  if (values.show && context) console.log(`${JSON.stringify(prompt.slice(0, 200))}\n${context}\n`);
  return context !== '';
}

for (const project of projects) {
  const scratch = new Scratch();
  try {
    scratch.git('init', '-q');
    scratch.carryover('init', '--no-model');
    scratch.carryover('import', ...transcriptsOf(project));
    const others = projects.filter((other) => other !== project);
    const prompts = others.flatMap(transcriptsOf).flatMap(promptsIn);
    const wrong = prompts.filter((prompt) => getsReminder(scratch, prompt)).length;
    console.log(`With the memory of ${project}, ${wrong} of ${prompts.length} foreign prompts get a reminder.`);
  } finally {
    scratch.remove();
  }
}
