// Answers the commands that a person types to the agent.

import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { refreshCopy } from '../../core/store/copy.ts';
import { transact } from '../../core/store/transaction.ts';
import { asProblem, UsageProblem } from '../../core/text/problem.ts';
import { addNote } from '../../features/notes/add.ts';
import { noteGiven } from '../../features/search/given.ts';
import { briefOnTopic, recall } from '../../features/search/topic.ts';
import { serveForget } from './forget-command.ts';
import { handBack } from './hand-back.ts';
import { serveHandoff } from './handoff-command.ts';

type Serve = (hook: Hook, text: string) => HookReply | Promise<HookReply>;

const COMMANDS: Record<string, Serve> = {
  'reload-memory': serveReload,
  remember: serveRemember,
  recall: serveRecall,
  forget: serveForget,
  handoff: serveHandoff,
};

export async function serveSlashCommand(hook: Hook, name: string): Promise<HookReply | undefined> {
  try {
    return await COMMANDS[name]?.(hook, hook.event.command?.text.trim() ?? '');
  } catch (error) {
    const { message, fix } = asProblem(error);
    const notice = `Carryover: ${message} ${fix}`;
    return { context: `${notice} Tell the user this, and do nothing else.`, notice };
  }
}

async function serveRecall(hook: Hook, query: string): Promise<HookReply> {
  if (!query) throw new UsageProblem('There is nothing to look for.', 'Give some words, as in /recall cart total.');
  const { text, notice, given } = await recall(hook.project, query, hook.host);
  noteGiven(hook, given);
  return { context: text || 'Carryover found nothing in memory for that query.', notice };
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

function serveRemember({ project, settings, event }: Hook, text: string): HookReply {
  const warnings: string[] = [];
  const { id } = addNote(project, settings, { text, session: event.session }, (problems) =>
    warnings.push(...problems.map(({ message, fix }) => `${message} ${fix}`)),
  );
  // A note has no transcript to come back from.
  transact(project.memory, () => refreshCopy(project));
  const notice = [`Carryover: remembered as ${id}`, ...warnings].join('\n');
  return { context: `Carryover saved the note word for word, as ${id}.`, notice };
}
