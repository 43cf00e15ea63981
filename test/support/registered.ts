import { EVENT_NAMES } from '../../sandbox/sample-session.ts';

/** Runs a hook's command as it stands in the project's settings, from the folder that the session started in. */
export function runRegistered(shop, session, hook, env = {}) {
  const file = shop.exists('.claude/settings.json') ? 'settings.json' : 'settings.local.json';
  const groups = JSON.parse(shop.read(`.claude/${file}`)).hooks[EVENT_NAMES[hook]];
  const { command } = groups.flatMap(({ hooks }) => hooks).find((each) => each.command?.includes(hook));
  const input = JSON.stringify(session.payload(hook));
  return shop.run('/bin/sh', ['-c', command], {
    cwd: session.cwd,
    input,
    env: { CLAUDE_PROJECT_DIR: session.cwd, ...env },
  });
}

/** One turn, "Add `word`", saved by the registered hook. */
export const work = (shop, word, options = {}) =>
  runRegistered(shop, shop.session(options).turn(`Add ${word}`, `The ${word} is in.`), 'stop');

/** What the registered start hook prints. */
export const start = (shop, options = {}) => runRegistered(shop, shop.session(options), 'session-start').stdout;
