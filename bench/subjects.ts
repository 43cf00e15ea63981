// What is timed: the commands as `init` registers them, each doing its real job on every run.

import { join } from 'node:path';
import type { HookName } from '../lib/core/hosts/host.ts';
import { sleep } from '../lib/core/system/files.ts';
import { INSTALLED_PROGRAM } from '../lib/core/system/layout.ts';
import type { Random } from '../sandbox/random.ts';
import type { SampleSession } from '../sandbox/sample-session.ts';
import type { Scratch } from '../sandbox/scratch.ts';
import { appendPlainTurn, appendTurn } from './history.ts';
import type { Subject } from './measure.ts';
import { madeUpTurn } from './prose.ts';

type Subjects = Record<string, Subject>;

const NOTE = 'Never cache the zebra manifest in the quokka proxy, because it goes stale after a deploy.';
const HANDOFF = '# Zebra\n\n## Diagnosis\nThe proxy serves an old manifest.\n\n## Wrong turns\n- A shorter expiry.\n';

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

/** A worker that an earlier run left behind would be timed along with the next. */
function waitForWorkers(scratch: Scratch): void {
  const worker = `${scratch.home}/.local/lib/carryover/`;
  while (
    scratch
      .run('ps', ['-eo', 'args'])
      .stdout.split('\n')
      .some((line) => line.includes(worker) && line.includes(' worker '))
  )
    sleep(50);
}

function hookSubjects(scratch: Scratch, session: SampleSession, random: Random): Subjects {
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
  const inNewSession = (hook: HookName, fields: object, expected: string): Subject => ({
    command: registered(scratch, hook),
    prepare: () => JSON.stringify(scratch.session().payload(hook, fields)),
    didItsJob: ({ stdout }) => stdout.includes(expected),
  });
  const start = { hook_event_name: 'SessionStart', source: 'startup' };
  const grep = { tool_name: 'Grep', tool_input: { pattern: 'zebraManifest', path: 'src/quokka' }, tool_response: '' };
  const typed = (name: string, text: string, expected: string): Subject =>
    inNewSession('slash-command', { command_name: name, command_args: text }, expected);
  return {
    'Stop, plain turn': capturing('stop', appendPlainTurn),
    'Stop, debugging turn': capturing('stop'),
    'PreCompact, debugging turn': capturing('pre-compact'),
    'SessionStart, where work stopped': inNewSession('session-start', start, 'User: '),
    'SessionStart, long memory': inNewSession('long-memory', start, 'zebra manifest'),
    'Prompt hook': inNewSession(
      'prompt',
      { prompt: 'Cache the zebra manifest of each order in the quokka proxy' },
      'goes stale',
    ),
    'Tool hook': inNewSession('after-tools', { tool_calls: [grep] }, 'goes stale'),
    SessionEnd: { ...capturing('session-end'), cleanUp: () => waitForWorkers(scratch) },
    '/reload-memory': typed('reload-memory', '', 'User: '),
    '/recall': typed('recall', 'zebra manifest', 'goes stale'),
    '/remember': typed('remember', NOTE, 'Remembered'),
    '/memories': typed('memories', '', 'zebra manifest'),
    '/handoff': typed('handoff', 'cart total', 'Diagnosis'),
    '/forget, the preview': typed('forget', 'zebra manifest', '--yes'),
  };
}

function commandSubjects(scratch: Scratch, random: Random): Subjects {
  const command = (expected: string, ...args: string[]): Subject => ({
    command: carryover(scratch, ...args),
    didItsJob: ({ stdout }) => stdout.includes(expected),
  });
  /** Each run gets a new argument. */
  const withFresh = (subject: Subject, argument: () => string): Subject => {
    const at = subject.command.length;
    const prepare = (): string => {
      subject.command[at] = argument();
      return '';
    };
    return { ...subject, prepare };
  };
  const newWork = (): string =>
    JSON.parse(scratch.carryover('note', madeUpTurn(random).leftOpen, '--section', 'pending', '--json')).id;
  const { id } = JSON.parse(scratch.carryover('note', NOTE, '--json'));
  return {
    search: command('"id"', 'search', madeUpTurn(random).request, '--json'),
    show: command('zebra', 'show', id),
    reload: command('User: ', 'reload'),
    log: command('  done  ', 'log'),
    note: withFresh(command('Remembered', 'note'), () => madeUpTurn(random).decision),
    close: withFresh(command('Closed', 'close'), newWork),
    drop: withFresh(command('Dropped', 'drop'), newWork),
    open: command('[', 'open', '--json'),
    condense: command('holds', 'condense'),
    'sync, one new fact': { ...command('"pushed"', 'sync', '--yes', '--json'), prepare: () => newWork() && '' },
    'handoff save': {
      ...command('zebra', 'handoff', 'save', 'zebra', '--reason', 'More is known'),
      prepare: () => `${HANDOFF}- Try ${random.below(1e6)}.\n`,
    },
    'handoff list': command('zebra', 'handoff', 'list'),
    'handoff new': command('Diagnosis', 'handoff', 'new', 'cart total'),
    'handoff show': command('Diagnosis', 'handoff', 'show', 'zebra'),
    'handoff resolve': command('RESOLVED', 'handoff', 'resolve', 'zebra', '--commit', 'HEAD'),
    'handoff start': command('IN PROGRESS', 'handoff', 'start', 'zebra'),
    verify: command('passed', 'verify', '--', 'true'),
    'report progress': command('Current state', 'report', 'progress'),
    'report decisions': command('zebra', 'report', 'decisions'),
    'report html': command('memory.html', 'report', 'html'),
    'curate --print': command('"due"', 'curate', '--print', '--json'),
    'forget, the preview': command('--yes', 'forget', '--text', 'zebra manifest'),
    config: command('longMemoryBytes', 'config'),
    pause: command('paused', 'pause'),
    resume: command('apture', 'resume'),
    doctor: command('"', 'doctor', '--json'),
    init: command('Carryover', 'init', '--no-model'),
  };
}

export function subjectsOf(scratch: Scratch, session: SampleSession, random: Random): Subjects {
  scratch.carryover('note', NOTE);
  return { ...hookSubjects(scratch, session, random), ...commandSubjects(scratch, random) };
}
