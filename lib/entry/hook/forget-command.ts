import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { UsageProblem } from '../../core/text/problem.ts';
import { describe } from '../../features/forget/describe.ts';
import { forget, NothingToForget, type Outcome } from '../../features/forget/forget.ts';
import { targetOf } from '../../features/forget/target.ts';

const YES = /^--yes(?:\s+|$)|\s--yes$/;
const LOOKS_LIKE_ID = /^(?:[0-9a-f]{10}(?:\.\w+)?|\d{4}-\d\d-\d\d\.day|handoff-\S+)$/;

export async function serveForget(hook: Hook, typed: string): Promise<HookReply> {
  const outcome = await forgetTyped(hook, typed.replace(YES, '').trim(), YES.test(typed));
  const wording = { root: hook.project.root, confirm: 'Repeat the command with --yes.', isBrief: true };
  const problems = outcome.problems.map(({ message, fix }) => `\n${message} ${fix}`).join('');
  return {
    // The model is not shown the texts: what it says next could carry them back into memory.
    context: `Carryover: ${describe(outcome, { ...wording, quotes: false })}${problems}`,
    notice: `Carryover: ${describe(outcome, { ...wording, quotes: true })}${problems}`,
  };
}

async function forgetTyped({ project, settings }: Hook, typed: string, isSure: boolean): Promise<Outcome> {
  const [, flag, rest = ''] = /^(?:--(text|session)(?:=|\s+|$))?(.*)$/s.exec(typed) ?? [];
  const value = rest.replace(/^["'“](.*)["'”]$/s, '$1');
  if (!value.trim()) throw new UsageProblem('There is nothing to look for.', 'Type /forget <id or text> [--yes].');
  if (!flag && LOOKS_LIKE_ID.test(value)) {
    try {
      return await forget(project, settings, targetOf('id', value), isSure);
    } catch (error) {
      if (!(error instanceof NothingToForget)) throw error;
    }
  }
  return forget(project, settings, targetOf(flag === 'session' ? flag : 'text', value), isSure);
}
