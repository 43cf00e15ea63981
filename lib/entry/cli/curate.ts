import { readFileSync } from 'node:fs';
import { buffer, json as readJson } from 'node:stream/consumers';
import { differingSetting, loginOf } from '#hosts';
import { locateProject, type Project, type QueuedTurn, readLogin, readQueue } from '#store';
import { decode } from '#system';
import { asFields, asNumber, asText, count, type Fields, ifPossible, Problem, UsageProblem } from '#text';
import { applyReply, describeOutcome, type Outcome } from '../../core/curator/apply.ts';
import { SYSTEM } from '../../core/curator/prompts.ts';
import { replySchemaFor } from '../../core/curator/reply.ts';
import { beginCall, finishCall, inOrder, requestFor } from '../../core/curator/run.ts';
import { dollars, readState, updateState } from '../../core/curator/state.ts';
import { type Answer, CLAUDE_MODEL, hostError } from '../../core/hosts/model-calls.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { type JsonFlag, print, printJson, withProject } from './shared.ts';

export async function run(project: Project, flags: JsonFlag & { print?: boolean; apply?: string }): Promise<void> {
  if (flags.print && flags.apply !== undefined)
    throw new UsageProblem('--print and --apply are separate steps.', 'Print the request, then apply the reply to it.');
  if (flags.print) return printRequest(project, flags);
  const work = flags.apply === undefined ? callNow(project, flags) : applyFile(project, flags.apply, flags);
  await work.finally(() => project.memory.list('').length > 0 && refreshDerived(project));
}

/** Notes what the request shows, so that the reply's handles keep their meaning whatever is captured meanwhile. */
function printRequest(project: Project, { json }: JsonFlag): void {
  const { text, asked, isDue } = project.memory.transact((store) => {
    const request = requestFor(project, store, inOrder(readQueue(store.folder)));
    updateState(store.folder, { printed: request.asked });
    return request;
  });
  const [kind, turns] = [asked.kind, asked.turns.map(({ turn }) => turn)];
  if (json) printJson({ due: isDue, kind, request: text, turns, replySchema: replySchemaFor(kind) });
  else print(text.trimEnd());
}

async function callNow(project: Project, { json }: JsonFlag): Promise<void> {
  if (!project.settings['curator.enabled'] && !project.settings['curator.command']) {
    const fix = 'Run `carryover config curator.enabled true`, set `curator.command`, or use `--print` and `--apply`.';
    throw new Problem('The curator is off in this project, so no model was called.', fix);
  }
  const outcomes: Outcome[] = [];
  const costBefore = readState(project.memory).cost;
  await (await import('../../core/curator/ask.ts')).curate(project, (outcome) => {
    outcomes.push(outcome);
    if (!json) print(...describeOutcome(outcome));
  });
  const cost = Number((readState(project.memory).cost - costBefore).toFixed(6));
  if (json) printJson({ calls: outcomes.length, cost, ...summaryOf(outcomes) });
  else if (cost > 0) print(`${count(outcomes.length, 'call')}, ${dollars(cost)}.`);
  else if (!outcomes[0]) print('No turn is waiting, so no model was called. `import --curate` queues history.');
}

async function applyFile(project: Project, file: string, { json }: JsonFlag): Promise<void> {
  const { memory } = project;
  const bytes = file === '-' ? await buffer(process.stdin) : ifPossible(() => readFileSync(file));
  if (!bytes) throw new Problem(`${file} could not be read.`, 'Give the file that holds the reply, or - for stdin.');
  const { printed } = readState(memory);
  if (!printed) {
    const cause = 'No request is waiting for this reply: it was applied already, or none was printed.';
    throw new Problem(cause, 'Run `carryover curate --print`, and apply the answer to that.');
  }
  const outcome = applyReply(project, printed, decode(bytes).text);
  if (json) printJson(summaryOf([outcome]));
  else print(...describeOutcome(outcome));
  if (outcome.isVoid)
    throw new Problem('All of the reply was rejected, and nothing was changed.', 'Correct it, and apply it again.');
  memory.transact(() => updateState(memory, { printed: undefined }));
}

const summaryOf = (outcomes: readonly Outcome[]): object => ({
  turns: outcomes.reduce((sum, { turns }) => sum + turns, 0),
  applied: outcomes.flatMap(({ applied }) => applied),
  rejected: outcomes.flatMap(({ rejected }) => rejected),
});

const REPLY_TOKENS = 8192;

/** The other end of the Claude Code mod: takes the answer to its last call, and prints its next request, if any. */
export async function relay(): Promise<void> {
  const { transcript, answer } = asFields(await readJson(process.stdin));
  if (!locateProject().marker) return printJson({});
  await withProject('write', async (it) => printJson((await nextCall(it, asText(transcript), asFields(answer))) ?? {}));
}

async function answerIn({ isAnswered, text, status, error, reason }: Fields): Promise<Answer> {
  if (!isAnswered) throw hostError('Claude Code', [status, error ?? reason].filter(Boolean).join(' '));
  return { reply: asText(text) };
}

async function nextCall(project: Project, transcript: string, answer: Fields): Promise<object | undefined> {
  const { settings } = project;
  // A failure is recorded, and then holds the next call back.
  const outcome = answer.id && (await finishCall(project, asNumber(answer.id), answerIn(answer)).catch(() => false));
  if (outcome) refreshDerived(project);
  if (!settings['curator.enabled'] || settings['curator.command']) return undefined;
  const own = readLogin(project.memory, transcript) ?? loginOf('claude', project.root, { transcript });
  const takes = ({ host = 'claude', login = own }: QueuedTurn): boolean =>
    host === 'claude' && !differingSetting(login, own);
  // A call at every pause would use the day's calls up, so the second half of them goes to full batches.
  const isSparing = answer.id || readState(project.memory).callsToday >= settings['curator.dailyCalls'] / 2;
  const call = beginCall(project, { pid: process.ppid, pace: isSparing ? 'batch' : 'any', takes });
  const limits = { maxTokens: REPLY_TOKENS, timeoutMs: settings['curator.timeoutSeconds'] * 1000 };
  const model = settings['curator.model'] || CLAUDE_MODEL;
  return call && { id: call.id, request: { model, system: SYSTEM, prompt: call.text, ...limits } };
}
