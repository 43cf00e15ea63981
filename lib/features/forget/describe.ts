// What a forget would do or did, in words.
import { relative } from 'node:path';
import { count, cut, printable } from '../../core/text/cut.ts';
import type { Outcome } from './forget.ts';
import type { Line } from './plan.ts';

export const CANNOT_ERASE = [
  "the host's own transcripts and notes",
  'git history (the next `carryover sync` drops unpushed memory commits, never pushed ones)',
  'exported files, other clones until they sync, and shared days that were pruned here',
];

/** `confirm`: how to go ahead. `quotes`: whether a preview shows the texts. `most`: the length at which lists are cut. */
type Wording = { confirm: string; quotes: boolean; most: number };

export function describe(root: string, outcome: Outcome, { confirm, quotes, most }: Wording): string {
  const { items, related, passages, labels, files, turns, transcripts, checked } = outcome;
  const amounts = { item: items.length, passage: passages.length, 'handoff file': files.length, label: labels };
  const what = Object.entries(amounts).flatMap(([noun, amount]) => (amount > 0 ? count(amount, noun) : []));
  if (what.length + turns.length === 0 && !checked) return 'Nothing in memory matches.';
  const list = (title: string, all: readonly string[]): string[] => {
    const shown = all.length > most ? [...all.slice(0, most), `and ${all.length - most} more`] : all;
    return all.length > 0 ? [title, ...shown.map((line) => `  ${line}`)] : [];
  };
  const quote = (text: string): string => (quotes && !checked ? `  ${cut(text, 160)}` : '');
  const placeOf = ({ id, date, section, isPersonal }: Line): string =>
    `${id}  ${date || 'long memory'} ${section}${isPersonal ? ', in all your projects' : ''}`;
  const short = (path: string): string => (relative(root, path).startsWith('..') ? path : relative(root, path));
  const going = [
    ...items.map((item) => placeOf(item) + quote(item.text)),
    ...passages.map(({ file, text }) => file + quote(text)),
    ...files,
  ];
  const { holding = [], mayHold = [], unread = [] } = checked ?? {};
  const isClean = [holding, mayHold, unread, related].flat().length === 0;
  const lines = [
    what.length > 0 ? `${checked ? 'Forgot' : 'This would forget'} ${what.join(', ')}:` : 'No line of memory matches.',
    ...list('', [...new Set(going)]),
    turns.length > 0 && `${count(turns.length, 'turn')} ${checked ? 'will' : 'would'} never be read again.`,
    checked && "Rebuilt the views and the copy in git's folder. Cleared caches, backups and diagnostics.",
    checked && `Checked ${count(checked.files, 'file')} again${isClean ? ': no trace' : ''}.`,
    ...list('It is still in these, which are yours to edit:', holding.map(short)),
    ...list('These lines of the same turns stay, and may say it in other words:', related.map(placeOf)),
    ...list("The host's own memory may say it in other words:", mayHold.map(short)),
    ...list('These could not be checked:', unread.map(short)),
    ...list('Carryover cannot erase it from:', CANNOT_ERASE),
    ...list('It is in these transcripts:', transcripts.map(short)),
    !checked && `Nothing was erased yet. ${confirm}`,
  ];
  return printable(lines.filter(Boolean).join('\n'));
}
