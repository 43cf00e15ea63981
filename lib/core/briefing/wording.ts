// How memory is worded for an agent: dated, marked where it comes from elsewhere, and unable to end its frame.
import type { Fact } from '#facts';
import { type Item, TEXT_LIMIT, wordsOf } from '#format';
import { cut, oneLine, printable } from '#text';

export const TAG = 'carryover-memory';
/** Of each part. Hosts cut a hook's output at 10,000. */
export const BRIEFING_LIMIT = 9500;

export interface Viewpoint {
  today: string;
  author?: string;
  /** The session that is being gone on with, as the diary names it. */
  session?: string;
  /** How to mark an item from this branch; undefined if its work is part of the current one. */
  branchNote?(branch: string): string | undefined;
  hasFile?(path: string): boolean;
}

/** Remembered text may not open or close a tag of ours, or pose as the host. */
export const escapeForPrompt = (text: string): string =>
  printable(text).replace(/<(?=\s*\/?\s*(?:carryover|system-reminder|hook_context))/gi, '‹');

export const isTeammates = (item: Item, { author }: Viewpoint): boolean => !!item.author && item.author !== author;

/** Such as `[from Ana; perhaps out of date] `, or nothing. */
export function marksOf(item: Item & Pick<Fact, 'doubtedBy'>, viewpoint: Viewpoint): string {
  const { session, hasFile, branchNote } = viewpoint;
  const isOpenWork = item.section === 'pending';
  const marks = [
    item.by === 'tool' && 'tool output',
    isTeammates(item, viewpoint) && `from ${item.author}`,
    isOpenWork && session && item.session && item.session !== session && 'from another session',
    item.doubtedBy && 'perhaps out of date',
    item.isFact && hasFile && item.files?.length && !item.files.some(hasFile) && 'its files are gone',
    // A fact holds on every branch.
    item.branch && (isOpenWork || !item.isFact) && branchNote?.(item.branch),
  ].filter(Boolean);
  return marks.length > 0 ? `[${marks.join('; ')}] ` : '';
}

export const describeItem = (item: Item, viewpoint: Viewpoint, limit = 2 * TEXT_LIMIT): string =>
  escapeForPrompt(oneLine(`${item.date} ${marksOf(item, viewpoint)}${cut(wordsOf(item), limit)}`));

export const frame = (preface: string, body: string): string => `<${TAG}>\n${preface}\n${body}\n</${TAG}>`;

/** A line of the briefing. The key is an item's id or a hash, by which a session is not told the same twice. */
export type Line = { key: string; text: string };

export type Measure = (text: string) => number;

/** The first lines that fit in `room`, passing over any that does not. */
export function linesWithin<Each extends { text: string }>(lines: readonly Each[], room: number, measure: Measure) {
  let left = room;
  return lines.filter(({ text }) => {
    const fits = measure(text) < left;
    if (fits) left -= measure(text) + 1;
    return fits;
  });
}
