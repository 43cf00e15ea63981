import type { Item } from './memory/item.ts';
/** Follows the files in a Done item, if no commit came after the edits. */
export const NOT_COMMITTED = ' (not committed)';

/** A Done item whose turn was interrupted, or is still running. */
export const isUnfinished = ({ section, partial, text }: Item): boolean =>
  section === 'done' && (!!partial || / → .*\bInterrupted (?:before|by) /.test(text));

/** Open work that a commit finishes. */
export const isAboutCommitting = (text: string): boolean =>
  /\buncommitted\b|\bnot (?:yet |been )*committed\b|(?:^|: |\bto )commit\b(?!.*\b(?:push|PR|pull request|merge)\b)/i.test(
    text,
  );

/** Open work that the merging of its branch finishes. */
export const isAboutShipping = (text: string): boolean =>
  /\b(?:commit|uncommitted|push|PR|pull request|merge)\b/i.test(text);
