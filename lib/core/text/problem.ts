/** A failure that a person can act on: what went wrong, and what to do about it. */
export class Problem extends Error {
  constructor(
    cause: string,
    readonly fix: string,
  ) {
    super(cause);
  }
}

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

const SYSTEM_FIXES = Object.entries({
  'ENOSPC EDQUOT': 'Free some disk space; waiting turns are then caught up.',
  EFBIG: 'Raise the limit on file size; waiting turns are then caught up.',
  EROFS: 'Make the folder writable; waiting turns are then caught up.',
  'EACCES EPERM': 'Give your user access to that path, or close the program that holds it.',
  'ENOTDIR EEXIST EISDIR': 'A file stands where a folder belongs, or the reverse: move it away.',
});

export function asProblem(error: unknown): Problem {
  // Not by its class, since it may come from another bundle.
  if (error instanceof Error && 'fix' in error) return error as Problem;
  const cause = error instanceof Error ? error.message : String(error);
  const [, fix] = SYSTEM_FIXES.find(([codes]) => codes.split(' ').includes(errorCode(error))) ?? [];
  return new Problem(`${cause}.`, fix ?? 'Run `carryover doctor` to check the set-up.');
}
