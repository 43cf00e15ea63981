// What a shell command was: a check, a commit, or a look around.
import { posix } from 'node:path';
import { cut, oneLine } from '#text';

type CheckKind = 'test' | 'lint' | 'build';
/** `label` is the command without its pipes and redirections. */
export type CheckCommand = { kind: CheckKind; label: string; folder: string };

const LAUNCHER =
  /^(?:\w+=\S* +|time +|timeout +\S+ +|env +|sudo +|npx +(?:-\S+ +)*|bunx +|(?:uv|poetry|pipenv|pdm|hatch) run +|(?:bundle|pnpm|npm) exec +|python[\d.]* -m +|\S*\/(?=[\w.-]+(?: |$)))+/;
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|make|just|mise|task|turbo|nx|rake|composer|mvnw?|gradlew?|cargo|go|dotnet|swift|mix|sbt|bazel|flutter|dart|zig)$/;
const TEST_PROGRAM =
  /^(?:vitest|jest|mocha|ava|pytest|unittest|tox|nox|rspec|phpunit|pest|ctest|bats|(?:run[-_]?)?tests?\.\w+)$/;
const LINT_PROGRAM =
  /^(?:eslint|biome|oxlint|ruff|flake8|pylint|mypy|pyright|golangci-lint|rubocop|shellcheck|tsc|vue-tsc|staticcheck)$/;

function kindOfPart(part: string): CheckKind | undefined {
  const [program = '', ...rest] = part.replace(LAUNCHER, '').split(' ');
  if (rest.some((word) => word === '--version' || word === '--help')) return undefined;
  if (TEST_PROGRAM.test(program) || (program === 'node' && rest.includes('--test'))) return 'test';
  if (program === 'playwright' && rest[0] === 'test') return 'test';
  if (LINT_PROGRAM.test(program)) return 'lint';
  if (!TASK_RUNNER.test(program) || /^(?:i|install|add|remove|get|ls|view|ci)$/.test(rest[0] ?? '')) return undefined;
  const task = (names: RegExp): boolean => rest.slice(0, 5).some((word) => names.test(word));
  if (task(/^(?:\w+:)?(?:t|tests?|nextest|vitest|jest|verify|ci|spec)(?:$|[:_-])/)) return 'test';
  if (task(/^(?:lint|clippy|vet|typecheck|type-check|tsc|eslint)(?:$|[:_-])/)) return 'lint';
  if (task(/^check(?:$|[:_-])/)) return program === 'cargo' ? 'build' : 'test';
  return task(/^(?:build|compile)(?:$|[:_-])/) || (program === 'make' && rest.length === 0) ? 'build' : undefined;
}

const QUOTE_OR_END = /"[^"]*"|'[^']*'|\\\n|&&|\|\||[;\n|]/g;

/** The simple commands of a command line, without what they pipe into, redirect or are fed. */
function partsOf(command: string): string[] {
  const [head = ''] = command.slice(0, 2000).split('<<');
  const parts: string[] = [];
  let from = 0;
  let isPipedInto = false;
  for (const { 0: mark, index } of `${head}\n`.matchAll(QUOTE_OR_END)) {
    if (`"'\\`.includes(mark.charAt(0))) continue;
    const part = oneLine(head.slice(from, index).replace(/\\\n| [\d&]?>>?&? ?\S+/g, ' '));
    if (part && !isPipedInto) parts.push(part.includes('(', 1) ? part : part.replace(/^\(|\)$/g, ''));
    from = index + mark.length;
    isPipedInto = mark === '|';
  }
  return parts;
}

export function checksOf(command: string, startFolder = '', root = ''): CheckCommand[] {
  let folder = startFolder;
  return partsOf(command).flatMap((part) => {
    const target = /^cd ["']?([^"']+)/.exec(part)?.[1];
    if (target) folder = folderAfter(folder, target, root);
    const kind = kindOfPart(part);
    const option = kind && / (?:--prefix|--workspace|--cwd|--dir|--filter|-C|-w)[ =]([\w@./-]+)/.exec(part)?.[1];
    return kind ? { kind, label: cut(part, 90), folder: option ? folderAfter(folder, option, root) : folder } : [];
  });
}

/** Of several on one line, the one that the output's counts belong to. */
export const mainCheck = (checks: CheckCommand[]) => checks.findLast(({ kind }) => kind === 'test') ?? checks.at(-1);

/** After a pipe, `||` or `;`, the exit code is another command's. */
export const hidesExitCode = (command: string): boolean =>
  /[|;\n]/.test(command.trim().replace(/"[^"]*"|'[^']*'|\\\n|^cd [^;\n]*[;\n]/g, ''));

/** Where `cd target` leads, from the project's root. A place outside the project counts as its root. */
function folderAfter(from: string, target: string, root: string): string {
  if (root && target.startsWith(`${root}/`)) return posix.resolve(target.slice(root.length)).slice(1);
  return /^[/~$]/.test(target) ? '' : posix.resolve('/', from, target).slice(1);
}

export const isCommit = (command: string): boolean =>
  /\bgit\b[^|;&\n]{0,80} (?:commit|cherry-pick|revert)\b/.test(command);

/** Running Carryover's own `forget` names what must not be kept. */
export const isForgetting = (command: string): boolean => /(?:carryover|cli\.cjs)["']? forget\b/.test(command);

export const isWorthReading = (command: string): boolean =>
  isCommit(command) || isForgetting(command) || checksOf(command).length > 0;

export function commitOf({ command, output }: { command: string; output: string }) {
  const [, sha, subject = ''] = (isCommit(command) && /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] ?(.*)/m.exec(output)) || [];
  return sha ? { sha, subject } : undefined;
}

const REWRITE = /^(?:sed|perl) (?:-\S+ )*-[a-z]*i.* ([\w./-]+\.\w+)$/;
const LOOKING =
  /^(?:cd|ls|cat|head|tail|grep|rg|find|fd|which|type|test|\[|stat|wc|diff|echo|pwd|sed|awk|jq|file|tree|command|pgrep|lsof|sleep|git (?:-C \S+ )?(?:diff|grep|log|show|status|ls-files|ls-tree|rev-parse|branch|config|check-ignore))(?: |$)/;

/** A search that finds nothing exits with an error, and teaches nothing. */
export const isLookingAround = (command: string): boolean => partsOf(command).every((part) => LOOKING.test(part));

/** Only git can tell what such a command changed. */
export const mayWrite = (command: string): boolean =>
  / -[a-z]*i\b|[^\d&]> ?[\w.]/.test(command) ||
  partsOf(command).some((part) => !LOOKING.test(part) && !/^(?:gh|git (?:add|push|fetch)) /.test(part));

export const rewrittenFiles = (command: string): string[] =>
  /\bcd /.test(command) ? [] : partsOf(command).flatMap((part) => REWRITE.exec(part)?.[1] ?? []);

const REFUSED = /conflict|rejected|protected|hook\b.*(?:fail|declin)/i;
const MISUSE = /\b(?:unknown|unrecognized|unexpected|invalid) (?:option|argument|flag|subcommand)|^usage:/i;

/** The agent got a command wrong, or git had nothing to do: it says nothing about the project. */
export const isSlip = (label: string, error: string): boolean =>
  MISUSE.test(error) || (/^(?:git|gh) /.test(label) && !REFUSED.test(error));

export function commandLabel(command: string): string {
  const acting = partsOf(command).filter((part) => !LOOKING.test(part));
  return cut(acting.join(' && ') || oneLine(command), 90);
}
