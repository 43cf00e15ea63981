// One line of memory, in the diary or among the facts.
import { daysBetween, dedupeKey, type Redacted, type Stamp, shortHash } from '#text';

export const FORMAT = 2;
export const SECTIONS = ['done', 'decided', 'encountered', 'pending'] as const;
export const PROVENANCES = ['user', 'agent', 'tool', 'model', 'hand'] as const;
export const FACT_KINDS = ['note', 'habit', 'setup', 'decision', 'lesson', 'wrong-turn', 'open'] as const;
export const TRUNKS = ['main', 'master'];
export const TEXT_LIMIT = 600;
export const BODY_LIMIT = 6000;
/** Stands in `replacedBy` for an item that a person has called wrong, or deleted from the facts. */
export const DROPPED = 'dropped:user';
/** What the agent or a tool left open in the diary lapses after this long. */
export const OPEN_DAYS = 7;

export type Section = (typeof SECTIONS)[number];
type Provenance = (typeof PROVENANCES)[number];
export type Status = 'current' | 'open' | 'closed' | 'replaced' | 'expired';
type FactKind = (typeof FACT_KINDS)[number];
/** What the agent said in mid-turn; a failed command; a check that was left failing; an entry of the host's task list; a reply's next steps. */
type DiaryKind = 'remark' | 'failure' | 'check' | 'task' | 'steps';

/** docs/format.md describes the fields that stand in a line's comment. */
export interface Item extends Stamp {
  id: string;
  section: Section;
  text: Redacted;
  body?: Redacted;
  by: Provenance;
  ticked?: boolean;
  session?: string;
  branch?: string;
  author?: string;
  kind?: FactKind | DiaryKind;
  folder?: string;
  files?: string[];
  commit?: string;
  /** The check or task that a pending line waits for. On a Done line: what tells a scripted run that repeats. */
  ref?: string;
  sources?: string[];
  /** The item that corrected it, or `dropped:<turn>` or `DROPPED`. */
  replacedBy?: string;
  expires?: string;
  lapsed?: boolean;
  isFact?: boolean;
  scripted?: boolean;
  steps?: number;
  partial?: boolean;
  hash?: string;
  unknownKeys?: string[];
}

export const turnId = (promptId: string): string => shortHash(promptId, 10);
export const turnOf = (id: string): string => id.split('.')[0] ?? id;
export const entryId = (turn: string): string => `${turn}.0`;
export const passageId = (turn: string, passage: string): string => `${turn}.${shortHash(dedupeKey(passage), 4)}`;

/** The start of a time-ordered UUID is shared by all sessions begun in the same minute, so only a random one is cut. */
export const sessionPrefix = (session: string): string =>
  /^[0-9a-f]{8}-[0-9a-f]{4}-4/.test(session) ? session.slice(0, 8) : session.slice(0, 64);

/** A line that was typed without an id is known by its date and its words. */
export const typedId = (date: string, text: string): string => `${shortHash(`${date} ${dedupeKey(text)}`, 10)}.hand`;
export const isTypedId = (id: string): boolean => id.endsWith('.hand');

export const wordsOf = ({ text, body }: Pick<Item, 'text' | 'body'>): string => (body ? `${text}\n${body}` : text);

/** Ignores what formatters change: spacing, emphasis, bullets and escapes. Signs and letter case count. */
export const wordsHash = (item: Pick<Item, 'text' | 'body'>): string =>
  shortHash(wordsOf(item).replace(/^\s*[-+] |[\s*_\\]+/gm, ''), 4);

/** Typed or reworded in its file. A line that another program wrote without a hash cannot be told from one. */
export const isHandEdited = (item: Item): boolean => item.hash !== wordsHash(item);

export function statusOf(item: Item, today: string): Status {
  if (item.replacedBy) return 'replaced';
  if (item.ticked) return 'closed';
  if (item.lapsed || (item.expires && item.expires < today)) return 'expired';
  if (item.section !== 'pending') return 'current';
  return canLapse(item) && daysBetween(item.date, today) > OPEN_DAYS ? 'expired' : 'open';
}

/** What a person left open does not lapse, and nor does a fact. */
export const canLapse = ({ isFact, by }: Item): boolean => !isFact && by !== 'user' && by !== 'hand';

export const isLive = (item: Item, today: string): boolean => ['current', 'open'].includes(statusOf(item, today));

/** Called wrong, rewound or deleted, with nothing in its place. */
export const isDropped = ({ replacedBy }: Item): boolean => !!replacedBy?.startsWith('dropped:');

export const titleOf = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);
