// A handoff's whole file, redacted: as it is, or as it was.
import type { Project } from '../store/project.ts';
import { redactorFor } from '../store/redactor.ts';
import { Problem, UsageProblem } from '../text/problem.ts';
import { handoffFiles, type Lookup } from './files.ts';
import { type Handoff, revisionFile } from './handoff.ts';

export function presentText(project: Project, { path }: Handoff, lookup: Lookup = {}): string {
  const file = handoffFiles(project, lookup).find((each) => each.path === path);
  return redactorFor(project.memory)(file?.folder.read(file.name)?.text ?? '').trimEnd();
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
  const text = replacing.previous && project.memory.read(revisionFile(topic, replacing.previous))?.text;
  if (text) return redactorFor(project.memory)(text).trimEnd();
  const cause = `The text of revision ${revision} is not there: it was revised by hand, or its file was removed.`;
  throw new Problem(cause, `\`carryover handoff show ${topic}\` prints the present text.`);
}
