import { isAbsolute, relative, resolve } from 'node:path';
import { SECTIONS, statusOf } from '../../core/format/item.ts';
import type { Project } from '../../core/store/project.ts';
import { realPath, statOf } from '../../core/store/system.ts';
import { printable } from '../../core/text/cut.ts';
import { dateFrom, oneOf } from '../../core/text/flag-values.ts';
import { UsageProblem } from '../../core/text/problem.ts';
import { localToday } from '../../core/text/time.ts';
import { refreshIndex } from '../../features/search/refresh.ts';
import { type Filter, type Hit, search } from '../../features/search/search.ts';
import { itemJson, type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject } from './project.ts';

export async function run(words: string[], flags: JsonFlag & Partial<Record<keyof Filter, string>>): Promise<void> {
  const query = words.join(' ').trim();
  const since = flags.since && dateFrom('--since', flags.since, 'back');
  const until = flags.until && dateFrom('--until', flags.until, 'back');
  if (!query && !since && !until)
    throw new UsageProblem('The query is empty.', 'Give some words or a day, as in `carryover search cart total`.');
  if (flags.limit !== undefined && !/^0*[1-9]\d*$/.test(flags.limit))
    throw new UsageProblem('--limit is not a whole number above 0.', 'Give one, as in --limit 20.');
  const section = flags.section === undefined ? undefined : oneOf('--section', flags.section, SECTIONS);
  const { project } = await openProject('read');
  const file = flags.file === undefined ? undefined : pathFrom(project, flags.file);
  const filter = { limit: Number(flags.limit) || undefined, since, until, section, branch: flags.branch, file };
  const { hits, warnings, wantsIndex } = await search(project, query, filter);
  printWarnings(warnings);
  if (flags.json) printJson(hits.map(hitJson));
  else print(hits.map((hit) => hitText(hit)).join('\n\n') || 'Nothing was found.');
  // The answer is out already; this only makes the next one quicker.
  if (wantsIndex) await refreshIndex(project);
}

/** A path that leads somewhere from here is taken from the project's root; any other is matched as it was typed. */
function pathFrom({ worktree }: Project, value: string): string {
  if (value === '') throw new UsageProblem('--file is empty.', 'Give a path, as in --file src/cart.ts.');
  const isFromHere = isAbsolute(value) || /^\.\.?[\\/]/.test(value) || statOf(resolve(value)) !== undefined;
  return (isFromHere ? relative(worktree, realPath(value)) : value).replaceAll('\\', '/').replace(/\/+$/, '');
}

export const hitJson = (hit: Hit): object => ({ ...itemJson(hit, localToday()), source: hit.source, path: hit.path });

export function hitText(hit: Hit, below = hit.passage && `… ${hit.passage}`): string {
  const status = statusOf(hit, localToday());
  const when = `${hit.date} ${hit.time}`.trim() || 'undated';
  const origins = [hit.source === 'personal' && 'personal', hit.by === 'tool' && 'tool output', hit.branch];
  const head = [when, hit.path ?? hit.section, ...origins, hit.id].filter(Boolean).join('  ');
  const words = `${status === 'current' || hit.path ? '' : `[${status}] `}${hit.text}${below ? `\n${below}` : ''}`;
  return `${styled('dim', printable(head))}\n${printable(words).replace(/^(?=.)/gm, '  ')}`;
}
