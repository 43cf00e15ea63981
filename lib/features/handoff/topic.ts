import { UsageProblem } from '../../core/text/problem.ts';
import { type Handoff, topicOf } from './handoff.ts';

/** With its prefix, a hash and a temporary suffix, the name stays within what file systems allow. */
const LONGEST_TOPIC_BYTES = 150;

/** The topic that a person means by some words. It becomes a file's name, so it must not hold a secret. */
export function topicFrom(words: string, redact: (text: string) => string): string {
  const topic = topicOf(words);
  const faults: [boolean, string][] = [
    [topic === '', 'has no letter or digit'],
    [/(?:^|[\\/])\.\.(?:[\\/]|$)/.test(words) && !words.endsWith('.md'), 'is a path'],
    [Buffer.byteLength(topic) > LONGEST_TOPIC_BYTES, 'is too long'],
    [/\[(?:secret:|private\])/.test(redact(words)), 'holds a secret'],
  ];
  const fault = faults.find(([holds]) => holds)?.[1];
  if (fault) throw new UsageProblem(`The topic ${fault}.`, 'Name it in a few words, such as cart-total.');
  return topic;
}

/** People also give the file's name without its ending. */
export const handoffOn = (topic: string, handoffs: readonly Handoff[]): Handoff | undefined =>
  handoffs.find((handoff) => handoff.topic === topic) ??
  handoffs.find((handoff) => `handoff-${handoff.topic}` === topic);
