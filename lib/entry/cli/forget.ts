import { localToday, Problem, UsageProblem } from '../../core/text/index.ts';
import { CANNOT_ERASE, describe, forget, HOW_TO_NAME, type Outcome } from '../../features/forget/forget.ts';
import { itemJson, type JsonFlag, openProject, print, printJson, printWarnings } from './shared.ts';

type Flags = JsonFlag & { text?: string; session?: string; yes?: boolean };

export async function run(id: string | undefined, { text, session, yes = false, json }: Flags): Promise<void> {
  const given = { id, text, session };
  const [by, other] = (['id', 'text', 'session'] as const).filter((name) => given[name] !== undefined);
  if (!by || other) throw new UsageProblem('Forget needs exactly one thing to look for.', HOW_TO_NAME);
  // Erasing needs no consent to be recorded, so it also works after `uninstall`.
  const { project, settings } = await openProject('read');
  const outcome = await forget(project, settings, { by, value: given[by] ?? '' }, yes);
  const wording = { quotes: true, confirm: 'Run it again with --yes.', most: yes ? 25 : Infinity };
  if (json) printJson(outcomeJson(outcome));
  else print(describe(project.root, outcome, wording));
  printWarnings(outcome.problems);
  if (outcome.checked && outcome.problems.length + outcome.checked.unread.length > 0)
    throw new Problem('Some files could not be read or edited, and may still hold it.', 'Fix them, and forget again.');
}

function outcomeJson({ items, related, passages, labels, files, turns, transcripts, checked }: Outcome): object {
  return {
    erased: checked !== undefined,
    items: items.map((item) => ({ ...itemJson(item, localToday()), ...(checked && { text: null, body: null }) })),
    related: related.map(({ id }) => id),
    passages: passages.map(({ file, text }) => ({ file, text: checked ? null : text })),
    labels,
    files,
    turns,
    checked: checked ?? null,
    cannotErase: CANNOT_ERASE,
    transcripts,
  };
}
