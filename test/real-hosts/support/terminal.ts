// A host's terminal UI, on a pseudo-terminal from script(1).
import { setTimeout as pause } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { shellQuote } from '../../../lib/core/system/program.ts';
import { programPath } from './network.ts';

/** Keys that arrive together are taken for a paste, in which Enter does not submit. */
const KEY_GAP_MS = 400;
const DIALOG_GUARD_MS = 2000;
const SCREEN_WAIT_MS = 60_000;

/** A UI may move the cursor instead of drawing a space. */
const withoutBlanks = (text) => text.replace(/\s/g, '');

export function openTerminal(on, command) {
  const line = `${programPath('stty')} cols 160 rows 50; exec ${command.map(shellQuote).join(' ')}`;
  const args = process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qfc', line, '/dev/null'];
  const { input, output } = on.open([programPath('script'), ...args], { TERM: 'xterm-256color' });
  let typedAt = 0;
  const screen = () => withoutBlanks(stripVTControlCharacters(output().slice(typedAt)));

  /** Waits for text that was drawn since the last Enter. */
  const sees = (text) => expect.poll(screen, { timeout: SCREEN_WAIT_MS }).toContain(withoutBlanks(text));

  async function enter(text = '') {
    await pause(KEY_GAP_MS);
    input.write(text);
    await sees(text.slice(-5));
    await pause(KEY_GAP_MS);
    typedAt = output().length;
    input.write('\r');
  }

  /** A dialog ignores keys for a moment after it appears, and shows no sign of when that ends. */
  async function choose(dialog, key = '') {
    await sees(dialog);
    await pause(DIALOG_GUARD_MS);
    input.write(key);
    await enter();
  }

  return { sees, enter, choose };
}
