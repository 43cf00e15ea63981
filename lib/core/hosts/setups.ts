import { UsageProblem } from '../text/problem.ts';
import { claudeSetup } from './claude/setup.ts';
import { codexSetup } from './codex/setup.ts';
import { geminiSetup } from './gemini/setup.ts';
import type { HostSetup } from './host.ts';

/** A transcript is offered to each in this order, so the least particular comes last. */
export const SETUPS: readonly HostSetup[] = [codexSetup, geminiSetup, claudeSetup];

export function setupNamed(name: string): HostSetup {
  const setup = SETUPS.find(({ host }) => host.name === name);
  if (setup) return setup;
  const known = SETUPS.map(({ host }) => host.name).sort();
  throw new UsageProblem(`There is no host named "${name}".`, `Choose from ${known.join(', ')}.`);
}
