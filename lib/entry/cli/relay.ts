// The other end of the Claude Code mod: takes the answer to its last call, and prints its next request, if any.
import { json } from 'node:stream/consumers';
import { SYSTEM } from '../../core/curator/prompts.ts';
import { beginCall, finishCall } from '../../core/curator/run.ts';
import { readState } from '../../core/curator/state.ts';
import { CHEAPEST } from '../../core/hosts/claude/model.ts';
import { asFields, asNumber, asText, type Fields } from '../../core/hosts/fields.ts';
import { type Answer, hostError } from '../../core/hosts/model-call.ts';
import { differenceOf, loginOf } from '../../core/hosts/routing.ts';
import { locateProject } from '../../core/store/project.ts';
import { type QueuedTurn, readLogin } from '../../core/store/queue.ts';
import { printJson } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

const REPLY_TOKENS = 8192;

export async function run(): Promise<void> {
  const { transcript, answer } = asFields(await json(process.stdin));
  printJson((locateProject(process.cwd()).marker && (await nextCall(asText(transcript), asFields(answer)))) ?? {});
}

async function answerIn({ isAnswered, text, status, error, reason }: Fields): Promise<Answer> {
  if (!isAnswered) throw hostError('Claude Code', [status, error ?? reason].filter(Boolean).join(' '));
  return { reply: asText(text) };
}

async function nextCall(transcript: string, answer: Fields): Promise<object | undefined> {
  const { project, settings } = await openProject('write');
  // A failure is recorded, and then holds the next call back.
  if (answer.id)
    await finishCall(project, asNumber(answer.id), answerIn(answer)).then(
      () => refreshDerived(project),
      () => undefined,
    );
  if (!settings['curator.enabled'] || settings['curator.command']) return undefined;
  const own = readLogin(project.memory, transcript) ?? loginOf('claude', project.root, { transcript });
  const takes = ({ host = 'claude', login = own }: QueuedTurn): boolean =>
    host === 'claude' && !differenceOf(login, own);
  // A call at every pause would use the day's calls up, so the second half of them goes to full batches.
  const isSparing = answer.id || readState(project.memory).callsToday >= settings['curator.dailyCalls'] / 2;
  const call = beginCall(project, { pid: process.ppid, pace: isSparing ? 'batch' : 'any', takes });
  const limits = { maxTokens: REPLY_TOKENS, effort: 'low', timeoutMs: settings['curator.timeoutSeconds'] * 1000 };
  const model = settings['curator.model'] || CHEAPEST;
  return call && { id: call.id, request: { model, system: SYSTEM, prompt: call.text, ...limits } };
}
