import type { Project } from '#store';
import { Problem, UsageProblem } from '#text';
import { CANNOT_ERASE, describe, forget, HOW_TO_NAME, type Outcome } from '../../features/forget/forget.ts';
import { itemJson, type JsonFlag, print, printJson } from './shared.ts';

type Flags = JsonFlag & { text?: string; session?: string; yes?: boolean };

export async function run(project: Project, id: string | undefined, { text, session, yes = false, json }: Flags) {
  const given = { id, text, session };
  const [by, other] = (['id', 'text', 'session'] as const).filter((name) => given[name] !== undefined);
  if (!by || other) throw new UsageProblem('Forget needs exactly one thing to look for.', HOW_TO_NAME);
  const outcome = await forget(project, { by, value: given[by] ?? '' }, yes);
  const wording = { quotes: true, confirm: 'Run it again with --yes.', most: yes ? 25 : Infinity };
  if (json) printJson(outcomeJson(outcome));
  else print(describe(project.root, outcome, wording));
  if (outcome.checked && (outcome.isIncomplete || outcome.checked.unread.length > 0))
    throw new Problem('Some files could not be read or edited, and may still hold it.', 'Fix them, and forget again.');
}

function outcomeJson({ items, related, passages, labels, files, turns, transcripts, checked }: Outcome): object {
  return {
    erased: checked !== undefined,
    items: items.map((item) => ({ ...itemJson(item), ...(checked && { text: null, body: null }) })),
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
