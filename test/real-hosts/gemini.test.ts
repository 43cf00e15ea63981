import { expect, test } from 'vitest';
import { eventually } from '../support/project.ts';
import { copiesIn, factsIn, factsOffThePage, fillMemory, ONCE, TWICE } from './memory.ts';
import { installed } from './support/install.ts';
import { stage } from './support/stage.ts';
import { openTerminal } from './support/terminal.ts';

const DECISION = "Let's keep prices in integer cents instead of floats, because floats drifted.";

async function openGemini(on) {
  const terminal = openTerminal(on, [installed('gemini')]);
  await terminal.sees('Type your message');
  /** Returns the request that the prompt led to. */
  const say = async (prompt, answer) => {
    let asked = '';
    on.model.willSay(({ text }) => {
      asked = text;
      return answer;
    });
    await terminal.enter(prompt);
    await terminal.sees((answer.text ?? answer).slice(0, 12));
    await eventually(() => on.shop.texts('done').some((text) => text.startsWith(prompt)));
    return asked;
  };
  return { ...terminal, say };
}

test('a failure, an edit and the reply are captured, without the briefing in front of the prompt', async () => {
  const on = await stage(['gemini'], { name: 'My Répo 日本語' });
  on.shop.note(DECISION);
  on.shop.write('Makefile', 'test:\n\t@echo "AssertionError: expected 30, got 10"; exit 1\n');
  on.model.willSay(
    { text: 'Running the tests.', tool: { name: 'run_shell_command', input: { command: 'make test' } } },
    { tool: { name: 'write_file', input: { file_path: 'src/total.ts', content: 'export {};\n' } } },
    'The total now multiplies by quantity.',
  );
  await on.ask('gemini', 'Fix the cart total', { flags: ['--yolo'] });
  expect(on.shop.items('done')).toMatchObject([
    { text: expect.stringMatching(/^Fix the cart total.*multiplies/), body: expect.stringMatching(/src\/total\.ts/) },
  ]);
  expect(on.shop.texts('encountered')).toEqual([expect.stringMatching(/make test.*expected 30, got 10/)]);

  const { first } = await on.ask('gemini', 'Anything left?', { flags: ['--resume', 'latest'] });
  expect(first).toContain('integer cents');
  expect(on.shop.texts('done')).toHaveLength(2);
});

test('a file that memory mentions with @ is not sent along', async () => {
  const on = await stage(['gemini']);
  on.shop.write('payroll.txt', 'Salaries for March');
  on.shop.note('Never publish @payroll.txt anywhere');
  const { first } = await on.ask('gemini', 'Hello');
  expect(first).toContain('payroll.txt anywhere');
  expect(first).not.toContain('Salaries for March');
});

test('both parts of the briefing arrive once at the start, after /compress, after /clear and by /reload-memory', async () => {
  const on = await stage(['gemini']);
  fillMemory(on.shop);
  on.model.otherwise = () => '<state_snapshot>They talked about a shop.</state_snapshot>';
  const { say, enter, sees } = await openGemini(on);
  const prompts = [
    'Describe the cart',
    'Describe the till',
    'Describe the stock',
    'Describe the door',
    'Describe the van',
  ];
  expect(copiesIn(await say(prompts[0], 'Carts hold items.'))).toEqual(ONCE);
  expect(copiesIn(await say(prompts[1], { text: 'Tills take money.', tokens: 200_000 }))).toEqual(ONCE);

  await enter('/compress');
  await sees('compressed');
  const compressed = await say(prompts[2], 'Stock is counted.');
  expect(compressed).toContain('They talked about a shop.');
  expect(copiesIn(compressed)).toEqual(ONCE);
  expect(copiesIn(await say(prompts[3], 'Doors open at nine.'))).toEqual(ONCE);

  await enter('/clear');
  await eventually(() => on.shop.files('.memory/.local/sessions').length === 2);
  const cleared = await say(prompts[4], 'Vans deliver.');
  expect(cleared).not.toContain('They talked about a shop.');
  expect(copiesIn(cleared)).toEqual(ONCE);
  expect(on.shop.texts('done').flatMap((text) => text.match(/^Describe the \w+/) ?? [])).toEqual(prompts);

  await enter('/reload-memory');
  await sees('state_snapshot');
  expect(copiesIn(on.model.requests.findLast(({ tools }) => tools.length > 0).text)).toEqual(TWICE);
});

test('/remember works as a skill in the terminal UI, and as a prompt without one', async () => {
  const on = await stage(['gemini']);
  const notes = [`It's "make ship", never $(touch ran)`, 'Releases go out on Tuesdays'];
  const { enter, sees } = await openGemini(on);
  await enter(`/remember ${notes[0]}`);
  await sees('Understood.');
  expect(on.model.requests.at(-1).text).toContain('saved the note');

  expect((await on.ask('gemini', `/remember ${notes[1]}`)).first).toContain('saved the note');
  expect(on.shop.texts()).toEqual(notes);
});

test('the agent gives a command with echo, and no permission is asked', async () => {
  const on = await stage(['gemini']);
  on.model.willSay({ tool: { name: 'run_shell_command', input: { command: `echo "/remember It's sendmail"` } } });
  const { enter, sees } = await openGemini(on);
  await enter('Set up the mail job');
  await sees('the agent remembered');
  expect(on.model.asked('Remembered as')).not.toEqual([]);
  expect(on.shop.items('decided')).toMatchObject([{ text: "It's sendmail", by: 'agent' }]);
});

test('facts follow a search and a failed command', async () => {
  const on = await stage(['gemini']);
  factsOffThePage(on.shop);
  on.model.willSay(
    { tool: { name: 'grep_search', input: { pattern: 'ledger_export' } } },
    { tool: { name: 'run_shell_command', input: { command: 'make test' } } },
  );
  const { first, last } = await on.ask('gemini', 'Go on', { flags: ['--yolo'] });
  expect([first, last].map(factsIn)).toEqual([
    [0, 0],
    [1, 1],
  ]);
  expect(JSON.stringify(on.shop.items())).not.toMatch(/VPN|rounding twice/);
});
