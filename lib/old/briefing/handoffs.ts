// Active handoffs in the briefing: each by name, and what the most relevant have found, as far as there is room.
import { shortHash } from '../../core/text/hash.ts';
import type { Budget, Line } from './budget.ts';
import { inert } from './wording.ts';

export const HANDOFFS = 'Active handoffs (read the file before working on its topic)';
/** Of the first allowance. The rest goes to the findings of the most relevant. */
const SHARE_FOR_NAMES = 0.6;
const MOST_WITH_FINDINGS = 3;

export interface ActiveHandoff {
  /** Names it by description, status, revision count and path. */
  line: string;
  /** Its diagnosis and wrong turns, the most valuable first. */
  findings: string[];
}

export class HandoffLines {
  private readonly names: Line[];
  private readonly findings: Line[][];

  /** The most relevant first. */
  constructor(handoffs: readonly ActiveHandoff[]) {
    const toLine = (text: string, order: number): Line => ({
      key: shortHash(text, 10),
      heading: HANDOFFS,
      order,
      text: inert(text),
    });
    this.names = handoffs.map(({ line }, index) => toLine(line, index));
    this.findings = handoffs
      .slice(0, MOST_WITH_FINDINGS)
      .map(({ findings }, index) => findings.map((text, at) => toLine(text, index + (at + 1) / (findings.length + 1))));
  }

  /** What comes first, however full memory is. */
  addFirst(budget: Budget, allowance: number): void {
    let spare = allowance - budget.take(this.names.slice(0, 1), allowance);
    spare -= budget.take(this.names, spare - allowance * (1 - SHARE_FOR_NAMES));
    spare -= budget.take(this.findings[0] ?? [], spare);
    budget.take(this.names, spare);
  }

  /** For the room that is left at the end. */
  get rest(): Line[] {
    return [...(this.findings[0] ?? []), ...this.names, ...this.findings.slice(1).flat()];
  }

  /** How many are neither on the budget nor known from an earlier briefing. */
  unnamed(budget: Budget, given: readonly string[]): number {
    const named = new Set([...given, ...budget.lines.map(({ key }) => key)]);
    return this.names.filter(({ key }) => !named.has(key)).length;
  }
}
