import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { applyReply, describeOutcome, type Outcome } from '../../core/curator/apply.ts';
import { replySchemaFor } from '../../core/curator/reply.ts';
import { nextRequest } from '../../core/curator/request.ts';
import { readState, updateState } from '../../core/curator/state.ts';
import { dollars } from '../../core/curator/status.ts';
import { readQueue } from '../../core/store/queue.ts';
import { Store } from '../../core/store/store.ts';
import { transact } from '../../core/store/transaction.ts';
import { count } from '../../core/text/cut.ts';
import { decode } from '../../core/text/encoding.ts';
import { errorCode, Problem, UsageProblem } from '../../core/text/problem.ts';
import { type JsonFlag, print, printJson } from './output.ts';
import { type Opened, openProject, refreshDerived } from './project.ts';

interface Flags extends JsonFlag {
  print?: boolean;
  apply?: string;
}

export async function run(flags: Flags): Promise<void> {
  if (flags.print && flags.apply !== undefined) {
    throw new UsageProblem('--print and --apply are separate steps.', 'Print the request, then apply the reply to it.');
  }
  const opened = await openProject('write');
  if (flags.apply !== undefined) return applyFile(opened, flags.apply, flags);
  if (!flags.print) return callNow(opened, flags);
  const { memory } = opened.project;
  const { text, asked, isDue } = nextRequest(opened.project, opened.settings, new Store(memory), readQueue(memory));
  transact(memory, () => updateState(memory, () => ({ asked })));
  if (!flags.json) return print(text.trimEnd());
  const { kind } = asked;
  const turns = asked.turns.map(({ turn }) => turn);
  printJson({ due: isDue, kind, request: text, turns, replySchema: replySchemaFor(kind) });
}

async function callNow({ project, settings }: Opened, { json }: Flags): Promise<void> {
  if (!settings['curator.enabled'] && !settings['curator.command']) {
    throw new Problem(
      'The curator is off in this project, so no model was called.',
      'Run `carryover config curator.enabled true`, set `curator.command`, or use `--print` and `--apply`.',
    );
  }
  const { curate } = await import('../../core/curator/run.ts');
  const outcomes: Outcome[] = [];
  let cost = 0;
  try {
    await curate(
      project,
      settings,
      () => true,
      (call) => {
        outcomes.push(call);
        cost += call.cost;
        if (!json) print(...describeOutcome(call));
      },
    );
  } finally {
    if (outcomes.length > 0) await refreshDerived(project);
  }
  if (json) printJson({ calls: outcomes.length, cost, ...summaryJson(outcomes) });
  else if (cost > 0) print(`${count(outcomes.length, 'call')}, ${dollars(cost)}.`);
  else if (outcomes.length === 0)
    print('No turn is waiting, so no model was called. History waits only if imported with --curate.');
}

async function applyFile({ project, settings }: Opened, file: string, { json }: Flags): Promise<void> {
  const reply = await readReply(file);
  const { asked } = readState(project.memory);
  if (!asked)
    throw new Problem(
      'No request is waiting for this reply: it was applied already, or none was printed.',
      'Run `carryover curate --print`, and apply the answer to that.',
    );
  const outcome = applyReply(project, settings, asked, reply);
  if (!outcome.isVoid) transact(project.memory, () => updateState(project.memory, () => ({ asked: undefined })));
  await refreshDerived(project);
  if (json) printJson(summaryJson([outcome]));
  else print(...describeOutcome(outcome));
  if (outcome.isVoid) {
    throw new Problem(
      'Every operation was rejected, and nothing was changed.',
      'Correct the reply, and apply it again.',
    );
  }
}

async function readReply(file: string): Promise<string> {
  try {
    return decode(file === '-' ? await buffer(process.stdin) : readFileSync(file)).text;
  } catch (error) {
    throw new Problem(
      `${file} could not be read (${errorCode(error)}).`,
      'Give the file that holds the reply, or - for stdin.',
    );
  }
}

const summaryJson = (outcomes: readonly Outcome[]): object => ({
  turns: outcomes.reduce((sum, { turns }) => sum + turns, 0),
  applied: outcomes.flatMap(({ applied }) => applied),
  rejected: outcomes.flatMap(({ rejected }) => rejected),
});
