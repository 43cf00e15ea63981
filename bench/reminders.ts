// `npx tsx bench/reminders.ts FOLDER [--show]`, after a build: how many characters of reminders a session gets.
// FOLDER has one project's Claude Code transcripts, named in order. Each is replayed through the hooks, then imported.

import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { asFields, asList, asText } from '../lib/core/text/index.ts';
import type { SampleSession } from '../sandbox/sample-session.ts';
import { Scratch } from '../sandbox/scratch.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { show: { type: 'boolean' } } });
if (!positionals[0]) throw new Error('Name the folder of transcripts: npx tsx bench/reminders.ts FOLDER [--show]');
const folder = resolve(positionals[0]);

/** What the hooks hand back for the prompts, tool calls and failed commands in one line of a transcript. */
function replayLine(session: SampleSession, line: string): string[] {
  const { type, message, isMeta, isSidechain, isCompactSummary } = asFields(JSON.parse(line));
  if (isMeta || isSidechain || isCompactSummary) return [];
  const { content } = asFields(message);
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : asList(content);
  return blocks.map(asFields).map((block) => {
    if (block.type === 'tool_use') return session.used(asText(block.name), asFields(block.input)).context;
    if (block.is_error && asText(block.content).startsWith('Exit code'))
      return session.fail('', asText(block.content)).context;
    return type === 'user' && block.type === 'text' ? session.prompt(asText(block.text)).context : '';
  });
}

const scratch = new Scratch();
try {
  scratch.git('init', '-q');
  scratch.carryover('init', '--no-model');
  const sizes = readdirSync(folder)
    .sort()
    .map((name) => {
      const session = scratch.session();
      const lines = readFileSync(join(folder, name), 'utf8').split('\n').filter(Boolean);
      const reminders = lines.flatMap((line) => replayLine(session, line)).filter(Boolean);
      if (values.show) console.log(`${name}\n${reminders.join('\n')}\n`);
      scratch.carryover('import', join(folder, name));
      return reminders.join('').length;
    })
    .sort((a, b) => a - b);
  const [median, high] = [0.5, 0.95].map((share) => sizes[Math.floor(share * sizes.length)]);
  console.log(`Characters of reminders in ${sizes.length} sessions: median ${median}, 95th percentile ${high}.`);
} finally {
  scratch.remove();
}
