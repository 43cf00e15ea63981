// What went wrong or changed while nobody was watching. Each is shown once; a problem also stays in `doctor`.
import * as v from 'valibot';
import { asProblem, cut, listSome, oneLine, Problem, shortHash } from '../text/index.ts';
import { type Folder, ifPossible } from './folder.ts';
import { DAYS, LOCAL, MEMORY_FOLDER } from './layout.ts';
import { type Project, personalData } from './project.ts';
import { redactorFor } from './redactor.ts';

/** With one of these, turns are not being saved. */
type Failure = 'capture' | 'transcript';
type Warning = 'input' | 'host' | 'briefing' | 'files' | 'copies' | 'settings' | 'restored';
/** Each has one report at a time. The last three are the worker's. */
export type Area = Failure | Warning | 'curator' | 'sync' | 'upkeep';

const reportSchema = v.object({
  area: v.string(),
  cause: v.string(),
  fix: v.string(),
  at: v.string(),
  shown: v.boolean(),
  resolved: v.boolean(),
});
type Report = v.InferOutput<typeof reportSchema>;

/** When the store itself cannot be written, the reports go to this file in the person's own folder. */
const spareFile = ({ root }: Project): string => `health/${shortHash(root, 12)}.json`;

export function readHealth(project: Project): Report[] {
  const read = (folder: Folder, name: string): Report[] => folder.readState(name, v.array(reportSchema)) ?? [];
  const all = [...read(project.memory, LOCAL.health), ...read(personalData(), spareFile(project))];
  return [...new Map(all.map((report) => [report.area, report])).values()];
}

function writeHealth(project: Project, reports: Report[]): void {
  try {
    project.memory.writeState(LOCAL.health, reports);
    ifPossible(() => personalData().remove(spareFile(project)));
  } catch {
    ifPossible(() => personalData().writeState(spareFile(project), reports));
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
  if (open) writeHealth(project, reports.with(reports.indexOf(open), { ...open, resolved: true }));
}

/** The messages that the user has not seen yet. They count as seen from now on. */
export function takeUnseenProblems(project: Project): string[] {
  const reports = readHealth(project);
  // A transcript that could be read after all was only written late.
  const unseen = reports.filter(({ area, shown, resolved }) => !shown && !(resolved && area === 'transcript'));
  for (const report of unseen) report.shown = true;
  if (unseen.length > 0) writeHealth(project, reports);
  return unseen.map(({ cause, fix, resolved }) => `${cause} ${resolved ? 'It has recovered since.' : fix}`);
}

export function eraseHealth(project: Project): void {
  project.memory.remove(LOCAL.health);
  personalData().remove(spareFile(project));
}

const LINES_SHOWN = 5;

/** `line` must be redacted, and on one line. */
export const addNews = (folder: Folder, line: string): void => folder.appendLines(LOCAL.news, `${line}\n`);

export function takeNews(folder: Folder): string[] {
  const lines = ifPossible(() => folder.read(LOCAL.news)?.text.split('\n').filter(Boolean)) ?? [];
  if (lines.length > 0) ifPossible(() => folder.remove(LOCAL.news));
  return [...new Set(lines)].slice(-LINES_SHOWN).map((line) => `Carryover: ${line}`);
}

/** As `2026-03-18 (conflicted copy).md`, `2026-03-18 2.md` or `long_memory.sync-conflict-20260318.md`. */
const COPY = /^(?:\d{4}-\d\d-\d\d|long_memory|ledger|facts(?=.+\.md)).+\.(?:md|jsonl)$/;

export function noteStrayCopies(project: Project): void {
  const copiesIn = (folder: string): string[] =>
    ifPossible(() => project.memory.names(folder))?.filter((name) => COPY.test(name)) ?? [];
  const copies = [...copiesIn(''), ...copiesIn(DAYS).map((name) => `${DAYS}/${name}`)];
  const cause = `${MEMORY_FOLDER}/ holds copies that are not read: ${listSome(copies, 3)}.`;
  const fix = 'Move the lines that you want into the file that was copied, then delete the copy.';
  if (copies.length > 0) reportProblem(project, 'copies', new Problem(cause, fix));
  else resolveProblem(project, 'copies');
}
