import { join, relative } from 'node:path';
import { execa } from 'execa';
import { describeRun } from '../../core/diary/activity.ts';
import { atCommit } from '../../core/diary/work.ts';
import { askGit, readHead } from '../../core/store/git.ts';
import { MEMORY_FOLDER } from '../../core/store/layout.ts';
import { shellQuote } from '../../core/store/program.ts';
import { redactorFor } from '../../core/store/redactor.ts';
import { saveSetting } from '../../core/store/settings.ts';
import { realPath } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { recordCheck } from '../../features/verify/record.ts';
import { type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

/** Runners put their totals at the end of what they print. */
const TAIL_KEPT = 256 * 1024;

export async function run(words: string[], { json }: JsonFlag): Promise<void> {
  const { project, settings } = await openProject('write');
  const isGiven = words.length > 0;
  const command = words.length > 1 ? words.map(quote).join(' ') : (words[0] ?? settings['verify.command']);
  if (!command) throw new UsageProblem('No check has been named yet.', 'Name it once: `carryover verify -- npm test`.');
  const here = relative(project.worktree, realPath(process.cwd())).replaceAll('\\', '/');
  const folder = isGiven ? here : settings['verify.folder'];
  const head = readHead(project.checkout);
  const status = ['status', '--porcelain', '--untracked-files=no', '--', `:!${MEMORY_FOLDER}`];
  const wasDirty = !!head.commit && !!askGit(project.worktree, status);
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
  if (isGiven && redactorFor(project.memory)(command) === command) {
    saveSetting(project, 'verify.command', command);
    saveSetting(project, 'verify.folder', folder);
  } else if (isGiven)
    printWarnings([new Problem('It holds a secret, so it was not remembered.', 'Export that first.')]);
  const ran = { ...head, command, folder, failed, output, wasDirty };
  const record = transact(project.memory, (store) => recordCheck(store, project, ran));
  await refreshDerived(project);
  const { passed, summary, commit = null } = record;
  if (!passed) process.exitCode = 1;
  if (json) return printJson({ command: record.command, folder: record.folder, passed, summary, commit });
  const result = describeRun({ label: record.command, passed, summary });
  print(styled(passed ? 'green' : 'red', `Recorded: ${result}${atCommit(record)}.`));
}

/** A remembered command runs in the platform's shell, and cmd.exe knows only double quotes. */
const quote = (word: string): string =>
  process.platform === 'win32'
    ? word.replace(/^.*[\s"&|<>^()].*$/s, (all) => `"${all.replaceAll('"', '""')}"`)
    : shellQuote(word);
