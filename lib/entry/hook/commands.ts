// Answers the commands that a person types to the agent, and the three that the agent may call by itself.
import { BRIEFING_LIMIT, escapeForPrompt, type Line, linesWithin, TAG } from '../../core/briefing/wording.ts';
import type { Hook } from '../../core/capture/hook.ts';
import type { Command, HookReply } from '../../core/hosts/host.ts';
import { asProblem, problemLine, UsageProblem } from '../../core/text/problem.ts';
import { serveHandoff } from '../../features/handoff/instructions.ts';
import { noteGiven } from '../../features/search/remind.ts';
import { briefOnTopic, recall } from '../../features/search/search.ts';
import { serveForget } from './forget-command.ts';
import { handBack } from './hand-back.ts';
import { serveMemories, serveRemember } from './memories-command.ts';
import { isOff } from './steps.ts';

const COMMANDS: Record<string, (hook: Hook, text: string) => Promise<HookReply>> = {
  'reload-memory': serveReload,
  remember: serveRemember,
  memories: serveMemories,
  recall: serveRecall,
  forget: serveForget,
  handoff: serveHandoff,
};

export async function serveCommand(hook: Hook, { name, text }: Command): Promise<HookReply | undefined> {
  try {
    return await COMMANDS[name]?.(hook, text.trim());
  } catch (error) {
    const notice = `Carryover: ${problemLine(asProblem(error))}`;
    return { context: `${notice} Tell the user this, and do nothing else.`, notice, skipsModel: name === 'memories' };
  }
}

/** The agent is told what a person would be shown. Its commands of one batch share the hook's room. */
export async function serveAgent(hook: Hook, commands: readonly Command[]): Promise<string> {
  if (isOff()) return 'Carryover is off in this session.';
  const answers: Line[] = [];
  for (const command of commands) {
    const { context = '', notice = '' } = (await serveCommand(hook, command)) ?? {};
    const answer = context.startsWith(`<${TAG}>`) ? context : escapeForPrompt(notice);
    answers.push(...answer.split('\n').map((text) => ({ key: '', text })));
  }
  const fitting = linesWithin(answers, BRIEFING_LIMIT, hook.host.measure).map(({ text }) => text);
  return [...fitting, ...(fitting.length < answers.length ? ['Some lines did not fit.'] : [])].join('\n');
}

async function serveRecall(hook: Hook, query: string): Promise<HookReply> {
  if (!query) throw new UsageProblem('There is nothing to look for.', 'Give some words, as in /recall cart total.');
  const { text, notice, given } = await recall(hook.project, query, hook.host);
  noteGiven(hook, given);
  const nothing = 'Carryover found nothing in memory for that query.';
  return { context: text || nothing, notice: notice || nothing };
}

async function serveReload(hook: Hook, topic: string): Promise<HookReply> {
  if (!topic) {
    const reply = await handBack(hook, 'fresh');
    return { ...reply, context: reply.context || 'Carryover has no memory to hand back yet.' };
  }
  const { text, given } = await briefOnTopic(hook.project, topic, hook.host);
  noteGiven(hook, given);
  return { context: text || 'Carryover has no memory on that topic.' };
}
