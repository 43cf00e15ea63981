// What memory holds on a subject, worded for an agent, within the briefing's frame and budget.

import { GitAnswers } from '../../core/briefing/git-answers.ts';
import type { Host } from '../../core/hosts/host.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { readHead } from '../../core/store/git.ts';
import { programOf, startWorker } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import { count, cut } from '../../core/text/cut.ts';
import type { Problem } from '../../core/text/problem.ts';
import { instantOf, localToday } from '../../core/text/time.ts';
import { branchNotes } from '../../old/briefing/branches.ts';
import type { Briefing } from '../../old/briefing/briefing.ts';
import { Budget, type Line } from '../../old/briefing/budget.ts';
import { BRIEFING_LIMIT, frame, type Viewpoint } from '../../old/briefing/wording.ts';
import { SECTIONS, statusOf, titleOf } from '../../old/memory/item.ts';
import { type Hit, hitLine } from './hits.ts';
import { search } from './search.ts';

const TOPIC_HITS = 80;
const RECALL_HITS = 12;
const NOTICE_LINE = 200;
/** A hit that scores under this share of the best one is about something else. */
const WEAKEST_SHARE = 0.25;

const HANDOFFS = 'Handoffs (read the file before working on its topic)';
const PERSONAL = "The user's notes for all projects";
const FOUND = 'Found in memory, best match first';

type Answer = Briefing & { warnings: Problem[] };
type Arrangement = (hits: Hit[], viewpoint: Viewpoint) => Line[];

/** Only what still holds, by section and in order of time. */
export const briefOnTopic = (project: Project, topic: string, host: Host = DEFAULT_HOST): Promise<Answer> =>
  answer(project, topic, host, TOPIC_HITS, (hits, viewpoint) => {
    const isShown = ({ item, source, stands }: Hit): boolean =>
      source === 'handoff' ||
      stands ||
      (item.section === 'pending' && !item.expires && statusOf(item, viewpoint.today) === 'expired');
    const weakest = (hits[0]?.score ?? 0) * WEAKEST_SHARE;
    return hits
      .filter((hit) => isShown(hit) && hit.score >= weakest)
      .map((hit) => ({
        key: hit.item.id,
        heading: { handoff: HANDOFFS, personal: PERSONAL, project: titleOf(hit.item.section) }[hit.source],
        order: instantOf(hit.item),
        text: hitLine(hit, viewpoint),
        fact: hit.item.text,
        restates: hit.item.restates,
      }));
  });

/** The best matches, with what has ended marked as such. The notice lists them for the person. */
export const recall = (project: Project, query: string, host: Host): Promise<Answer> =>
  answer(project, query, host, RECALL_HITS, (hits, viewpoint) =>
    hits.map((hit, order) => ({
      key: hit.item.id,
      heading: FOUND,
      order,
      text: `${hitLine(hit, viewpoint, { withSection: true })} (${hit.item.id})`,
    })),
  );

/** A line for the person's screen. It keeps the id at its end, which `show` and `drop` take. */
function shortened(line: string): string {
  const idAt = line.lastIndexOf(' (');
  return cut(line.slice(0, idAt), NOTICE_LINE) + line.slice(idAt);
}

async function answer(
  project: Project,
  query: string,
  host: Host,
  limit: number,
  arrange: Arrangement,
): Promise<Answer> {
  const { hits, warnings, wantsIndex } = await search(project, query, limit, {}, { host });
  if (wantsIndex) startWorker(project, ['index']);
  const today = localToday();
  const branchNote = branchNotes(project, readHead(project.checkout), new GitAnswers(project, false));
  const program = programOf(project);
  const footer = (leftOut: number): string =>
    `\n\n${leftOut > 0 ? `Left out: ${count(leftOut, 'weaker item')}. ` : ''}For more, run \`${program} search <words>\` ` +
    `at the project's root; \`show <id>\` gives an item's turn and history.`;
  const budget = new Budget(BRIEFING_LIMIT - host.measure(frame(today, footer(limit))), host.measure, []);
  budget.take(arrange(hits, { today, author: project.marker?.author, branchNote }));
  const { lines, leftOut } = budget;
  const [done = '', ...lasting] = SECTIONS.map(titleOf);
  const body = budget.render([FOUND, HANDOFFS, PERSONAL, ...lasting, done]);
  const forPerson = lines.flatMap(({ heading, text }) => (heading === FOUND ? `- ${shortened(text)}` : []));
  return {
    text: lines.length > 0 ? frame(today, `${body}${footer(leftOut)}`) : '',
    notice: lines.length > 0 ? [`Carryover: ${count(lines.length, 'item')} found`, ...forPerson].join('\n') : '',
    given: lines.map(({ key }) => key),
    leftOut,
    warnings,
  };
}
