import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { programOf } from '../../core/store/program.ts';
import { draftHandoff } from '../../features/handoff/draft.ts';
import { handoffOn, topicFrom } from '../../features/handoff/handoff.ts';
import { toChooseTopic, toRevise, toWriteNew } from '../../features/handoff/instructions.ts';
import { readHandoffs } from '../../features/handoff/read.ts';
import { BRIEFING_LIMIT } from '../../old/briefing/wording.ts';
import { Memory } from '../../old/store/memory.ts';

/** More words than this say what to write about, and make a poor name. */
const LONGEST_TOPIC_WORDS = 6;

export async function serveHandoff(hook: Hook, words: string): Promise<HookReply> {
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
  return toWriteNew(program, topic, draftHandoff(topic, store.resolve()));
}
