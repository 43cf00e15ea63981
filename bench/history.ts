// Generated memory and transcripts of any size.
import { appendFileSync, statSync } from 'node:fs';
import { alreadyRedacted } from '../lib/core/redact/redact.ts';
import { addDays } from '../lib/core/text/time.ts';
import { Day } from '../lib/old/memory/day.ts';
import { type Item, passageId, turnId } from '../lib/old/memory/item.ts';
import { Random } from '../sandbox/random.ts';
import type { SampleSession } from '../sandbox/sample-session.ts';
import type { Scratch } from '../sandbox/scratch.ts';
import { madeUpTurn } from './prose.ts';

export const YEAR_OF_TURNS = 15_000;
const TURNS_A_DAY = YEAR_OF_TURNS / 365;

/** Daily files that end yesterday, at 41 turns and about 95 items a day, and the long memory made from them. */
export function writeHistory(scratch: Scratch, turns = YEAR_OF_TURNS): void {
  const random = new Random(1);
  const days = Math.ceil(turns / TURNS_A_DAY);
  const today = new Date().toISOString().slice(0, 10);
  for (let index = 0, turn = 0; index < days; index++) {
    const day = new Day(addDays(today, index - days));
    for (let minute = 540; turn < Math.min(turns, (index + 1) * TURNS_A_DAY); turn++, minute += 12) {
      for (const item of itemsOfTurn(random, turn, day.date, minute)) day.put(item);
    }
    scratch.write(`.memory/sessions/${day.date}.md`, day.toString());
  }
  scratch.carryover('condense', '--rebuild');
}

function itemsOfTurn(random: Random, number: number, date: string, minute: number): Item[] {
  const { request, outcome, file, decision, cause, leftOpen } = madeUpTurn(random);
  const turn = turnId(`turn ${number}`);
  const time = new Date(minute * 60_000).toISOString().slice(11, 16);
  const shared = {
    date,
    time,
    tz: '+00:00',
    branch: 'main',
    author: 'Tester',
    session: turnId(`${date} ${minute > 780}`).slice(0, 8),
  };
  const item = (section: Item['section'], text: string, fields: Partial<Item>): Item => ({
    id: section === 'done' ? `${turn}.0` : passageId(turn, text),
    section,
    text: alreadyRedacted(text),
    by: 'agent',
    ...shared,
    ...fields,
  });
  const sometimes = (chance: number, made: Item): Item[] => (random.next() < chance ? [made] : []);
  const failure = `\`npm test\` failed: expected ${random.below(99)}, got 0 (${file}); passed after the fix.`;
  return [
    item('done', `${request} → ${outcome} Changed ${file}. \`npm test\` passed (${number % 400}).`, {
      files: [file],
      steps: 9,
    }),
    ...sometimes(0.35, item('decided', decision, { by: 'user', weight: 6 })),
    ...sometimes(0.4, item('encountered', cause, { kind: 'cause', weight: 6 })),
    ...sometimes(0.3, item('encountered', failure, { by: 'tool', kind: 'failure', weight: 2 })),
    ...sometimes(0.25, item('pending', leftOpen, { weight: 5, ticked: random.next() < 0.8 })),
  ];
}

/** A debugging turn. As in real transcripts, nearly all of its bytes are files that the agent read. */
export function appendTurn(session: SampleSession, random: Random, fileBytes = 6000): void {
  const { request, outcome, file, decision, cause, leftOpen } = madeUpTurn(random);
  const line = 'export const total = (rows) => rows.reduce((sum, row) => sum + row.price, 0);\n';
  const content = line.repeat(fileBytes / line.length);
  session.user(request);
  for (let read = 0; read < 3; read++)
    session.tool('Read', { file_path: file }, content, { type: 'text', file: { content } });
  session
    .bash(
      'npm test',
      `FAIL test/${file}\nAssertionError: expected ${random.below(99)} to be 0\nTests  1 failed | 42 passed (43)`,
      1,
    )
    .say(cause)
    .edit(file)
    .bash('npm test', 'Tests  43 passed (43)')
    .reply(`${outcome}\n\nDecision: ${decision}\n\nStill to do: ${leftOpen}`);
}

/** The commonest kind of turn: it earns a Done item and nothing else. */
export function appendPlainTurn(session: SampleSession, random: Random): void {
  const { request, outcome, file } = madeUpTurn(random);
  session.user(request).edit(file).bash('npm test', 'Tests  43 passed (43)').reply(outcome);
}

/** About 95 KB a turn; real sessions are 99% tool traffic too. */
export function growTranscript(session: SampleSession, bytes: number, random: Random): void {
  appendFileSync(session.path, '');
  while (statSync(session.path).size < bytes) appendTurn(session, random, 15_000);
}
