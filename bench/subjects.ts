// What is timed: the commands as `init` registers them, each doing its real job on every run.
import { join } from 'node:path';
import type { HookName } from '../lib/core/hosts/host.ts';
import { INSTALLED_PROGRAM } from '../lib/core/store/layout.ts';
import type { Random } from '../sandbox/random.ts';
import type { SampleSession } from '../sandbox/sample-session.ts';
import type { Scratch } from '../sandbox/scratch.ts';
import { appendPlainTurn, appendTurn } from './history.ts';
import type { Subject } from './measure.ts';
import { madeUpTurn } from './prose.ts';

export const carryover = (scratch: Scratch, ...args: string[]): Subject['command'] => [
  process.execPath,
  join(scratch.home, INSTALLED_PROGRAM, 'cli.cjs'),
  ...args,
];

/** With the shell that the host runs it in. */
function registered(scratch: Scratch, hook: HookName): Subject['command'] {
  const { hooks } = JSON.parse(scratch.read('.claude/settings.local.json'));
  const groups = Object.values<{ hooks: { command: string }[] }[]>(hooks).flat();
  const found = groups.flatMap((group) => group.hooks).find(({ command }) => command.includes(`/${hook}.cjs`));
  if (!found) throw new Error(`${hook} is not registered`);
  return ['sh', '-c', found.command];
}

export function subjectsOf(scratch: Scratch, session: SampleSession, random: Random): Record<string, Subject> {
  const todaysLog = (): string => scratch.read(`.memory/sessions/${new Date().toISOString().slice(0, 10)}.md`);
  const capturing = (hook: HookName, append = appendTurn): Subject => {
    let before = '';
    return {
      command: registered(scratch, hook),
      prepare: () => {
        before = todaysLog();
        append(session, random);
        return JSON.stringify(session.payload(hook));
      },
      didItsJob: () => todaysLog().length > before.length,
    };
  };
  const inNewSession = (hook: HookName, fields: () => object): string =>
    JSON.stringify(scratch.session().payload(hook, fields()));
  const note = 'Never cache the zebra manifest in the quokka proxy, because it goes stale after a deploy.';
  scratch.carryover('note', note);
  const failure = 'Error: the quokka proxy has no route for the manifest';
  const earlier = scratch.session().user('Run the tests').bash('npm test', failure, 1).edit('src/routes.ts');
  earlier.bash('npm test', 'Tests  43 passed (43)').reply('The root cause was a missing route. I added it.').stop();
  return {
    'Stop, plain turn': capturing('stop', appendPlainTurn),
    'Stop, debugging turn': capturing('stop'),
    'PreCompact, debugging turn': capturing('pre-compact'),
    'SessionStart, where work stopped': {
      command: registered(scratch, 'session-start'),
      prepare: () => inNewSession('session-start', () => ({ source: 'startup' })),
      didItsJob: ({ stdout }) => stdout.includes('## Log of'),
    },
    'SessionStart, long memory': {
      command: registered(scratch, 'long-memory'),
      prepare: () => inNewSession('session-start', () => ({ source: 'startup' })),
      didItsJob: ({ stdout }) => stdout.includes('zebra manifest'),
    },
    UserPromptSubmit: {
      command: registered(scratch, 'prompt'),
      prepare: () =>
        inNewSession('prompt', () => ({
          prompt: `Cache the zebra manifest in the quokka proxy for order ${random.below(99)}`,
        })),
      didItsJob: ({ stdout }) => stdout.includes('goes stale'),
    },
    PostToolUseFailure: {
      command: registered(scratch, 'tool-failure'),
      prepare: () =>
        inNewSession('tool-failure', () => ({
          tool_name: 'Bash',
          tool_input: { command: 'npm test' },
          error: `Exit code 1\n${failure}`,
        })),
      didItsJob: ({ stdout }) => stdout.includes('quokka'),
    },
    search: {
      command: carryover(scratch, 'search', madeUpTurn(random).request, '--json'),
      didItsJob: ({ stdout }) => JSON.parse(stdout).length > 0,
    },
  };
}
