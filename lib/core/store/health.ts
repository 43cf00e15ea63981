// What went wrong where nobody was watching. Each problem is shown once, at the next start, and stays in `doctor`.

import * as v from 'valibot';
import { cut, oneLine } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';
import { asProblem } from '../text/problem.ts';
import { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';
import type { Project } from './project.ts';
import { redactorFor } from './redactor.ts';
import { personalFolder } from './system.ts';

/** `capture` and `transcript` mean that turns are not being saved. The rest are warnings. */
export type Area =
  | 'capture'
  | 'transcript'
  | 'input'
  | 'host'
  | 'briefing'
  | 'files'
  | 'copies'
  | 'cap'
  | 'settings'
  | 'restored'
  | 'curator'
  | 'sync'
  | 'upkeep';

const reportSchema = v.object({
  area: v.string(),
  cause: v.string(),
  fix: v.string(),
  at: v.string(),
  shown: v.boolean(),
  resolved: v.boolean(),
});
const healthSchema = v.array(reportSchema);

export type Report = v.InferOutput<typeof reportSchema>;

/** When the store itself cannot be written, the news goes to this person's own folder. */
const places = (project: Project): [Folder, string][] => [
  [project.memory, LOCAL.health],
  [new Folder(personalFolder('data')), `health/${shortHash(project.root, 12)}.json`],
];

export function readHealth(project: Project): Report[] {
  const all = places(project).flatMap(([folder, name]) => folder.readState(name, healthSchema) ?? []);
  return [...new Map(all.map((report) => [report.area, report])).values()];
}

function writeHealth(project: Project, reports: Report[]): void {
  let isWritten = false;
  for (const [folder, name] of places(project)) {
    try {
      if (isWritten) folder.remove(name);
      else folder.writeState(name, reports);
      isWritten = true;
    } catch {
      // The next place is tried. With none left, there is nowhere to report to.
    }
  }
}

export function reportProblem(project: Project, area: Area, error: unknown): void {
  const { message, fix } = asProblem(error);
  const cause = cut(oneLine(redactorFor(project.memory)(message)), 400);
  const reports = readHealth(project);
  const earlier = reports.find((report) => report.area === area);
  const shown = earlier !== undefined && earlier.fix === fix && earlier.shown && !earlier.resolved;
  const report = { area, cause, fix, at: new Date().toISOString(), shown, resolved: false };
  writeHealth(project, [...reports.filter((other) => other !== earlier), report]);
}

export function resolveProblem(project: Project, area: Area): void {
  const reports = readHealth(project);
  const open = reports.find((report) => report.area === area && !report.resolved);
  if (!open) return;
  open.resolved = true;
  writeHealth(project, reports);
}

/** The messages that the user has not seen yet. They count as seen from now on. */
export function takeUnseenProblems(project: Project): string[] {
  const reports = readHealth(project);
  // A transcript that could be read after all was only written late.
  const unseen = reports.filter(({ area, shown, resolved }) => !shown && !(resolved && area === 'transcript'));
  if (unseen.length > 0)
    writeHealth(
      project,
      reports.map((report) => ({ ...report, shown: true })),
    );
  return unseen.map(({ cause, fix, resolved }) => `${cause} ${resolved ? 'It has recovered since.' : fix}`);
}

export function eraseHealth(project: Project): void {
  for (const [folder, name] of places(project)) folder.remove(name);
}
