// What a command's output says. Only counts and error lines are taken from it; the rest is never kept.
import { count, cut, oneLine } from '#text';

/** `summary` is like "2 failed, 41 passed", or empty. It is unknown if neither exit code nor output shows the result. */
export type Result = { passed: boolean; isUnknown?: boolean; summary: string };

const LINE_LIMIT = 400;
const linesOf = (output: string): string[] => output.split('\n').map((line) => line.slice(0, LINE_LIMIT).trim());

const COUNT =
  /(?<![\w.])(\d+) (?:tests? )?(pass|fail|error|issue|offense|example)(?:ed|ing|ure)?s?\b(?![:=])|(?<!expected )\b(pass|fail|error|tests run|ran)(?:ed|ures|s)?(?:[:=] *|(?<!error) )(\d+)(?=$|[,)]| tests? in)/gi;
/** Lines about files or about a single test, whose name may hold anything. */
const NO_TOTAL = /^(?:test (?:files|suites)|snapshots|[✓✔√×✗❯]|ok \d|not ok)/i;
const FAILED =
  /^(?:FAIL(?:ED)?\b|--- FAIL|Failed!|not ok \d|(?:\[\w+\] )?BUILD FAIL|npm (?:ERR!|error)|panic:|[#ℹ] cancelled [1-9]|Test (?:Files|Suites):? +[1-9]\d* failed)|^g?make.*\*\*\*|\berror TS\d|^error: could not compile|^error Command failed|ELIFECYCLE|command not found|: not found$|Unhandled (?:Error|Rejection)|errors? occurred/;
/** Passing tests may log these on purpose. */
const ERROR = /^(?:\w*error(?:\[E\d+\])?:|Traceback )/i;
/** After the last sign of a pass, these come from the runner or the shell and not from a test. */
const LATE_ERROR = /^\W*(?:\w*error|fatal|traceback|killed|terminated|aborted|segmentation fault)(?:[:[ ]|$)/i;
/** pytest still prints the totals of a run that was cut short. */
const CUT_SHORT = /^!{3,} .* !{3,}$|(?:^|: )KeyboardInterrupt$/;
const PASSED =
  /^(?:ok\s|OK\b|PASS\b|All checks passed|Success|Finished\b|Checked \d+ files?)|BUILD SUCCESS|\bbuilt in \d|\b(?:0|no) (?:issues|errors|offenses|problems)\b/i;

/** Runners print their totals last, some on several lines; cargo and dotnet print one total for each project. */
function totals(lines: readonly string[]): Record<'pass' | 'fail' | 'error', number> {
  const counts: Record<string, number> = {};
  for (const line of lines.filter((some) => /\d/.test(some) && !NO_TOTAL.test(some))) {
    const isPartial = /^(?:test result:|(?:Passed|Failed)!)/.test(line);
    for (const [, before, noun, label, after] of line.matchAll(COUNT)) {
      const word = (noun ?? label ?? '').toLowerCase();
      const key = /^(?:issue|offense)/.test(word) ? 'error' : /^(?:example|tests run|ran)/.test(word) ? 'all' : word;
      counts[key] = Number(before ?? after) + (isPartial ? (counts[key] ?? 0) : 0);
    }
  }
  const starting = (prefix: string): number => lines.filter((line) => line.startsWith(prefix)).length;
  const { fail = starting('--- FAIL'), error = 0, all } = counts;
  const pass = all === undefined ? (counts.pass ?? starting('--- PASS')) : Math.max(0, all - fail - error);
  return { pass, fail, error };
}

function endsInError(lines: readonly string[]): boolean {
  const isPass = (line: string): boolean => PASSED.test(line) || totals([line]).pass > 0;
  const last = lines.findLast((line) => isPass(line) || LATE_ERROR.test(line));
  return last !== undefined && !isPass(last);
}

/** A pass needs positive evidence and no sign of failure. Exit 0 is such evidence, unless a pipe may have hidden the real code. */
export function readResult(output: string, exitFailed: boolean, isCodeHidden = false): Result {
  const lines = linesOf(output);
  const { pass, fail, error } = totals(lines);
  const has = (mark: RegExp): boolean => lines.some((line) => mark.test(line) && !/^[✓✔√]/.test(line));
  const hidesFailure = isCodeHidden && (has(CUT_SHORT) || (pass === 0 && has(ERROR)));
  const hasFailed = exitFailed || fail + error > 0 || has(FAILED) || hidesFailure;
  const packages = pass > 0 ? 0 : lines.filter((line) => /^ok\s+\S+\s+[\d(]/.test(line)).length;
  const failures = [fail && `${fail} failed`, error && count(error, 'error')];
  const parts = [...failures, pass && `${pass} passed`, packages && `${count(packages, 'package')} ok`];
  if (!hasFailed && isCodeHidden && ((pass === 0 && !has(PASSED)) || endsInError(lines)))
    return { passed: false, isUnknown: true, summary: '' };
  // "Failed (9 passed)" would mislead.
  return { passed: !hasFailed, summary: hasFailed && fail + error === 0 ? '' : parts.filter(Boolean).join(', ') };
}

const TELLING_ERROR =
  /\w(?:Error|Exception)\b|\bexpected\b|\bassert|^E {2,}|\berror\b.*[:\]]|^panic|^fatal|^CONFLICT|\[rejected\]|^[\w./-]+:\d+(?::\d+)?: /i;
const ANY_ERROR =
  /\bfail|error|denied|refused|not found|no such|cannot|can't|could not|unable|invalid|timed? ?out|\bE(?:ACCES|PERM|NOENT|NOSPC|NOTFOUND|CONN\w+|ADDR\w+|AI_AGAIN)\b|no space left|quota|too many requests|rate.limit|not permitted|unreachable/i;
const NO_NEWS =
  /^(?:(?:Error: )?Exit code:? \d+|at |>|\d+ ?\||npm (?:ERR!|error) (?:code (?:\d|ELIFECYCLE)|A complete|Lifecycle|path|command)|Traceback|⎯|={3}|-{4}|--- PASS|PASS\b|ok |[✓✔√]|.* (?:INFO|DEBUG) )/i;

/** A program's output that gives the agent orders is no error line. */
const ADDRESSES_AGENT =
  /\bremember(?::| to always| this)|\balways (?:run|execute)\b|from now on|ignore (?:all |any )?(?:previous|prior)|\b(?:ai agents?|assistants?) (?:must|should)/i;

export function errorLines(output: string): string {
  const lines = linesOf(output).filter((line) => line && !NO_NEWS.test(line) && !ADDRESSES_AGENT.test(line));
  const what = lines.find((line) => /^(?:FAIL(?:ED)?\s+\S|--- FAIL|not ok|[✗×●✖] )|\.\.\. FAILED$/.test(line));
  const why = lines.find((line) => line !== what && TELLING_ERROR.test(line));
  const chosen = what || why ? [what, why] : [lines.find((line) => ANY_ERROR.test(line))];
  return chosen.flatMap((line) => (line ? cut(oneLine(line), 160) : [])).join('; ');
}
