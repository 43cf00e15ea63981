import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { applyReply, describeOutcome, type Outcome } from '../../core/curator/apply.ts';
import { replySchemaFor } from '../../core/curator/reply.ts';
import { inOrder, requestFor } from '../../core/curator/run.ts';
import { readState, updateState } from '../../core/curator/state.ts';
import { dollars } from '../../core/curator/status.ts';
import { readQueue } from '../../core/store/queue.ts';
import { ifPossible } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { count } from '../../core/text/cut.ts';
import { decode } from '../../core/text/encoding.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { type JsonFlag, print, printJson } from './output.ts';
import { type Opened, openProject, refreshDerived } from './project.ts';

export async function run(flags: JsonFlag & { print?: boolean; apply?: string }): Promise<void> {
  if (flags.print && flags.apply !== undefined)
    throw new UsageProblem('--print and --apply are separate steps.', 'Print the request, then apply the reply to it.');
  const opened = await openProject('write');
  if (flags.print) return printRequest(opened, flags);
  const work = flags.apply === undefined ? callNow(opened, flags) : applyFile(opened, flags.apply, flags);
  await work.finally(() => opened.project.memory.list('').length > 0 && refreshDerived(opened.project));
}

/** Notes what the request shows, so that the reply's handles keep their meaning whatever is captured meanwhile. */
function printRequest({ project, settings }: Opened, { json }: JsonFlag): void {
  const { text, asked, isDue } = transact(project.memory, (store) => {
    const request = requestFor(project, settings, store, inOrder(readQueue(store.folder)));
    updateState(store.folder, () => ({ printed: request.asked }));
    return request;
  });
  const [kind, turns] = [asked.kind, asked.turns.map(({ turn }) => turn)];
  if (json) printJson({ due: isDue, kind, request: text, turns, replySchema: replySchemaFor(kind) });
  else print(text.trimEnd());
}

async function callNow({ project, settings }: Opened, { json }: JsonFlag): Promise<void> {
  if (!settings['curator.enabled'] && !settings['curator.command']) {
    const fix = 'Run `carryover config curator.enabled true`, set `curator.command`, or use `--print` and `--apply`.';
    throw new Problem('The curator is off in this project, so no model was called.', fix);
  }
  const outcomes: Outcome[] = [];
  const costBefore = readState(project.memory).cost;
  await (await import('../../core/curator/ask.ts')).curate(project, settings, (outcome) => {
    outcomes.push(outcome);
    if (!json) print(...describeOutcome(outcome));
  });
  const cost = Number((readState(project.memory).cost - costBefore).toFixed(6));
  if (json) printJson({ calls: outcomes.length, cost, ...summaryOf(outcomes) });
  else if (cost > 0) print(`${count(outcomes.length, 'call')}, ${dollars(cost)}.`);
  else if (outcomes.length === 0)
    print('No turn is waiting, so no model was called. `import --curate` queues history.');
}

async function applyFile({ project, settings }: Opened, file: string, { json }: JsonFlag): Promise<void> {
  const { memory } = project;
  const bytes = file === '-' ? await buffer(process.stdin) : ifPossible(() => readFileSync(file));
  if (!bytes) throw new Problem(`${file} could not be read.`, 'Give the file that holds the reply, or - for stdin.');
  const { printed } = readState(memory);
  if (!printed) {
    const cause = 'No request is waiting for this reply: it was applied already, or none was printed.';
    throw new Problem(cause, 'Run `carryover curate --print`, and apply the answer to that.');
  }
  const outcome = applyReply(project, settings, printed, decode(bytes).text);
  if (json) printJson(summaryOf([outcome]));
  else print(...describeOutcome(outcome));
  if (outcome.isVoid)
    throw new Problem('All of the reply was rejected, and nothing was changed.', 'Correct it, and apply it again.');
  transact(memory, () => updateState(memory, () => ({ printed: undefined })));
}

const summaryOf = (outcomes: readonly Outcome[]): object => ({
  turns: outcomes.reduce((sum, { turns }) => sum + turns, 0),
  applied: outcomes.flatMap(({ applied }) => applied),
  rejected: outcomes.flatMap(({ rejected }) => rejected),
});
