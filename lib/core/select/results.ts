// What a command's output says. Only counts and error lines are taken from it; the rest is never kept.
import { cut, oneLine } from '../text/cut.ts';
import { ADDRESSES_AGENT } from './sentences.ts';

export interface Result {
  passed: boolean;
  /** Such as "2 failed, 41 passed"; empty if the output has no counts. */
  summary: string;
}

const LINE_LIMIT = 400;
const linesOf = (output: string): string[] => output.split('\n').map((line) => line.slice(0, LINE_LIMIT).trim());

const COUNTS =
  /(?<![\w.])(\d+) (?:tests? )?(passed|passing|pass|failed|failing|fail|failures?|errors?|skipped|problems?|issues?|offenses?|examples?)\b/gi;
const LABELLED_COUNTS = /(?:^[#ℹ] |\b)(pass|fail|passed|failed|failures|errors|tests run)(?:[:=] *| )(\d+)(?=$|[,)])/gi;

const COUNTED = /pass|fail|error|problem|issue|offense|example|tests run/i;

interface Counts {
  passed?: number;
  failed?: number;
  errors?: number;
}

function countsIn(line: string): Counts {
  const counts: Counts = {};
  const pairs = [
    ...[...line.matchAll(COUNTS)].map(([, amount, word]) => [word, amount]),
    ...[...line.matchAll(LABELLED_COUNTS)].map(([, word, amount]) => [word, amount]),
  ];
  for (const [word = '', amount] of pairs) {
    if (/^pass/i.test(word)) counts.passed = Number(amount);
    else if (/^fail/i.test(word)) counts.failed = Number(amount);
    else if (/^(?:error|problem|issue|offense)/i.test(word)) counts.errors = Number(amount);
  }
  const total = /(\d+) examples?|tests run: (\d+)/i.exec(line);
  if (total) counts.passed = Number(total[1] ?? total[2]) - (counts.failed ?? 0);
  return counts;
}

/** Runners print their totals last, some on several lines; cargo prints one total per binary. */
function totals(lines: readonly string[]): Counts {
  const counts: Counts = {};
  for (const line of lines) {
    if (!COUNTED.test(line) || /^(?:test (?:files|suites)|snapshots|[✓✔√×✗❯]|ok \d|not ok)/i.test(line)) continue;
    const found = countsIn(line);
    const isPartial = line.startsWith('test result:');
    for (const key of ['passed', 'failed', 'errors'] as const) {
      if (found[key] !== undefined) counts[key] = found[key] + (isPartial ? (counts[key] ?? 0) : 0);
    }
  }
  const starting = (prefix: RegExp): number | undefined =>
    lines.filter((line) => prefix.test(line)).length || undefined;
  counts.failed ??= starting(/^--- FAIL/);
  counts.passed ??= starting(/^--- PASS/);
  const ran = lines.map((line) => /^Ran (\d+) tests? in/.exec(line)?.[1]).findLast(Boolean);
  if (ran) counts.passed = Number(ran) - (counts.failed ?? 0) - (counts.errors ?? 0);
  return counts;
}

const FAILURE_MARK =
  /^(?:FAIL(?:ED)?\b|--- FAIL|BUILD FAIL|npm (?:ERR!|error)|error(?:\[E\d+\])?:|panic:|Traceback )|^g?make.*\*\*\*|\berror TS\d|ELIFECYCLE|command not found/;

/** The output is read even after exit 0, since a pipe into `tail` hides the exit code. */
export function readResult(output: string, exitFailed: boolean): Result {
  const lines = linesOf(output);
  const { passed, failed, errors } = totals(lines);
  const isClean = failed === 0 || (failed === undefined && passed !== undefined);
  const hasFailures =
    Boolean(failed) || (!isClean && (Boolean(errors) || lines.some((line) => FAILURE_MARK.test(line))));
  const packages = lines.filter((line) => /^ok\s+\S+\s+[\d(]/.test(line)).length;
  const parts = [
    failed && `${failed} failed`,
    errors && (!isClean || exitFailed) && `${errors} error${errors === 1 ? '' : 's'}`,
    passed && `${passed} passed`,
    !passed && packages && `${packages} package${packages === 1 ? '' : 's'} ok`,
  ];
  return { passed: !exitFailed && !hasFailures, summary: parts.filter(Boolean).join(', ') };
}

const TELLING_ERROR =
  /\w(?:Error|Exception)\b|\bexpected\b|\bassert|^E {2,}|\berror\b.*[:\]]|^panic|^fatal|^CONFLICT|\[rejected\]|^[\w./-]+:\d+(?::\d+)?: /i;
const ANY_ERROR =
  /\bfail|error|denied|refused|not found|no such|cannot|can't|could not|unable|invalid|timed? ?out|\bE(?:ACCES|PERM|NOENT|NOSPC|NOTFOUND|CONN\w+|ADDR\w+|AI_AGAIN)\b|no space left|quota|too many requests|rate.limit|not permitted|unreachable/i;
const NO_NEWS =
  /^(?:(?:Error: )?Exit code:? \d+|at |>|\d+ ?\||npm (?:ERR!|error) (?:code (?:\d|ELIFECYCLE)|A complete|Lifecycle|path|command)|Traceback|⎯|={3}|-{4}|--- PASS|PASS\b|ok |[✓✔√]|.* (?:INFO|DEBUG) )/i;

/** Up to two lines: what failed, and why. */
export function errorLines(output: string): string {
  const lines = linesOf(output).filter((line) => line && !NO_NEWS.test(line) && !ADDRESSES_AGENT.test(line));
  const what = lines.find((line) => /^(?:FAIL(?:ED)?\s+\S|--- FAIL|not ok|[✗×●✖] )|\.\.\. FAILED$/.test(line));
  const why = lines.find((line) => line !== what && TELLING_ERROR.test(line));
  const chosen = what || why ? [what, why] : [lines.find((line) => ANY_ERROR.test(line))];
  return chosen.flatMap((line) => (line ? cut(oneLine(line), 160) : [])).join('; ');
}

const ENVIRONMENT: readonly (readonly [string, RegExp])[] = [
  [
    'network',
    /\b(?:ENOTFOUND|EAI_AGAIN|ECONN(?:REFUSED|RESET)|ETIMEDOUT|ENETUNREACH)\b|could not resolve|name resolution|network is unreachable|connection (?:refused|reset|timed out)|no such host|503 service|(?:network|registry|vpn) (?:is|was) (?:down|unreachable|unavailable)|network (?:error|outage|failure)/i,
  ],
  [
    'quota',
    /quota exceeded|exceeded.{0,30}quota|rate.limit (?:exceeded|reached)|too many requests|out of quota|hit (?:the|a) rate.limit|rate.limited/i,
  ],
  ['disk', /\b(?:ENOSPC|EROFS)\b|no space left|read-only file system|disk (?:is |was )?full/i],
  ['permission', /\b(?:EACCES|EPERM)\b|permission denied|operation not permitted/i],
];

/** Which part of the surroundings failed, if it was not the approach that did. */
export const environmentFault = (text: string): string | undefined =>
  ENVIRONMENT.find(([, signs]) => signs.test(text))?.[0];
