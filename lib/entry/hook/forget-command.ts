import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { UsageProblem } from '../../core/text/problem.ts';
import { describe } from '../../features/forget/describe.ts';
import { forget, NothingToForget } from '../../features/forget/forget.ts';

const YES = /^--yes(?:\s+|$)|\s--yes$/;
const LOOKS_LIKE_ID = /^(?:[0-9a-f]{10}(?:\.\w+)?|handoff-\S+)$/;

export async function serveForget({ project, settings }: Hook, typed: string): Promise<HookReply> {
  const [, flag, rest = ''] = /^(?:--(text|session)(?:=|\s+|$))?(.*)$/s.exec(typed.replace(YES, '').trim()) ?? [];
  const value = rest.replace(/^["'“](.*)["'”]$/s, '$1');
  if (!value.trim()) throw new UsageProblem('There is nothing to look for.', 'Type /forget <id or text> [--yes].');
  const by = flag === 'session' ? flag : !flag && LOOKS_LIKE_ID.test(value) ? 'id' : 'text';
  const outcome = await forget(project, settings, { by, value }, YES.test(typed)).catch((error) => {
    if (by !== 'id' || !(error instanceof NothingToForget)) throw error;
    return forget(project, settings, { by: 'text', value }, YES.test(typed));
  });
  const problems = outcome.problems.map(({ message, fix }) => `\n${message} ${fix}`).join('');
  const report = (quotes: boolean): string =>
    `Carryover: ${describe(project.root, outcome, { confirm: 'Repeat the command with --yes.', most: 25, quotes })}${problems}`;
  // The model is not shown the texts: what it says next could carry them back into memory.
  return { context: report(false), notice: report(true) };
}
