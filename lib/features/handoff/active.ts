// The active handoffs, worded for the briefing.
import { type Audience, type Briefing, gatherBriefing } from '../../core/briefing/briefing.ts';
import type { ActiveHandoff } from '../../core/briefing/work-part.ts';
import { programOf } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import { count, cut } from '../../core/text/cut.ts';
import type { Lookup } from './files.ts';
import type { Summary } from './handoff.ts';
import { listHandoffs } from './read.ts';

/** Such as `IN PROGRESS, 2 revisions, 2026-03-20; from Ana; stale: …`. */
export function standingOf({ marker }: Project, handoff: Summary): string {
  const { status, commit, revisions, date, author, stale, rivals } = handoff;
  const resolvedBy = status === 'RESOLVED' && commit ? ` by ${commit.slice(0, 7)}` : '';
  const facts = [
    `${status}${resolvedBy}, ${count(revisions.length, 'revision')}, ${date}`,
    author && author !== marker?.author && `from ${author}`,
    stale && `stale: ${stale}`,
    ...rivals.map((path) => `a rival revision is in ${path}`),
  ];
  return facts.filter(Boolean).join('; ');
}

/** The most relevant first. */
export async function activeHandoffs(project: Project, lookup: Lookup = {}): Promise<ActiveHandoff[]> {
  const active = (await listHandoffs(project, lookup)).filter(({ status }) => status !== 'RESOLVED');
  // Nothing in memory shows that a bug was fixed, so the agent is told, once, how to say it.
  const firstOwn = active.find(({ isReadOnly }) => !isReadOnly);
  const howToResolve = ({ topic }: Summary): string =>
    `If its fix is in, end a handoff with \`${programOf(project)} handoff resolve ${topic} --commit <sha>\`.`;
  return active.map((handoff) => ({
    line: `${cut(handoff.description, 200)} (${standingOf(project, handoff)}): ${handoff.path}`,
    findings: [...(handoff === firstOwn ? [howToResolve(handoff)] : []), ...(handoff.stale ? [] : handoff.findings)],
  }));
}

export const briefingWithHandoffs = (project: Project, audience: Audience & Lookup = {}): Promise<Briefing> =>
  gatherBriefing(project, (warnings) => activeHandoffs(project, { ...audience, warnings }), audience);
