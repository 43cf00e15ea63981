import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { applyPrinted, type Outcome, printRequest } from '../../core/curator/apply.ts';
import type { Decision } from '../../core/curator/plan.ts';
import { replySchemaFor } from '../../core/curator/reply.ts';
import { dollars } from '../../core/curator/status.ts';
import { count } from '../../core/text/cut.ts';
import { decode } from '../../core/text/encoding.ts';
import { errorCode, Problem, UsageProblem } from '../../core/text/problem.ts';
import { type JsonFlag, print, printJson, styled } from './output.ts';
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
  const { text, asked, isDue } = printRequest(opened.project, opened.settings);
  if (!flags.json) return print(text.trimEnd());
  const { kind, turns } = asked;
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
        if (!json) print(...describe(call));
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
  const outcome = applyPrinted(project, settings, await readReply(file));
  await refreshDerived(project);
  if (json) printJson(summaryJson([outcome]));
  else print(...describe(outcome));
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

const idsOf = ({ targets }: Decision): string[] => targets.map(({ id }) => id);

const summaryJson = (outcomes: readonly Outcome[]): object => ({
  turns: outcomes.reduce((sum, { turns }) => sum + turns, 0),
  applied: outcomes
    .flatMap(({ decisions }) => decisions)
    .map((change) => ({
      op: change.op,
      ids: idsOf(change),
      id: change.written?.id ?? null,
      text: change.written?.text ?? null,
    })),
  rejected: outcomes.flatMap(({ rejections }) => rejections.map(({ operation, reason }) => ({ operation, reason }))),
});

function describe({ kind, turns, decisions, rejections }: Outcome): string[] {
  const changeLine = (change: Decision): string => {
    const { op, written, targets } = change;
    const ids = [idsOf(change).join(', '), written?.id].filter(Boolean).join(' → ');
    return `  ${op.padEnd(8)}${styled('dim', ids)} ${(written ? [written] : targets).map(({ text }) => text).join(' ')}`;
  };
  return [
    `${kind === 'write' ? `Reviewed ${count(turns, 'turn')}` : 'Consolidated long memory'}: ${count(decisions.length, 'operation')} applied, ${rejections.length} rejected.`,
    ...decisions.map(changeLine),
    ...rejections.map(({ operation, reason }) => `  ${styled('yellow', 'rejected')} operation ${operation}: ${reason}`),
  ];
}
