import { BRIEFING_LIMIT } from '../briefing/briefing.ts';
import { draftHandoff } from '../handoff/draft.ts';
import { toChooseTopic, toRevise, toWriteNew } from '../handoff/instructions.ts';
import { readHandoffs } from '../handoff/read.ts';
import { handoffOn, topicFrom } from '../handoff/topic.ts';
import type { HookReply } from '../hosts/host.ts';
import type { Hook } from '../pipeline/hook.ts';
import { Memory } from '../store/memory.ts';
import { programOf } from '../store/program.ts';
import { localToday } from '../text/time.ts';

/** More words than this say what to write about, and make a poor name. */
const LONGEST_TOPIC_WORDS = 6;

export async function serve(hook: Hook, words: string): Promise<HookReply> {
  const wordings = await wordingsFor(hook, words);
  return { context: wordings.find((text) => hook.host.measure(text) <= BRIEFING_LIMIT) ?? wordings.at(-1) };
}

async function wordingsFor({ project, host, event }: Hook, words: string): Promise<string[]> {
  const program = programOf(project, event.folders[0]);
  const handoffs = await readHandoffs(project, { host, transcript: event.transcript });
  if (words === '' || words.split(/\s+/).length > LONGEST_TOPIC_WORDS) {
    const active = handoffs.filter(({ status }) => status !== 'RESOLVED');
    return toChooseTopic(program, active);
  }
  const store = new Memory(project.memory);
  const topic = topicFrom(words, store.redact);
  const existing = handoffOn(topic, handoffs);
  if (existing) return toRevise(program, existing);
  return toWriteNew(program, topic, draftHandoff(topic, store.allItems(), localToday()));
}
