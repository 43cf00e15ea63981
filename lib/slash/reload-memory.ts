import type { HookReply } from '../hosts/host.ts';
import { briefOnTopic } from '../search/topic.ts';
import { handBack } from '../session/hand-back.ts';
import type { Hook } from '../session/run-hook.ts';

export async function serve(hook: Hook, topic: string): Promise<HookReply> {
  const reply = topic
    ? { context: (await briefOnTopic(hook.project, topic, hook.host)).text }
    : await handBack(hook, 'fresh');
  return { ...reply, context: reply.context || 'Carryover has no memory to hand back yet.' };
}
