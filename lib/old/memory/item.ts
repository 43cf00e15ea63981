import type { Redacted } from '../../core/redact/redact.ts';
import { shortHash } from '../../core/text/hash.ts';
import { daysBetween, type Stamp } from '../../core/text/time.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { memoized } from '../memo.ts';

export const SECTIONS = ['done', 'decided', 'encountered', 'pending'] as const;
export const PROVENANCES = ['user', 'agent', 'tool', 'model', 'hand'] as const;
/** What was done on these holds on every branch. */
export const TRUNKS = ['main', 'master'];
export const ITEM_LIMIT = 600;
export const FORMAT = 2;
/** Stands in `replacedBy` for an imported note that was struck out. */
export const WITHDRAWN = 'withdrawn';
/** Stands in `replacedBy` for an item that a person has called wrong. */
export const DROPPED = 'dropped:user';
const PENDING_DAYS = 30;
/** What the agent left open lapses when other sessions have worked on for this long without touching it. */
export const DAYS_LEFT_ALONE = 7;

export type Section = (typeof SECTIONS)[number];
export type Provenance = (typeof PROVENANCES)[number];
export type Status = 'current' | 'open' | 'closed' | 'replaced' | 'expired';

/** What sort of fact an item is, where later handling depends on it. */
export type Kind =
  | 'note'
  | 'habit'
  | 'cause'
  | 'wrong-turn'
  | 'failure'
  | 'environment'
  | 'check'
  | 'offer'
  | 'task'
  | 'blocker'
  /** A paragraph that is probably worth reading. Its section claims nothing about it. */
  | 'excerpt'
  /** The curator's wording of a session's task and where it stands. */
  | 'state'
  /** A consolidation's choice of lines for long memory. */
  | 'page'
  /** A line of the Timeline, which earlier versions wrote. */
  | 'day';

/** One line of memory. docs/format.md describes each field. */
export interface Item extends Stamp {
  id: string;
  section: Section;
  text: Redacted;
  by: Provenance;
  ticked?: boolean;
  session?: string;
  branch?: string;
  author?: string;
  kind?: Kind;
  /** 1 to 9: how sure and how important. */
  weight?: number;
  files?: string[];
  commit?: string;
  /** The task or check that a pending item waits for. On a Done item: the message that its request follows. */
  ref?: string;
  closes?: string[];
  replaces?: string[];
  replacedBy?: string;
  restates?: string;
  sources?: string[];
  expires?: string;
  /** The last day on which later work came back to a pending item. */
  touched?: string;
  pin?: boolean;
  scripted?: boolean;
  /** On a Done item: how many steps of its turn have been selected from. */
  steps?: number;
  partial?: boolean;
  /** Who stated a fact that the curator worded. */
  said?: 'user' | 'agent';
  /** Whether a curated fact outlives its task. */
  scope?: 'project' | 'task';
  /** Words that a later request would hold when the fact matters. They are indexed, and never shown to the agent. */
  when?: string[];
  /** The sessions in which a habit was asked for. */
  sessions?: string[];
  /** On a page: its lines, in order of worth. */
  lines?: string[];
  /** The curator has written this in its own words, or passed it over. It is no longer handed back. */
  reviewed?: boolean;
  /** The curator was shown it: a Done item's turn for writing, or a fact for a consolidation. */
  seen?: boolean;
  /** Of the generated text, to tell when a person has reworded it. */
  hash?: string;
  unknownKeys?: string[];
}

export const turnId = (promptId: string): string => shortHash(promptId, 10);
export const turnOf = (id: string): string => id.slice(0, `${id}.`.indexOf('.'));
export const passageId = (turn: string, passage: string): string => `${turn}.${shortHash(normalizeWords(passage), 4)}`;
export const sessionPrefix = (session: string): string =>
  // The start of a time-ordered UUID is shared by all sessions begun in the same minute.
  /^[0-9a-f]{8}-[0-9a-f]{4}-4/.test(session) ? session.slice(0, 8) : session.slice(0, 64);

/** A line that was typed without an id is known by its words. */
export const handId = (date: string, text: string): string =>
  `${shortHash(`${date} ${normalizeWords(text) || text}`, 10)}.hand`;
export const isTyped = (item: Item): boolean => item.id.endsWith('.hand');

export const textHash = memoized((text) => shortHash(normalizeWords(text), 4));

export const isReworded = (item: Item): boolean => item.hash !== undefined && item.hash !== textHash(item.text);
/** Without a hash, as another program may write a line, nothing shows that its words are not a person's. */
export const mayBeReworded = (item: Item): boolean => item.hash === undefined || isReworded(item);
export const isPersons = (item: Item): boolean => item.by === 'hand' || isReworded(item);

/**
 * Whether the curator wrote it to say again what it replaces, and not to correct that. Such a line restates one of
 * those items, or belongs to its turn; a correction within one turn does too, and is told apart by its id.
 */
export function isRewording({ id, by, text, restates = '', replaces = [] }: Item): boolean {
  if (by === 'model' && replaces.includes(restates)) return true;
  if (by !== 'model' || !replaces.some((old) => turnOf(old) === turnOf(id))) return false;
  return id !== passageId(turnOf(id), `replace ${replaces.join(' ')} ${text}`);
}

/** A guess of the rules that the curator has been over, and that no person has made their own since. */
export const isSetAside = (item: Item): boolean => !!item.reviewed && !item.pin && !isReworded(item);

export function statusOf(item: Item, today: string): Status {
  if (item.replacedBy) return 'replaced';
  if (item.ticked) return 'closed';
  if (item.expires && item.expires < today) return 'expired';
  if (item.section !== 'pending') return 'current';
  if (isSetAside(item)) return 'expired';
  const lapses = !item.expires && !item.pin && daysBetween(item.touched ?? item.date, today) > PENDING_DAYS;
  return lapses ? 'expired' : 'open';
}

export const isLive = (item: Item, today: string): boolean => ['current', 'open'].includes(statusOf(item, today));

export const titleOf = (section: string): string => section.charAt(0).toUpperCase() + section.slice(1);

/** A Done item reads "request → outcome". */
export const requestOf = (done: Item): string => done.text.split(' → ')[0] ?? done.text;
