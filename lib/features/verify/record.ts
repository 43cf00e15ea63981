// The result of `carryover verify`: in the diary, and in the state of the work.
import { randomUUID } from 'node:crypto';
import { checkRef, describeRun, settles } from '../../core/diary/activity.ts';
import { atCommit, type CheckRecord, newWork, withCheck } from '../../core/diary/work.ts';
import { entryId, TEXT_LIMIT, turnId } from '../../core/format/item.ts';
import { checksOf, hidesExitCode } from '../../core/shell/commands.ts';
import { errorLines, readResult } from '../../core/shell/results.ts';
import type { Head } from '../../core/store/git.ts';
import { openDiaryLines, readOpenLines, writeOpenLines } from '../../core/store/open-lines.ts';
import type { Project } from '../../core/store/project.ts';
import type { Transaction } from '../../core/store/transaction.ts';
import { readWork, writeWork } from '../../core/store/work-state.ts';
import { cut, oneLine } from '../../core/text/cut.ts';
import { stampOf } from '../../core/text/time.ts';

/** `head` and `wasDirty` are as they were when the check began. */
type Ran = Head & { command: string; folder: string; failed: boolean; output: string; wasDirty: boolean };

/** A failure is open work, until this or a session's run of the check passes. */
export function recordCheck(store: Transaction, { marker, worktree }: Project, ran: Ran): CheckRecord {
  const { redact, folder: memory } = store;
  const { branch, commit, failed, wasDirty } = ran;
  const [command, output] = [redact(ran.command), redact(ran.output)];
  const checks = checksOf(command, ran.folder);
  const unknown = { kind: 'test', label: cut(oneLine(command), 90), folder: ran.folder } as const;
  const check = checks.findLast(({ kind }) => kind === 'test') ?? checks.at(-1) ?? unknown;
  const counted = readResult(output, failed, hidesExitCode(command));
  // A pipe can hide a failure, but stray words in the output must not invent one.
  const passed = !failed && (counted.passed || !!counted.isUnknown || !hidesExitCode(command));
  const lastLine = cut(oneLine(output.trim().split('\n').at(-1) ?? ''), 120);
  const summary = redact(counted.summary || (!passed && errorLines(output)) || lastLine);
  const [{ kind, folder, label }, at, turn, ref] = [check, Date.now(), turnId(randomUUID()), checkRef(check)];
  const result = { turn, kind, folder, command: redact(label), passed, summary, date: store.today, at };
  const record = { ...result, commit, isEditedSince: false, wasDirty };

  const ended = openDiaryLines(store)
    .filter((line) => line.kind === 'check' && line.branch === branch)
    .filter((line) => (passed ? settles(check, line.ref ?? '') : line.ref === ref));
  for (const line of ended) store.end(line, passed ? { ticked: true } : { lapsed: true });
  const words = `Verify: ${describeRun({ label, passed, summary })}${folder && ` in ${folder}`}${atCommit(record)}.`;
  const place = passed ? ({ section: 'done' } as const) : ({ section: 'pending', kind: 'check', ref } as const);
  const origin = { ...stampOf(at), by: 'tool', branch, author: marker?.author || undefined } as const;
  const text = redact(cut(words, TEXT_LIMIT));
  const line = store.day(origin.date).put({ id: entryId(turn), text, ...origin, ...place });
  store.saveLog();
  const open = readOpenLines(memory).filter(({ id }) => !ended.some((each) => each.id === id));
  writeOpenLines(memory, passed ? open : [...open, { id: line.id, date: line.date, at, kind: 'check', ref, branch }]);
  const work = readWork(memory, branch, worktree) ?? newWork(branch, worktree);
  writeWork(memory, { ...work, worktree, commit: work.commit ?? commit, checks: withCheck(work.checks, record) });
  return record;
}
