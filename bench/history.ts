// Generated memory and transcripts of any size.

import { appendFileSync, statSync } from 'node:fs';
import { Day } from '../lib/core/diary/day.ts';
import { Facts } from '../lib/core/facts/facts.ts';
import { entryId, type Item, passageId, turnId } from '../lib/core/format/item.ts';
import { FACT_FILE_NAMES } from '../lib/core/store/fact-files.ts';
import { alreadyRedacted } from '../lib/core/text/index.ts';
import { addDays } from '../lib/core/text/time.ts';
import { Random } from '../sandbox/random.ts';
import type { SampleSession } from '../sandbox/sample-session.ts';
import type { Scratch } from '../sandbox/scratch.ts';
import { madeUpTurn } from './prose.ts';

export const YEAR_OF_TURNS = 15_000;
const TURNS_A_DAY = YEAR_OF_TURNS / 365;
const MOST_FACTS = 5000;

/** Daily files that end yesterday, at 41 turns a day, with a fact for every third turn up to 5,000. */
export function writeHistory(scratch: Scratch, turns = YEAR_OF_TURNS): void {
  const random = new Random(1);
  const facts = new Facts(() => '');
  const days = Math.ceil(turns / TURNS_A_DAY);
  const today = new Date().toISOString().slice(0, 10);
  const turnsPerFact = Math.max(3, Math.ceil(turns / MOST_FACTS));
  for (let index = 0, turn = 0; index < days; index++) {
    const day = new Day(addDays(today, index - days));
    for (let minute = 540; turn < Math.min(turns, (index + 1) * TURNS_A_DAY); turn++, minute += 12) {
      const { lines, fact } = itemsOfTurn(random, turn, day.date, minute);
      for (const line of lines) day.put(line, true);
      if (turn % turnsPerFact > 0) continue;
      day.put({ ...fact, isFact: true }, true);
      facts.add({ ...fact, kind: 'decision', said: 'user', scope: 'project', quote: fact.text.slice(0, 60) });
    }
    scratch.write(`.memory/sessions/${day.date}.md`, day.toString());
  }
  for (const [file, text] of Object.entries(facts.texts()))
    scratch.write(`.memory/${FACT_FILE_NAMES[file as keyof typeof FACT_FILE_NAMES]}`, text);
  scratch.carryover('condense', '--rebuild');
}

function itemsOfTurn(random: Random, number: number, date: string, minute: number): { lines: Item[]; fact: Item } {
  const { request, outcome, file, decision, cause, leftOpen } = madeUpTurn(random);
  const turn = turnId(`turn ${number}`);
  const time = new Date(minute * 60_000).toISOString().slice(11, 16);
  const session = turnId(`${date} ${minute > 780}`).slice(0, 8);
  const item = (section: Item['section'], text: string, fields: Partial<Item>): Item => ({
    ...{ date, time, tz: '+00:00', branch: 'main', author: 'Tester', session, section, by: 'agent' },
    id: section === 'done' ? entryId(turn) : passageId(turn, text),
    text: alreadyRedacted(text),
    ...fields,
  });
  const sometimes = (chance: number, made: Item): Item[] => (random.next() < chance ? [made] : []);
  const failure = `\`npm test\` failed: expected ${random.below(99)}, got 0 (${file}); passed after the fix.`;
  const body = alreadyRedacted(`${explanation(random)}\nChanged ${file}. \`npm test\` passed (${number % 400}).`);
  const lines = [
    item('done', `${request} → ${outcome}`, { body, files: [file], steps: 9 }),
    ...sometimes(0.4, item('encountered', cause, {})),
    ...sometimes(0.3, item('encountered', failure, { by: 'tool', kind: 'failure' })),
    ...sometimes(0.25, item('pending', leftOpen, { kind: 'steps', lapsed: random.next() < 0.95 })),
  ];
  return { lines, fact: item('decided', decision, { by: 'model', sources: [turn] }) };
}

/** The rest of a reply, of about 600 characters. */
const explanation = (random: Random): string =>
  Array.from({ length: 6 }, () => `- ${madeUpTurn(random).outcome}`).join('\n');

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
    .reply(`${outcome}\n\n${explanation(random)}\n\nDecision: ${decision}\n\nStill to do: ${leftOpen}`);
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
