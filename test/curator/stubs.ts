import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIST, project } from '../support/project.ts';

export const NOTHING = 'reply([])';

/**
 * Writes a program into the project's PATH that records each call, then runs `body`. That has `input`, `call` (from 1),
 * `fs`, `reply(facts)`, and `whenReleased(action)`.
 */
export function stubProgram(shop, name, body) {
  const path = join(shop.base, 'bin', name);
  const log = join(shop.base, `${name}.calls`);
  const gate = join(shop.base, `${name}.released`);
  const calls = () => (shop.exists(log) ? shop.read(log).split('\n').slice(0, -1) : []).map((line) => JSON.parse(line));
  const answer = (script) =>
    shop.write(
      path,
      `#!/usr/bin/env node
      const fs = require('node:fs');
      if (process.argv[2] === '--version') process.exit();
      const input = fs.readFileSync(0, 'utf8');
      const seen = { input, args: process.argv.slice(2), env: process.env, cwd: process.cwd(), pid: process.pid };
      fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(seen) + '\\n');
      const call = fs.readFileSync(${JSON.stringify(log)}, 'utf8').split('\\n').length - 1;
      const reply = (facts) => console.log(JSON.stringify({ task: 'Rename.', facts }));
      const whenReleased = (action) =>
        fs.existsSync(${JSON.stringify(gate)}) ? action() : setTimeout(whenReleased, 20, action);
      ${script}`,
    );
  answer(body);
  chmodSync(path, 0o755);
  return { path, calls, answer, release: () => shop.write(gate, '') };
}

/** A project whose `curator.command` is a stub. With `automatic`, hooks start the curator too. */
export function withCommand(body = NOTHING, { automatic = false } = {}) {
  const shop = project({ init: automatic ? [] : ['--no-model'] });
  const model = stubProgram(shop, 'model', body);
  shop.carryover('config', 'curator.command', model.path);
  return { shop, model };
}

export const startCurate = (shop) => shop.start(process.execPath, [join(DIST, 'cli.cjs'), 'curate']);

export const status = (shop) => JSON.parse(shop.cli(['doctor', '--json']).stdout).curator;

/** Captures that many turns with one Stop. */
export function work(session, count, subject = 'widget', options = {}) {
  for (let index = 0; index < count; index++) {
    session
      .user(`Rename ${subject} number ${index}, since the old name misleads the people who read it`)
      .edit(`src/part${index}.ts`)
      .reply('Renamed it.');
  }
  session.hook('stop', {}, options);
}

/** Makes the last call that many minutes older. */
export function letMinutesPass(shop, minutes) {
  const state = JSON.parse(shop.read('.memory/.local/curator.json'));
  shop.write(
    '.memory/.local/curator.json',
    JSON.stringify({ ...state, lastCallAt: state.lastCallAt - minutes * 60_000 }),
  );
}

/** A process that has ended but was not yet collected by its parent counts as gone. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Does what the mod does: hands the last answer over, if any, and returns the next call. */
export const relay = (session, shop, answer?, env?) =>
  JSON.parse(shop.cli(['relay'], { input: JSON.stringify({ transcript: session.path, answer }), env }).stdout);

export const answered = ({ id }, facts = []) => ({
  id,
  isAnswered: true,
  text: JSON.stringify({ task: 'Rename.', facts }),
});

/** The environment of a hook in a session whose mod is working. */
export const withMod = (session, env = {}) => ({ env: { ...env, CARRYOVER_MOD_SESSION: session.id } });
