// What memory holds on a subject, worded for an agent, within the briefing's frame and budget.
import { type Briefing, prefaceOn } from '../../core/briefing/briefing.ts';
import { readPresent } from '../../core/briefing/present.ts';
import { BRIEFING_LIMIT, describeItem, escapeForPrompt, frame, linesWithin } from '../../core/briefing/wording.ts';
import { isLive, statusOf } from '../../core/format/item.ts';
import type { Host } from '../../core/hosts/host.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { alreadyRedacted } from '../../core/redact/redact.ts';
import { programOf, startWorker } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import { count, cut } from '../../core/text/cut.ts';
import { dateFrom } from '../../core/text/flag-values.ts';
import { localToday } from '../../core/text/time.ts';
import { type Filter, type Results, search } from './search.ts';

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
  const span: Filter = {};
  for (const [, name, day = ''] of typed.matchAll(SPAN_FLAG))
    span[name as 'since'] = dateFrom(`--${name}`, day, 'back');
  return answer(project, await search(project, typed.replace(SPAN_FLAG, '').trim(), span), host);
}

/** The notice lists the hits for the person. Each keeps its id, which `show` and `drop` take. */
function answer(project: Project, { hits, warnings, wantsIndex }: Results, host: Host): Briefing {
  if (wantsIndex) startWorker(project, ['index']);
  const { viewpoint } = readPresent(project);
  const all = hits.map((hit) => {
    const status = statusOf(hit, viewpoint.today);
    const marks = `${status === 'current' ? '' : `[${status}] `}${hit.source === 'personal' ? '[for all projects] ' : ''}`;
    const body = hit.isFact && !hit.path ? hit.body : hit.passage && alreadyRedacted(`… ${hit.passage}`);
    const said = `- ${marks}${describeItem({ ...hit, body: body || undefined }, viewpoint)}`;
    const name = ` (${escapeForPrompt(hit.path ?? hit.id)})`;
    return { key: hit.id, text: said + name, brief: cut(said, NOTICE_LINE) + name };
  });
  const preface = `${prefaceOn(viewpoint.today)} \`${programOf(project)} show <id>\` gives one whole, with its session.`;
  const room = BRIEFING_LIMIT - host.measure(frame(preface, `\nLeft out: ${all.length} more.`));
  const lines = linesWithin(all, room, host.measure) as typeof all;
  const leftOut = all.length - lines.length;
  if (lines.length === 0) return { text: '', notice: '', given: [], leftOut, warnings };
  const body = lines.map(({ text }) => text).join('\n') + (leftOut > 0 ? `\nLeft out: ${leftOut} more.` : '');
  const notice = [`Carryover: ${count(lines.length, 'item')} found`, ...lines.map(({ brief }) => brief)].join('\n');
  return { text: frame(preface, body), notice, given: lines.map(({ key }) => key), leftOut, warnings };
}
