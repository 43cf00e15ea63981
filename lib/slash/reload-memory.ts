import { handBack } from '../handback/hand-back.ts';
import type { HookReply } from '../hosts/host.ts';
import type { Hook } from '../pipeline/hook.ts';
import { noteGiven } from '../search/given.ts';
import { briefOnTopic } from '../search/topic.ts';

export async function serve(hook: Hook, topic: string): Promise<HookReply> {
  if (!topic) {
    const reply = await handBack(hook, 'fresh');
    return { ...reply, context: reply.context || 'Carryover has no memory to hand back yet.' };
  }
  const { text, given } = await briefOnTopic(hook.project, topic, hook.host);
  noteGiven(hook, given);
  return { context: text || 'Carryover has no memory on that topic.' };
}
