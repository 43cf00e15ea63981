// Answers the commands that a person types to the agent.

import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { asProblem, problemLine, UsageProblem } from '../../core/text/problem.ts';
import { addNote, describeNoted } from '../../features/notes/add.ts';
import { typedNote } from '../../features/notes/flags.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { noteGiven } from '../../features/search/given.ts';
import { briefOnTopic, recall } from '../../features/search/topic.ts';
import { serveForget } from './forget-command.ts';
import { handBack } from './hand-back.ts';
import { serveHandoff } from './handoff-command.ts';
import { serveMemories } from './memories-command.ts';

type Serve = (hook: Hook, text: string) => HookReply | Promise<HookReply>;

const COMMANDS: Record<string, Serve> = {
  'reload-memory': serveReload,
  remember: serveRemember,
  memories: serveMemories,
  recall: serveRecall,
  forget: serveForget,
  handoff: serveHandoff,
};

export async function serveSlashCommand(hook: Hook, name: string): Promise<HookReply | undefined> {
  try {
    return await COMMANDS[name]?.(hook, hook.event.command?.text.trim() ?? '');
  } catch (error) {
    const notice = `Carryover: ${problemLine(asProblem(error))}`;
    return { context: `${notice} Tell the user this, and do nothing else.`, notice, skipsModel: name === 'memories' };
  }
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

async function serveRemember({ project, settings, event }: Hook, typed: string): Promise<HookReply> {
  const note = { ...typedNote(typed), session: event.session };
  const noted = addNote(project, settings, note);
  await refreshDerived(project);
  const lines = [...describeNoted(noted, note, '/remember'), ...noted.warnings.map(problemLine)];
  return {
    context: `Carryover saved the note word for word, as ${noted.item.id}.`,
    notice: `Carryover: ${lines.join('\n')}`,
  };
}
