// What a handoff is. Its earlier texts and rivals are named by their content, so clones never disagree about one.
import { type Folder, REVISIONS } from '#system';
import { shortHash, UsageProblem } from '#text';

export const STATUSES = ['IN PROGRESS', 'PLANNED', 'RESOLVED'] as const;
export type HandoffStatus = (typeof STATUSES)[number];

/** `previous` is the hash in the name of the text that it replaced, and `merged` those of the rivals that it settled. */
export type Revision = { at: string; reason: string; previous?: string; merged?: string[] };
/** `path` is from the project's root, or absolute for one in the host's own folder. */
export type HandoffFile = { folder: Folder; name: string; topic: string; path: string; isReadOnly: boolean };

/** What depends on a handoff's file alone. It is redacted. */
export interface Digest {
  description: string;
  date: string;
  body: string;
  status: HandoffStatus;
  author?: string;
  commit?: string;
  revisions: Revision[];
  touchedAt: number;
  cited: string[];
  findings: string[];
}

/** `stale` says why it is. `rivals` are the paths of texts that another clone saved at the same time. */
export type Handoff = HandoffFile & Digest & { stale?: string; rivals: string[] };

export const isHandoffName = (name: string): boolean => /^handoff[-_ ].+\.md$/i.test(name);

/** The topic that some words, or a handoff's path, stand for. It is safe in a file name and in a shell. */
export function topicOf(words: string): string {
  const name = words.replace(/^(?:.*[\\/])?handoff[-_ ](.+)\.md$/i, '$1').normalize('NFC');
  return (name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-');
}

export const hashOfText = (text: string): string => shortHash(text, 12);
export const revisionFile = (topic: string, hash: string): string => `${REVISIONS}/${topic}.${hash}.md`;
export const rivalFile = (topic: string, text: string): string => revisionFile(topic, `${hashOfText(text)}.rival`);
export const hashOfRival = (path: string): string => path.split('.').at(-3) ?? '';

/** Of the `names` under revisions/, the rivals on this topic that no revision has settled. */
export function rivalsOf(topic: string, revisions: readonly Revision[], names: readonly string[]): string[] {
  const settled = revisions.flatMap(({ merged }) => merged ?? []);
  const rivals = names.filter((name) => name.startsWith(`${topic}.`) && name.endsWith('.rival.md'));
  return rivals.filter((name) => !settled.includes(hashOfRival(name))).map((name) => `${REVISIONS}/${name}`);
}

/** The topic that a person means. It becomes a file's name, so it must be short, and no path or secret. */
export function topicFrom(words: string, redact: (text: string) => string): string {
  const topic = topicOf(words);
  if (topic && Buffer.byteLength(topic) <= 150 && redact(words) === words && !/\.\.[\\/](?!.*\.md$)/.test(words))
    return topic;
  throw new UsageProblem('The topic is empty, too long, a path or a secret.', 'Name it in a few words: cart-total.');
}
