import type { Project } from '#store';
import { Problem, UsageProblem } from '#text';
import { CANNOT_ERASE, describe, forget, HOW_TO_NAME, type Outcome } from '../../features/forget/forget.ts';
import { itemJson, type JsonFlag, print, printJson } from './shared.ts';

type Flags = JsonFlag & { text?: string; session?: string; yes?: boolean };

export function run(project: Project, id: string | undefined, { text, session, yes = false, json }: Flags) {
  const given = { id, text, session };
  const [by, other] = (['id', 'text', 'session'] as const).filter((name) => given[name] !== undefined);
  if (!by || other) throw new UsageProblem('Forget needs exactly one thing to look for.', HOW_TO_NAME);
  const outcome = forget(project, { by, value: given[by] ?? '' }, yes);
  const wording = { quotes: true, confirm: 'Run it again with --yes.', most: yes ? 25 : Infinity };
  if (json) printJson(outcomeJson(outcome));
  else print(describe(project.root, outcome, wording));
  if (outcome.checked && (outcome.isIncomplete || outcome.checked.unread.length > 0))
    throw new Problem('Some files could not be read or edited, and may still hold it.', 'Fix them, and forget again.');
}

function outcomeJson({ items, related, passages, labels, files, turns, transcripts, checked }: Outcome): object {
  const erased = checked !== undefined;
  const lines = items.map((item) => ({ ...itemJson(item), ...(erased && { text: null, body: null }) }));
  const texts = passages.map(({ file, text }) => ({ file, text: erased ? null : text }));
  const going = { items: lines, related: related.map(({ id }) => id), passages: texts, labels, files, turns };
  return { erased, ...going, checked: checked ?? null, cannotErase: CANNOT_ERASE, transcripts };
}
