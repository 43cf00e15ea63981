import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { CodexSession, GeminiSession } from './fixtures.ts';

const NOTE = 'Prices are kept in integer cents';

function withNote() {
  const shop = project({ init: ['--no-model', '--host', 'codex,gemini'] });
  shop.note(NOTE);
  return shop;
}

test('Codex gets only keys that it knows, and at most 10,000 bytes', () => {
  const shop = withNote();
  const wide = (line) => String.fromCodePoint(...Array.from({ length: 150 }, (_, at) => 0x4e00 + line * 150 + at));
  shop.write(
    '.memory/long_memory.md',
    `## Decided\n${Array.from({ length: 40 }, (_, line) => `- ${wide(line)}\n`).join('')}`,
  );
  const session = new CodexSession(shop);
  const reply = session.fire('SessionStart', { source: 'startup' });
  expect(Object.keys(reply)).toEqual(['hookSpecificOutput', 'systemMessage']);
  const page = session.fire('SessionStart', { source: 'startup' }, '.', 1);
  const sizes = [page, reply].map(({ hookSpecificOutput }) => Buffer.byteLength(hookSpecificOutput.additionalContext));
  expect(Math.max(...sizes)).toSatisfy((size) => size > 8000 && size <= 10_000);
  expect(session.fire('PreCompact')).toEqual({});
});

test('Gemini CLI is briefed again at the first prompt after a compression, and only then', () => {
  const session = new GeminiSession(withNote());
  const prompt = () => session.context('BeforeAgent', { prompt: 'Go on' });
  expect(session.context('SessionStart', { source: 'startup' })).toContain(NOTE);
  expect(prompt()).toBe('');
  session.user('Go on').reply('Going on.').compact();
  expect(session.context('BeforeAgent', { prompt: '/remember Ship on Tuesdays' })).toContain('saved the note');
  expect(prompt()).toContain(NOTE);
  expect(prompt()).toBe('');
});

test('Gemini CLI is briefed at the first prompt after /clear, and in full on resume', () => {
  const session = new GeminiSession(withNote());
  expect(session.fire('SessionStart', { source: 'clear' })).toEqual({});
  expect(session.context('BeforeAgent', { prompt: 'Go on' })).toContain(NOTE);
  expect(session.context('SessionStart', { source: 'resume' })).toContain(NOTE);
});

test.each([
  [CodexSession, 'UserPromptSubmit'],
  [GeminiSession, 'BeforeAgent'],
])('a prompt that bears on a past decision gets a reminder (%#)', (Session, event) => {
  const shop = withNote();
  const decision = 'Never retry the Stripe webhook handler inline, because duplicate invoices were issued';
  shop.note(decision);
  const { hookSpecificOutput } = new Session(shop).fire(event, { prompt: 'Retry the Stripe webhook handler inline' });
  expect(hookSpecificOutput).toEqual({ hookEventName: event, additionalContext: expect.stringContaining(decision) });
});

test('only a prompt that begins with one of our commands is answered as one', () => {
  const shop = withNote();
  const session = new CodexSession(shop);
  for (const prompt of ['$remembered it', 'What does $remember do?', '/remember/notes.md is missing', '$deploy now']) {
    expect(session.context('UserPromptSubmit', { prompt })).toBe('');
  }
  expect(shop.texts()).toEqual([NOTE]);
});

test('in Gemini CLI, a skill that the person calls takes the prompt as its text; one that the model calls does not', () => {
  const shop = withNote();
  const session = new GeminiSession(shop);
  const response = { output: '<activated_skill name="remember">' };
  for (const [id, prompt] of [
    ['activate_skill__activate_skill_1', 'Stop that'],
    ['activate_skill-1-ab', 'Ship on Tuesdays'],
  ]) {
    session.message('user', [{ functionResponse: { id, name: 'activate_skill', response } }]);
    session.fire('BeforeAgent', { prompt });
  }
  expect(shop.texts()).toEqual([NOTE, 'Ship on Tuesdays']);
});
