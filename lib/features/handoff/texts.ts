// A handoff's whole file, redacted: as it is, or as it was.

import { Memory } from '../../core/store/memory.ts';
import type { Project } from '../../core/store/project.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { handoffFiles, ownFile } from './files.ts';
import { type Handoff, revisionFile } from './handoff.ts';
import { readableText } from './load.ts';

export function presentText(project: Project, { path }: Handoff): string {
  const file = handoffFiles(project, {}).find((each) => each.path === path);
  return file ? readableText(file, new Memory(project.memory)).trimEnd() : '';
}

/** Revision 0 is the text that was first saved. */
export function earlierText(project: Project, handoff: Handoff, revision: string): string {
  const { topic, revisions } = handoff;
  if (!/^\d+$/.test(revision) || Number(revision) > revisions.length) {
    const fix = `Give a number from 0, the first text, to ${revisions.length}, the present one.`;
    throw new UsageProblem(`${topic} has no such revision.`, fix);
  }
  const replacing = revisions[Number(revision)];
  if (!replacing) return presentText(project, handoff);
  const file = ownFile(project, revisionFile(topic, replacing.previous ?? ''));
  const text = readableText(file, new Memory(project.memory));
  if (text) return text.trimEnd();
  const cause = `The text of revision ${revision} is not there: it was revised by hand, or its file was removed.`;
  throw new Problem(cause, `\`carryover handoff show ${topic}\` prints the present text.`);
}
