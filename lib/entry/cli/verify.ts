// `carryover verify`: runs a check, and records its result in the diary and in the state of the work.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { execa } from 'execa';
import { endOpenLines } from '#capture';
import { type CheckRun, checkRef, describeRun } from '#diary';
import { entryId, TEXT_LIMIT, turnId } from '#format';
import type { Project, Transaction } from '#store';
import { atCommit, readOpenLines, resultOf, toOpenLine, withCheck, workIn, writeOpenLines, writeWork } from '#store';
import { type Head, MEMORY_FOLDER, pathWithin, readHead, realPath, shellQuote } from '#system';
import { cut, oneLine, Problem, stampOf, UsageProblem } from '#text';
import { checksOf, hidesExitCode, mainCheck } from '../../core/shell/commands.ts';
import { errorLines, readResult } from '../../core/shell/results.ts';
import { type JsonFlag, print, printJson, printWarnings, styled } from './shared.ts';

/** Runners put their totals at the end of what they print. */
const TAIL_KEPT = 256 * 1024;

export async function run(project: Project, words: string[], { json }: JsonFlag): Promise<void> {
  const [{ memory, settings }, isGiven] = [project, words.length > 0];
  const command = words.length > 1 ? words.map(quote).join(' ') : (words[0] ?? settings['verify.command']);
  if (!command) throw new UsageProblem('No check has been named yet.', 'Name it once: `carryover verify -- npm test`.');
  const folder = isGiven ? (pathWithin(project.worktree, realPath('.')) ?? '') : settings['verify.folder'];
  const head = readHead(project.checkout);
  const wasDirty = !!head.commit && !!project.git('status', '--porcelain', '-uno', '--', `:!${MEMORY_FOLDER}`);
  // A mistyped program is an error, and must not take the place of the remembered check.
  const needsShell = !isGiven || /^\w+=/.test(command) || (words.length === 1 && /[^\w./-]/.test(command));
  const [program = '', ...args] = needsShell ? [command] : words;
  const options = { all: true, buffer: false, reject: false, stdin: 'inherit' } as const;
  const child = execa(program, args, { ...options, cwd: join(project.worktree, folder), shell: needsShell });
  let output = '';
  child.all.setEncoding('utf8').on('data', (text: string) => {
    (json ? process.stderr : process.stdout).write(text);
    output += text;
    // A first line that was cut may hold half a secret.
    if (output.length > 2 * TAIL_KEPT) output = output.slice(-TAIL_KEPT).replace(/.*/, '');
  });
  const { failed, code } = await child;
  if (code === 'ENOENT') throw new Problem(`${program} was not found.`, 'Check the command after `--`.');
  const hasSecret = isGiven && memory.redact(command) !== command;
  if (hasSecret) printWarnings([new Problem('It holds a secret, so it was not remembered.', 'Export that first.')]);
  if (isGiven && !hasSecret) project.set('verify.command', command);
  if (isGiven && !hasSecret) project.set('verify.folder', folder);
  const result = runOf(memory.redact(command), folder, memory.redact(output), failed);
  const record = memory.transact((store) => recordCheck(store, project, result, { ...head, wasDirty }));
  const { passed, summary, commit = null } = record;
  if (!passed) process.exitCode = 1;
  if (json) return printJson({ command: record.command, folder: record.folder, passed, summary, commit });
  const said = describeRun({ label: record.command, passed, summary });
  print(styled(passed ? 'green' : 'red', `Recorded: ${said}${atCommit(record)}.`));
}

/** A remembered command runs in the platform's shell, and cmd.exe knows only double quotes. */
const quote = (word: string): string =>
  process.platform === 'win32'
    ? word.replace(/^.*[\s"&|<>^()].*$/s, (all) => `"${all.replaceAll('"', '""')}"`)
    : shellQuote(word);

function runOf(command: string, folder: string, output: string, failed: boolean): CheckRun {
  const check = mainCheck(checksOf(command, folder)) ?? { kind: 'test', label: cut(oneLine(command), 90), folder };
  const counted = readResult(output, failed, hidesExitCode(command));
  // A pipe can hide a failure, but stray words in the output must not invent one.
  const passed = !failed && (counted.passed || !!counted.isUnknown || !hidesExitCode(command));
  const lastLine = cut(oneLine(output.trim().split('\n').at(-1) ?? ''), 120);
  const summary = counted.summary || (!passed && errorLines(output)) || lastLine;
  return { check, label: check.label, passed, summary, isEditedSince: false };
}

/** A failure is open work, until this or a session's run of the check passes. `head` is as the check found it. */
function recordCheck(store: Transaction, project: Project, ran: CheckRun, head: Head & { wasDirty: boolean }) {
  const { memory, author, worktree } = project;
  const { branch, commit, wasDirty } = head;
  const [turn, at] = [turnId(randomUUID()), Date.now()];
  const ref = checkRef(ran.check);
  const record = { ...resultOf(ran, store.redact), turn, date: store.today, at, commit, wasDirty };
  const open = endOpenLines(store, readOpenLines(memory), { id: turn, at, branch, checks: [ran] });
  const words = `Verify: ${describeRun(ran)}${record.folder && ` in ${record.folder}`}${atCommit(record)}.`;
  const line = { id: entryId(turn), text: store.redact(cut(words, TEXT_LIMIT)), ...stampOf(at), branch, author };
  const place = ran.passed ? ({ section: 'done' } as const) : ({ section: 'pending', kind: 'check', ref } as const);
  const logged = store.day(line.date).put({ ...line, ...place, by: 'tool' });
  store.saveLog();
  writeOpenLines(memory, ran.passed ? open : [...open, toOpenLine(logged, at)]);
  const work = workIn(memory, branch, worktree);
  writeWork(memory, { ...work, worktree, commit: work.commit ?? commit, checks: withCheck(work.checks, record) });
  return record;
}
