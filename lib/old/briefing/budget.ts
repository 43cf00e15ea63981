// The briefing's page: whole lines under headings, nothing twice, within a budget.
import { dedupeKey } from '../../core/text/words.ts';

export interface Line {
  /** An item's id, or a hash of the line. */
  key: string;
  heading: string;
  /** Lines are chosen by value, and shown by this. */
  order: number;
  text: string;
  /** The text is at least this long. It spares wording a line that cannot fit. */
  least?: number;
  /** What makes two lines the same fact. */
  fact?: string;
  /** An earlier statement of the same fact. */
  restates?: string;
}

/** A line is known by its key, by its fact, and as the statement that it restates. */
export const namesOf = ({ key, fact, restates }: Line): string[] =>
  [key, fact && dedupeKey(fact), restates].filter((name): name is string => !!name);

export class Budget {
  readonly lines: Line[] = [];
  private readonly measure: (text: string) => number;
  private readonly known: Set<string>;
  private readonly passedOver = new Set<string>();
  private spare: number;

  constructor(budget: number, measure: (text: string) => number, given: readonly string[]) {
    this.spare = budget;
    this.measure = measure;
    this.known = new Set(given);
  }

  get room(): number {
    return this.spare;
  }

  get leftOut(): number {
    return [...this.passedOver].filter((key) => !this.known.has(key)).length;
  }

  /** Takes each line that is new and still fits, using at most `allowance`. Returns what it used. */
  take(lines: readonly Line[], allowance = Infinity): number {
    let used = 0;
    for (const line of lines) {
      if ((line.least ?? 0) > Math.min(this.spare, allowance - used)) {
        this.passedOver.add(line.key);
        continue;
      }
      const names = namesOf(line);
      const isKnown = names.some((name) => name !== line.restates && this.known.has(name));
      const cost = isKnown ? 0 : this.costOf(line);
      if (cost > Math.min(this.spare, allowance - used)) {
        this.passedOver.add(line.key);
        continue;
      }
      for (const name of names) this.known.add(name);
      if (!isKnown) this.lines.push(line);
      this.spare -= cost;
      used += cost;
    }
    return used;
  }

  /** `headings` gives their order. */
  render(headings: readonly string[]): string {
    return [...new Set(headings)]
      .flatMap((heading) => {
        const lines = this.lines.filter((line) => line.heading === heading).sort((a, b) => a.order - b.order);
        return lines.length === 0 ? [] : [`\n## ${heading}`, ...lines.map(({ text }) => `- ${text}`)];
      })
      .join('\n');
  }

  private costOf({ heading, text }: Line): number {
    const isFirst = !this.lines.some((line) => line.heading === heading);
    return this.measure(`${isFirst ? `\n\n## ${heading}` : ''}\n- ${text}`);
  }
}
