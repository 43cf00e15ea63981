// What a handoff is, and where its texts are kept:
//
//   handoffs/handoff-<topic>.md                  the present text
//   handoffs/revisions/<topic>.<hash>.md         a whole earlier file, named by `previous` in a revision
//   handoffs/revisions/<topic>.<hash>.rival.md   a text that another clone saved at the same time
//
// The files under revisions/ are named by their content, so clones never disagree about one.
import * as v from 'valibot';
import { REVISIONS } from '../../core/store/layout.ts';
import { shortHash } from '../../core/text/hash.ts';
import { UsageProblem } from '../../core/text/problem.ts';

export const STATUSES = ['IN PROGRESS', 'PLANNED', 'RESOLVED'] as const;
export type HandoffStatus = (typeof STATUSES)[number];

const optionalText = v.optional(v.string());
/** `previous` is the hash in the name of the text that it replaced, and `merged` those of the rivals that it settled. */
export const revisionSchema = v.looseObject({
  at: v.fallback(v.string(), ''),
  reason: v.fallback(v.string(), ''),
  previous: optionalText,
  merged: v.optional(v.array(v.string())),
});

/** What depends on a handoff's file alone, and is small enough to cache. */
export const digestSchema = v.object({
  description: v.string(),
  status: v.picklist(STATUSES),
  /** Who saved the present text. */
  author: optionalText,
  commit: optionalText,
  revisions: v.array(revisionSchema),
  /** When it was last touched. */
  date: v.string(),
  touchedAt: v.number(),
  cited: v.array(v.string()),
  /** For the briefing. */
  findings: v.array(v.string()),
});

export type Revision = v.InferOutput<typeof revisionSchema>;
export type Digest = v.InferOutput<typeof digestSchema>;

export interface Handoff extends Digest {
  topic: string;
  /** From the project's root, or absolute for one in the host's own folder. */
  path: string;
  isReadOnly: boolean;
  /** Redacted Markdown, without front matter. */
  body: string;
  /** Why it is stale, if it is. */
  stale?: string;
  /** The paths of the rival texts that no revision has settled. */
  rivals: string[];
}

export type Summary = Omit<Handoff, 'body'>;

export const isHandoffName = (name: string): boolean => /^handoff[-_ ].+\.md$/i.test(name);

/** The topic that some words, or a handoff's path, stand for. It is safe in a file name and in a shell. */
export const topicOf = (words: string): string =>
  words
    .replace(/^(?:.*[\\/])?handoff[-_ ](.+)\.md$/i, '$1')
    .normalize('NFC')
    .toLowerCase()
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter(Boolean)
    .join('-');

export const hashOfText = (text: string): string => shortHash(text, 12);
export const revisionFile = (topic: string, hash: string): string => `${REVISIONS}/${topic}.${hash}.md`;
export const rivalFile = (topic: string, text: string): string => revisionFile(topic, `${hashOfText(text)}.rival`);
export const hashOfRival = (path: string): string => path.split('.').at(-3) ?? '';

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
