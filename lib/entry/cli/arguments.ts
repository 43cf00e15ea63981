// Reading the values of flags. A wrong one is wrong usage.
import { resolve } from 'node:path';
import { realPath, statOf } from '../../core/store/system.ts';
import { UsageProblem } from '../../core/text/problem.ts';

export { dateFrom, oneOf } from '../../core/text/flag-values.ts';

export function folderFrom(value = '.'): string {
  if (statOf(realPath(resolve(value)))?.isDirectory()) return resolve(value);
  throw new UsageProblem(
    `${resolve(value)} is not a folder.`,
    "Give the project's folder, or leave it out for this one.",
  );
}
