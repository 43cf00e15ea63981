// The result of `carryover verify`: in the log, and in the state of the work.
import { randomUUID } from 'node:crypto';
import { checkRef, describeRun, settles } from '../../core/diary/activity.ts';
import { atCommit, type CheckRecord, newWork, withCheck } from '../../core/diary/work.ts';
import { checksOf, hidesExitCode } from '../../core/shell/commands.ts';
import { errorLines, readResult } from '../../core/shell/results.ts';
import type { Head } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { readWork, writeWork } from '../../core/store/work-state.ts';
import { cut, oneLine } from '../../core/text/cut.ts';
import { stampOf } from '../../core/text/time.ts';
import { ITEM_LIMIT, type Item, isLive, turnId } from '../../old/memory/item.ts';
import { transact } from '../../old/store/transaction.ts';
import type { Ran } from './run-check.ts';

export interface Verified extends Ran {
  command: string;
  /** From the top of the worktree. */
  folder: string;
  /** As it was when the check began. */
  head: Head;
  wasDirty: boolean;
}

export function recordCheck(project: Project, settings: Settings, { failed, head, ...ran }: Verified): CheckRecord {
  return transact(project.memory, (store) => {
    const [command, output] = [store.redact(ran.command), store.redact(ran.output)];
    const checks = checksOf(command, ran.folder);
    const check = checks.findLast(({ kind }) => kind === 'test') ??
      checks.at(-1) ?? {
        kind: 'test',
        label: cut(oneLine(command), 90),
        folder: ran.folder,
      };
    const counted = readResult(output, failed, hidesExitCode(command));
    // A pipe can hide a failure, but stray words in the output must not invent one.
    const passed = !failed && (counted.passed || !!counted.isUnknown || !hidesExitCode(command));
    const lastLine = cut(oneLine(output.trim().split('\n').at(-1) ?? ''), 120);
    const summary = counted.summary || (!passed && errorLines(output)) || lastLine;
    const stamp = stampOf(Date.now());
    const turn = turnId(randomUUID());
    const { kind, folder, label } = check;
    const record = {
      turn,
      kind,
      folder,
      command: store.redact(label),
      passed,
      summary: store.redact(summary),
      date: stamp.date,
      at: Date.now(),
      commit: head.commit,
      isEditedSince: false,
      wasDirty: ran.wasDirty,
    };

    const isAnswered = (item: Item): boolean =>
      item.kind === 'check' &&
      item.branch === head.branch &&
      isLive(item, stamp.date) &&
      settles(check, item.ref ?? '');
    const answered = passed ? store.knownAround(stamp.date).filter(isAnswered) : [];
    for (const item of answered) store.close(item);
    const where = `${folder && ` in ${folder}`}${atCommit(record)}`;
    store.day(stamp.date).put({
      id: `${turn}.0`,
      ...stamp,
      section: passed ? 'done' : 'encountered',
      text: store.redact(cut(`Verify: ${describeRun({ label, passed, summary })}${where}.`, ITEM_LIMIT)),
      by: 'tool',
      branch: head.branch,
      author: project.marker?.author || undefined,
      closes: answered.map(({ id }) => id),
      ...(!passed && { kind: 'failure', ref: checkRef(check) }),
    });
    store.save(settings.longMemoryBytes);
    const work = readWork(store.folder, head.branch, project.worktree) ?? newWork(head.branch, project.worktree);
    writeWork(store.folder, {
      ...work,
      worktree: project.worktree,
      commit: work.commit ?? head.commit,
      checks: withCheck(work.checks, record),
    });
    return record;
  });
}
