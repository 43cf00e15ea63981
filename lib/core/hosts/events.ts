// What a host's decoder reports, and the pieces of it that all hosts write alike.
import type { Step, Turn } from '#diary';
import { asList, asText, type Fields, joinSome } from '#text';

type Origin = Partial<Pick<Turn, 'session' | 'parent' | 'isScripted'>>;
/** `id` is the same in every copy of the conversation. */
export type Prompt = { kind: 'prompt'; id: string; text: string; at: number } & Origin;
/** It holds from here on. */
export type Whereabouts = { cwd?: string; branch?: string; session?: string; at?: number };

/** Paths are as the host gave them. A subagent's is that of another transcript, whose edits belong to this turn. */
export type TranscriptEvent =
  | Prompt
  | Step<string>
  | ({ kind: 'place' } & Whereabouts)
  | { kind: 'usage'; tokens: number; window?: number }
  | { kind: 'compaction' }
  | { kind: 'subagent'; path: string };

/** Content that is either a string or a list of blocks with text. */
export const textOf = (content: unknown) => asText(content) || joinSome(asList(content).map((it) => asText(it.text)));

/** The options that an answer turns down: none, unless it consists of the others. */
export function passedOver(answer: string, options: readonly Fields[]): string[] {
  const labels = options.map(({ label }) => asText(label));
  const rest = labels.toSorted((a, b) => b.length - a.length).reduce((left, label) => left.replace(label, ''), answer);
  const isPick = rest !== answer && /^[, ]*$/.test(rest);
  return isPick ? labels.filter((label) => !`, ${answer}, `.includes(`, ${label}, `)) : [];
}

export function taskStep(subject: unknown, status: unknown, id = asText(subject)): Step<string> {
  const isDone = ['completed', 'deleted', 'cancelled'].includes(asText(status));
  return { kind: 'task', id, subject: asText(subject), isDone };
}
