// Called by git at the top of the working tree, with three temporary files. The result goes into `ours`.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Folder } from '../../core/store/folder.ts';
import { MEMORY_FOLDER } from '../../core/store/layout.ts';
import { type Decoded, decode, encode } from '../../core/text/encoding.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { mergeTracked } from '../../features/sync/driver.ts';

export function run(basePath: string, oursPath: string, theirsPath: string, path: string): void {
  const start = `/${path}`.lastIndexOf(`/${MEMORY_FOLDER}/`);
  if (start < 0)
    throw new UsageProblem(`${path} is not in ${MEMORY_FOLDER}/.`, 'Use this driver only for that folder.');
  const memory = new Folder(resolve(path.slice(0, start), MEMORY_FOLDER));
  const name = path.slice(start + MEMORY_FOLDER.length + 1);
  const read = (file: string): Decoded => {
    const decoded = decode(readFileSync(file));
    if (!decoded.isLossy) return decoded;
    throw new Problem(`${path} is neither UTF-8 nor UTF-16, and was not merged.`, 'Save it as UTF-8 on both branches.');
  };
  const [base, ours, theirs] = [read(basePath), read(oursPath), read(theirsPath)];
  for (const [file, text] of mergeTracked(memory, name, [base.text || undefined, ours.text, theirs.text])) {
    if (file === name) writeFileSync(oursPath, encode(text, ours.style));
    else {
      memory.write(file, text);
      process.stderr.write(
        `Both sides revised ${path}. The other text is in ${MEMORY_FOLDER}/${file}: commit it too.\n`,
      );
    }
  }
}
