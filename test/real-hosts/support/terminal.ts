// A host's terminal UI, on a pseudo-terminal from script(1).
import { setTimeout as pause } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { shellQuote } from '../../../lib/store/program.ts';
import { programPath } from './network.ts';

/** Keys that arrive together are taken for a paste, in which Enter does not submit. */
const KEY_GAP_MS = 400;
const SCREEN_WAIT_MS = 60_000;

export function openTerminal(on, command) {
  const line = `${programPath('stty')} cols 160 rows 50; exec ${command.map(shellQuote).join(' ')}`;
  const args = process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qfc', line, '/dev/null'];
  const { input, output } = on.open([programPath('script'), ...args], { TERM: 'xterm-256color' });
  let typedAt = 0;
  const screen = () => stripVTControlCharacters(output().slice(typedAt));

  /** Waits for text that was drawn since the last Enter. */
  const sees = (text) => expect.poll(screen, { timeout: SCREEN_WAIT_MS }).toContain(text);

  async function enter(text = '') {
    await pause(KEY_GAP_MS);
    input.write(text);
    await sees(text.slice(-12));
    await pause(KEY_GAP_MS);
    typedAt = output().length;
    input.write('\r');
  }

  return { sees, enter, press: (keys) => input.write(keys) };
}
