import { isAbsolute, relative, resolve } from 'node:path';
import type { Project } from '../../core/store/project.ts';
import { realPath, statOf } from '../../core/store/system.ts';
import { printable } from '../../core/text/cut.ts';
import { UsageProblem } from '../../core/text/problem.ts';
import { localToday } from '../../core/text/time.ts';
import type { Hit } from '../../features/search/hits.ts';
import { search } from '../../features/search/search.ts';
import { SECTIONS, statusOf } from '../../old/memory/item.ts';
import { dateFrom, oneOf } from './arguments.ts';
import { itemJson, type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject } from './project.ts';

const DEFAULT_LIMIT = '10';

interface Flags extends JsonFlag {
  limit?: string;
  since?: string;
  section?: string;
  branch?: string;
  file?: string;
}

export async function run(words: string[], flags: Flags): Promise<void> {
  const query = words.join(' ').trim();
  if (!query) throw new UsageProblem('The query is empty.', 'Give some words, as in `carryover search cart total`.');
  const limit = limitFrom(flags.limit ?? DEFAULT_LIMIT);
  const since = flags.since === undefined ? undefined : dateFrom('--since', flags.since, 'back');
  const section = flags.section === undefined ? undefined : oneOf('--section', flags.section, SECTIONS);
  const { project } = await openProject('read');
  const filter = { since, section, branch: flags.branch, file: pathFrom(project, flags.file) };
  const { hits, warnings, wantsIndex } = await search(project, query, limit, filter);
  const today = localToday();
  printWarnings(warnings);
  if (flags.json) printJson(hits.map((hit) => hitJson(hit, today)));
  else if (hits.length > 0) print(hits.map((hit) => hitText(hit, today)).join('\n\n'));
  else print('Nothing was found.');
  // The answer is out already; this only makes the next one quicker.
  if (wantsIndex) await (await import('../../features/search/refresh.ts')).refreshIndex(project);
}

function limitFrom(value: string): number {
  if (/^\d+$/.test(value) && Number(value) > 0) return Number(value);
  throw new UsageProblem('--limit is not a whole number above 0.', 'Give one, as in --limit 20.');
}

/** A path that leads somewhere from here is taken from the project's root; any other is matched as it was typed. */
function pathFrom({ worktree }: Project, value: string | undefined): string | undefined {
  if (value === '') throw new UsageProblem('--file is empty.', 'Give a path, as in --file src/cart.ts.');
  if (value === undefined) return undefined;
  const isFromHere = isAbsolute(value) || /^\.\.?[\\/]/.test(value) || statOf(resolve(value)) !== undefined;
  const path = isFromHere ? relative(worktree, realPath(value)) : value;
  return path.replaceAll('\\', '/').replace(/\/+$/, '') || undefined;
}

const hitJson = ({ item, source, handoff }: Hit, today: string): object => ({
  ...itemJson(item, today),
  ...(source !== 'project' && { source, path: handoff?.path }),
});

function hitText({ item, source, handoff }: Hit, today: string): string {
  const status = statusOf(item, today);
  const facts = [
    `${item.date} ${item.time}`.trim() || 'undated',
    handoff ? handoff.path : item.section,
    source === 'personal' && 'personal',
    item.by === 'tool' && 'tool output',
    item.branch,
    item.id,
  ];
  const mark = status === 'current' || handoff ? '' : `[${status}] `;
  return `${styled('dim', printable(facts.filter(Boolean).join('  ')))}\n  ${mark}${printable(item.text)}`;
}
