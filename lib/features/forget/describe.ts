// What a forget would do or did, in words.
import { relative } from 'node:path';
import { count, cut, listSome, printable } from '../../core/text/cut.ts';
import type { Checked } from './check.ts';
import type { Outcome } from './forget.ts';
import { undoneAmong } from './lineage.ts';

const TEXT_SHOWN = 160;
const BRIEF_LINES = 25;

export const CANNOT_ERASE = [
  "the host's own transcripts and notes",
  'git history (the next `carryover sync` drops unpushed memory commits, never pushed ones)',
  'exported files, other clones until they sync, and shared days that were pruned here',
];

export interface Wording {
  root: string;
  /** How to go ahead after a preview. */
  confirm: string;
  /** Whether to show the texts. What was erased is never shown. */
  quotes: boolean;
  /** Long lists are cut short. */
  isBrief: boolean;
}

export const isComplete = ({ problems, checked }: Outcome): boolean =>
  problems.length + (checked?.unread.length ?? 0) === 0;

function amounts({ items, passages, labels, files }: Outcome): string {
  const parts = [
    items.length > 0 && count(items.length, 'item'),
    passages.length > 0 && count(passages.length, 'passage'),
    files.length > 0 && count(files.length, 'handoff file'),
    labels > 0 && `${count(labels, 'label')} on other items`,
  ].filter(Boolean);
  return parts.join(', ').replace(/, (?!.*,)/, ' and ');
}

function listing({ items, passages, files, checked }: Outcome, { quotes }: Wording): string[] {
  const shown = (text: string): string => (quotes && !checked ? `  ${cut(text, TEXT_SHOWN)}` : '');
  return [
    ...items.map(({ id, date, section, text, isPersonal }) => {
      const place = `${date || 'long memory'} ${section}${isPersonal ? ', in all your projects' : ''}`;
      return `  ${id}  ${place}${shown(text)}`;
    }),
    ...new Set([...passages.map(({ file, text }) => `  ${file}${shown(text)}`), ...files.map((file) => `  ${file}`)]),
  ];
}

const pathLines = (paths: readonly string[], root: string): string[] =>
  paths.map((path) => `  ${relative(root, path).startsWith('..') ? path : relative(root, path)}`);

function checkLines({ files, holding, unread }: Checked, root: string): string[] {
  const result = holding.length > 0 ? 'it is still in these, which are yours to edit:' : 'no trace.';
  return [
    "Rebuilt long memory, the views and the copy in git's folder. Cleared caches, backups and diagnostics.",
    `Checked ${count(files, 'file')} again: ${result}`,
    ...pathLines(holding, root),
    ...(unread.length > 0 ? ['These could not be checked:', ...pathLines(unread, root)] : []),
  ];
}

export function describe(outcome: Outcome, wording: Wording): string {
  const { items, turns, transcripts, checked } = outcome;
  const what = amounts(outcome);
  const bounded = (all: string[]): string[] =>
    wording.isBrief && all.length > BRIEF_LINES
      ? [...all.slice(0, BRIEF_LINES), `  and ${all.length - BRIEF_LINES} more`]
      : all;
  if (!what && turns.length === 0 && !checked) return 'Nothing in memory matches.';
  const ids = new Set(items.map(({ id }) => id));
  const undone = undoneAmong(items);
  const replacedBy = (some: Outcome['items']): string =>
    listSome([...new Set(some.flatMap(({ replaces = [] }) => replaces.filter((id) => !ids.has(id))))], 10);
  const retired = replacedBy(items.filter(({ id }) => !undone.has(id)));
  const restored = replacedBy(items.filter(({ id }) => undone.has(id)));
  const lines = [
    what ? `${checked ? 'Forgot' : 'This would forget'} ${what}:` : 'No line of memory matches.',
    ...bounded(listing(outcome, wording)),
    turns.length > 0 && `${count(turns.length, 'turn')} ${checked ? 'will' : 'would'} never be read again.`,
    retired && `What was replaced stays replaced: ${retired}.`,
    restored && `What the curator had merged or reworded counts again: ${restored}.`,
    ...(checked ? checkLines(checked, wording.root) : []),
    'Carryover cannot erase it from:',
    ...CANNOT_ERASE.map((place) => `  ${place}`),
    transcripts.length > 0 && 'It is in these transcripts:',
    ...bounded(pathLines(transcripts, wording.root)),
    !checked && `Nothing was erased yet. ${wording.confirm}`,
  ];
  return printable(lines.filter(Boolean).join('\n'));
}
