// What is timed: the bundles as `init` installs them, each doing its real job on every run.

import type { HookName } from '../lib/core/hosts/host.ts';
import { PROGRAM_FOLDER } from '../lib/core/store/layout.ts';
import type { Random } from '../sandbox/random.ts';
import type { SampleSession } from '../sandbox/sample-session.ts';
import type { Scratch } from '../sandbox/scratch.ts';
import { appendPlainTurn, appendTurn } from './history.ts';
import type { Subject } from './measure.ts';
import { madeUpTurn } from './prose.ts';

export const installed = (name: string): string => `${PROGRAM_FOLDER}/${name}.cjs`;

export function subjectsOf(scratch: Scratch, session: SampleSession, random: Random): Record<string, Subject> {
  const todaysLog = (): string => scratch.read(`.memory/sessions/${new Date().toISOString().slice(0, 10)}.md`);
  const capturing = (hook: HookName, append = appendTurn): Subject => {
    let before = '';
    return {
      args: [installed(hook)],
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
  return {
    'Stop, plain turn': capturing('stop', appendPlainTurn),
    'Stop, debugging turn': capturing('stop'),
    'PreCompact, debugging turn': capturing('pre-compact'),
    SessionStart: {
      args: [installed('session-start')],
      prepare: () => inNewSession('session-start', () => ({ source: 'startup' })),
      didItsJob: ({ stdout }) => stdout.includes('zebra manifest'),
    },
    UserPromptSubmit: {
      args: [installed('prompt')],
      prepare: () =>
        inNewSession('prompt', () => ({
          prompt: `Cache the zebra manifest in the quokka proxy for order ${random.below(99)}`,
        })),
      didItsJob: ({ stdout }) => stdout.includes('goes stale'),
    },
    search: {
      args: [installed('cli'), 'search', madeUpTurn(random).request, '--json'],
      didItsJob: ({ stdout }) => JSON.parse(stdout).length > 0,
    },
  };
}
