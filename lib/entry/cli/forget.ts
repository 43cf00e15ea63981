import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { localToday } from '../../core/text/time.ts';
import { CANNOT_ERASE, describe, isComplete } from '../../features/forget/describe.ts';
import { forget, type Outcome } from '../../features/forget/forget.ts';
import { type Target, targetOf } from '../../features/forget/target.ts';
import { itemJson, type JsonFlag, print, printJson, printWarnings } from './output.ts';
import { openProject } from './project.ts';

interface Flags extends JsonFlag {
  text?: string;
  session?: string;
  yes?: boolean;
}

export async function run(id: string | undefined, { text, session, yes = false, json }: Flags): Promise<void> {
  const target = onlyTarget({ id, text, session });
  // Erasing needs no consent to be recorded, so it also works after `uninstall`.
  const { project, settings } = await openProject('read');
  const outcome = await forget(project, settings, target, yes);
  if (json) printJson(outcomeJson(outcome));
  else
    print(describe(outcome, { root: project.root, quotes: true, confirm: 'Run it again with --yes.', isBrief: yes }));
  printWarnings(outcome.problems);
  if (yes && !isComplete(outcome)) {
    throw new Problem('Some files could not be read or edited, and may still hold it.', 'Fix them, and forget again.');
  }
}

function onlyTarget(given: Record<Target['by'], string | undefined>): Target {
  const [by, ...others] = (['id', 'text', 'session'] as const).filter((name) => given[name] !== undefined);
  if (by && others.length === 0) return targetOf(by, given[by] ?? '');
  throw new UsageProblem('Forget needs exactly one thing to look for.', 'Give an id, --text <text> or --session <id>.');
}

function outcomeJson({ items, passages, labels, files, turns, transcripts, checked }: Outcome): object {
  const unlessErased = checked && { text: null };
  return {
    erased: checked !== undefined,
    items: items.map((item) => ({ ...itemJson(item, localToday()), ...unlessErased })),
    passages: passages.map((passage) => ({ ...passage, ...unlessErased })),
    labels,
    files,
    turns,
    checked: checked ?? null,
    cannotErase: CANNOT_ERASE,
    transcripts,
  };
}
