/** A failure that a person can act on: what went wrong, and what to do about it. */
export class Problem extends Error {
  constructor(
    cause: string,
    readonly fix: string,
  ) {
    super(cause);
  }
}

/** The command was called wrongly. */
export class UsageProblem extends Problem {}

export const problemLine = ({ message, fix }: Problem): string => `${message} ${fix}`;

export const errorCode = (error: unknown): string => (error as NodeJS.ErrnoException | undefined)?.code ?? '';

/** For what is good to have, and no reason to fail. */
export function ifPossible<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const SYSTEM_FIXES: Record<string, string> = {
  ENOSPC: 'Free some disk space; waiting turns are then caught up.',
  EDQUOT: 'Free some disk space; waiting turns are then caught up.',
  EFBIG: 'Raise the limit on file size; waiting turns are then caught up.',
  EROFS: 'Make the folder writable; waiting turns are then caught up.',
  EACCES: 'Give your user access to that path; waiting turns are then caught up.',
  EPERM: 'Give your user access to that path, or close the program that holds it.',
  ENOTDIR: 'A file stands where a folder belongs: move it away.',
  EEXIST: 'A file stands where a folder belongs: move it away.',
  EISDIR: 'A folder stands where a file belongs: move it away.',
};

export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const cause = error instanceof Error ? error.message : String(error);
  return new Problem(`${cause}.`, SYSTEM_FIXES[errorCode(error)] ?? 'Run `carryover doctor` to check the set-up.');
}
