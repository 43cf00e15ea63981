import { BRIEFING_LIMIT } from '../../core/briefing/wording.ts';
import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { programOf } from '../../core/store/program.ts';
import { Store } from '../../core/store/store.ts';
import { topicFrom } from '../../features/handoff/handoff.ts';
import { toChooseTopic, toWrite } from '../../features/handoff/instructions.ts';
import { readHandoffs } from '../../features/handoff/read.ts';

/** More words than this say what to write about, and make a poor name. */
const LONGEST_TOPIC_WORDS = 6;

export async function serveHandoff({ project, host, event }: Hook, words: string): Promise<HookReply> {
  const [program, store] = [programOf(project, event.folders[0]), new Store(project.memory)];
  const handoffs = await readHandoffs(project, { host, transcript: event.transcript });
  const topic = words && words.split(/\s+/).length <= LONGEST_TOPIC_WORDS && topicFrom(words, store.redact);
  const existing = handoffs.find((handoff) => handoff.topic === topic);
  const active = handoffs.filter(({ status }) => status !== 'RESOLVED');
  const [full = '', short] = topic ? toWrite(program, topic, existing, store) : toChooseTopic(program, active);
  return { context: host.measure(full) <= BRIEFING_LIMIT ? full : short };
}
