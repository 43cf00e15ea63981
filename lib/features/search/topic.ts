// What memory holds on a subject, worded for an agent, within the briefing's frame and budget.
import { type Briefing, prefaceOn } from '../../core/briefing/briefing.ts';
import { readPresent } from '../../core/briefing/present.ts';
import { BRIEFING_LIMIT, describeItem, escapeForPrompt, frame, linesWithin } from '../../core/briefing/wording.ts';
import { isLive, statusOf } from '../../core/format/item.ts';
import type { Host } from '../../core/hosts/host.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { programOf, startWorker } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import { count, cut } from '../../core/text/cut.ts';
import { dateFrom } from '../../core/text/flag-values.ts';
import { localToday } from '../../core/text/time.ts';
import { type Results, search } from './search.ts';

const TOPIC_HITS = 40;
const NOTICE_LINE = 200;
const SPAN_FLAG = /--(since|until)[ =]+(\S+)/g;

/** Only what still holds. */
export async function briefOnTopic(project: Project, topic: string, host: Host = DEFAULT_HOST): Promise<Briefing> {
  const results = await search(project, topic, { limit: TOPIC_HITS });
  const hits = results.hits.filter((hit) => hit.source === 'handoff' || isLive(hit, localToday()));
  return answer(project, { ...results, hits }, host);
}

/** The best matches, with what has ended marked as such. `typed` may hold `--since` and `--until`. */
export async function recall(project: Project, typed: string, host: Host): Promise<Briefing> {
  const span = Array.from(typed.matchAll(SPAN_FLAG), ([, name, day = '']) => [
    name,
    dateFrom(`--${name}`, day, 'back'),
  ]);
  return answer(project, await search(project, typed.replace(SPAN_FLAG, '').trim(), Object.fromEntries(span)), host);
}

/** The notice lists the hits for the person. Each keeps its id, which `show` and `drop` take. */
function answer(project: Project, { hits, warnings, wantsIndex }: Results, host: Host): Briefing {
  if (wantsIndex) startWorker(project, ['index']);
  const { viewpoint } = readPresent(project);
  const all = hits.map((hit) => {
    const status = statusOf(hit, viewpoint.today);
    const marks = [status !== 'current' && status, hit.source === 'personal' && 'for all projects'].filter(Boolean);
    const words = describeItem(hit.isFact && !hit.path ? hit : { ...hit, body: undefined }, viewpoint);
    const rest = escapeForPrompt(
      `${hit.passage && (hit.path || !hit.isFact) ? ` … ${hit.passage}` : ''}${hit.path ? ` File: ${hit.path}` : ''}`,
    );
    const said = `- ${marks.length > 0 ? `[${marks.join('; ')}] ` : ''}${words}${rest}`;
    return { key: hit.id, text: `${said} (${hit.id})`, brief: `${cut(said, NOTICE_LINE)} (${hit.id})` };
  });
  const framed = (lines: string, leftOut: number): string =>
    frame(
      prefaceOn(viewpoint.today),
      `${lines}\n${leftOut > 0 ? `Left out: ${count(leftOut, 'more item')}. ` : ''}\`${programOf(project)} show <id>\` gives an item whole, with its session.`,
    );
  const fitting = linesWithin(all, BRIEFING_LIMIT - host.measure(framed('', all.length)), host.measure);
  const lines = all.filter((line) => fitting.includes(line));
  const leftOut = all.length - lines.length;
  const notice = [`Carryover: ${count(lines.length, 'item')} found`, ...lines.map(({ brief }) => brief)].join('\n');
  const text = framed(lines.map((line) => line.text).join('\n'), leftOut);
  const given = lines.map(({ key }) => key);
  return { ...(lines.length > 0 ? { text, notice } : { text: '', notice: '' }), given, leftOut, warnings };
}
