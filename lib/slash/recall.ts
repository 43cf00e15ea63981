import type { HookReply } from '../hosts/host.ts';
import type { Hook } from '../pipeline/hook.ts';
import { noteGiven } from '../search/given.ts';
import { recall } from '../search/topic.ts';
import { UsageProblem } from '../text/problem.ts';

export async function serve(hook: Hook, query: string): Promise<HookReply> {
  if (!query) throw new UsageProblem('There is nothing to look for.', 'Give some words, as in /recall cart total.');
  const { text, notice, given } = await recall(hook.project, query, hook.host);
  noteGiven(hook, given);
  return { context: text || 'Carryover found nothing in memory for that query.', notice };
}
