// What commands print. Colour and progress bars appear only on a terminal.
import { styleText } from 'node:util';
import { type Item, statusOf, turnOf } from '../../core/format/item.ts';
import { printable } from '../../core/text/cut.ts';
import type { Problem } from '../../core/text/problem.ts';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';
export type JsonFlag = { json?: boolean };

export const styled = (style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string =>
  stream.isTTY && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text;

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

export function printProblem({ message, fix }: Problem, label: 'error' | 'warning' = 'error'): void {
  const lead = styled(label === 'error' ? 'red' : 'yellow', `${label}:`, process.stderr);
  process.stderr.write(`${lead} ${printable(message)}\n${fix}\n`);
}

export function printWarnings(warnings: readonly Problem[]): void {
  for (const warning of warnings) printProblem(warning, 'warning');
}

/** The fields that `--json` promises for an item. */
export function itemJson(item: Item, today: string): Record<string, string | null> {
  const { id, date, time, section, text, body = null, by, session = null, branch = null, author = null } = item;
  const [turn, status] = [turnOf(id), statusOf(item, today)];
  return { id, turn, date, time, section, text, body, by, session, branch, status, author };
}

const BAR_WIDTH = 30;

/** Draws on stderr; a share of 1 clears it. */
export function showProgress(share: number, label: string): void {
  if (!process.stderr.isTTY) return;
  const filled = Math.round(share * BAR_WIDTH);
  const bar = `${'█'.repeat(filled)}${'░'.repeat(Math.max(0, BAR_WIDTH - filled))} ${Math.round(share * 100)}% ${label}`;
  process.stderr.write(`\r\u001b[K${share < 1 ? bar : ''}`);
}
