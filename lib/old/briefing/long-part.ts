// The briefing's first part: all of long memory, and the person's notes for all projects.
import type { Item } from '../memory/item.ts';
import { LONG_LAYOUT } from '../memory/long-memory.ts';
import { Budget, type Line } from './budget.ts';
import { lastingLines, longHeading, plainLines } from './item-lines.ts';
import { BRIEFING_LIMIT, longFrame, type Viewpoint } from './wording.ts';

/** Kept for personal notes, however full long memory is. */
const PERSONAL_ALLOWANCE = 900;
const PERSONAL = "The user's notes for all projects";
const PROSE = 'Long memory: written by hand';

export const LONG_HEADINGS = [PERSONAL, PROSE, ...Object.keys(LONG_LAYOUT).map(longHeading)];

export interface LongInput {
  viewpoint: Viewpoint;
  /** The lines that stand. */
  long: Item[];
  /** What a person wrote into long memory outside its lists. */
  prose: string[];
  personal: Item[];
  measure(text: string): number;
}

export interface LongPart {
  /** Empty when there is nothing to hand back. */
  text: string;
  lines: Line[];
  leftOut: number;
}

/** Takes the most valuable lines first, and uses at most `allowance`. */
export function takeLongMemory(budget: Budget, input: LongInput, allowance = Infinity): void {
  const { viewpoint } = input;
  const personal = lastingLines(input.personal, viewpoint, PERSONAL);
  const used = budget.take(personal, Math.min(allowance, PERSONAL_ALLOWANCE));
  budget.take(
    [...plainLines(input.prose, PROSE), ...lastingLines(input.long, viewpoint), ...personal],
    allowance - used,
  );
}

export function buildLongPart(input: LongInput): LongPart {
  const budget = new Budget(BRIEFING_LIMIT - input.measure(longFrame('')), input.measure, []);
  takeLongMemory(budget, input);
  const { lines, leftOut } = budget;
  return { text: lines.length > 0 ? longFrame(budget.render(LONG_HEADINGS)) : '', lines, leftOut };
}
