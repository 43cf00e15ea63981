// What went wrong or changed while nobody was watching. Each is shown once; a problem also stays in `doctor`.
import * as v from 'valibot';
import { DAYS, LOCAL, MEMORY_FOLDER } from '#system';
import { asProblem, cut, ifPossible, listSome, oneLine, Problem, shortHash, unique, uniqueBy } from '#text';
import type { Memory } from './memory.ts';
import { personalData } from './memory.ts';

/** With one of these, turns are not being saved. */
type Failure = 'capture' | 'transcript';
type Warning = 'input' | 'host' | 'briefing' | 'files' | 'copies' | 'settings' | 'restored';
/** Each has one report at a time. The last three are the worker's. */
export type Area = Failure | Warning | 'curator' | 'sync' | 'upkeep';

const [text, flag] = [v.string(), v.boolean()];
const reportsSchema = v.array(v.object({ area: text, cause: text, fix: text, at: text, shown: flag, resolved: flag }));
type Reports = v.InferOutput<typeof reportsSchema>;

const NEWS_SHOWN = 5;
/** As `2026-03-18 (conflicted copy).md`, `2026-03-18 2.md` or `long_memory.sync-conflict-20260318.md`. */
const COPY = /^(?:\d{4}-\d\d-\d\d|long_memory|ledger|facts(?=.+\.md)).+\.(?:md|jsonl)$/;

/** When the store itself cannot be written, the reports go to this file in the person's own folder. */
const spareFile = ({ root }: Memory): string => `health/${shortHash(root, 12)}.json`;

export class Health {
  constructor(private readonly memory: Memory) {}

  read(): Reports {
    const spare = personalData().readState(spareFile(this.memory), reportsSchema) ?? [];
    return uniqueBy([...(this.memory.readState(LOCAL.health, reportsSchema) ?? []), ...spare], ({ area }) => area);
  }

  report(area: Area, error: unknown): void {
    const [{ message, fix }, reports] = [asProblem(error), this.read()];
    const cause = cut(oneLine(this.memory.redact(message)), 400);
    const shown = reports.some((old) => old.area === area && old.fix === fix && old.shown && !old.resolved);
    const report = { area, cause, fix, at: new Date().toISOString(), shown, resolved: false };
    this.write([...reports.filter((other) => other.area !== area), report]);
  }

  /** Reports the problem, or with none resolves the last. */
  update(area: Area, problem?: Problem): void {
    const reports = this.read();
    const open = reports.find((report) => report.area === area && !report.resolved);
    if (problem) this.report(area, problem);
    else if (open) this.write(reports.with(reports.indexOf(open), { ...open, resolved: true }));
  }

  /** The messages that the user has not seen yet. They count as seen from now on. */
  takeUnseen(): string[] {
    const reports = this.read();
    // A transcript that could be read after all was only written late.
    const unseen = reports.filter(({ area, shown, resolved }) => !shown && !(resolved && area === 'transcript'));
    for (const report of unseen) report.shown = true;
    if (unseen.length > 0) this.write(reports);
    return unique(unseen.map((it) => `Carryover: ${it.cause} ${it.resolved ? 'It has recovered since.' : it.fix}`));
  }

  erase(): void {
    this.memory.remove(LOCAL.health);
    personalData().remove(spareFile(this.memory));
  }

  /** `line` must be redacted, and on one line. */
  addNews(line: string): void {
    this.memory.appendLines(LOCAL.news, `Carryover: ${line}\n`);
  }

  takeNews(): string[] {
    const lines = ifPossible(() => this.memory.read(LOCAL.news)?.text.match(/.+/g)) ?? [];
    if (lines.length > 0) ifPossible(() => this.memory.remove(LOCAL.news));
    return unique(lines).slice(-NEWS_SHOWN);
  }

  noteStrayCopies(): void {
    const copiesIn = (folder: string) => ifPossible(() => this.memory.list(folder))?.filter((it) => COPY.test(it));
    const copies = ['', `${DAYS}/`].flatMap((folder) => copiesIn(folder)?.map((name) => folder + name) ?? []);
    const cause = `${MEMORY_FOLDER}/ holds copies that are not read: ${listSome(copies, 3)}.`;
    const fix = 'Move the lines that you want into the file that was copied, then delete the copy.';
    this.update('copies', copies.length > 0 ? new Problem(cause, fix) : undefined);
  }

  private write(reports: Reports): void {
    try {
      this.memory.writeState(LOCAL.health, reports);
      ifPossible(() => personalData().remove(spareFile(this.memory)));
    } catch {
      ifPossible(() => personalData().writeState(spareFile(this.memory), reports));
    }
  }
}
