import { accessSync, constants, mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const IN_MEMORY = '/dev/shm';
const BYTES_NEEDED = 2 ** 30;

/** Tests write and flush many small files, which takes half the time in memory. Setting TMPDIR overrides this. */
export default function useMemoryForTemporaryFiles() {
  if (process.env.TMPDIR || !isUsable(IN_MEMORY)) return undefined;
  const folder = mkdtempSync(join(IN_MEMORY, 'carryover-tests-'));
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** Only Linux has it, and in a container it is often small or may not hold programs. */
function isUsable(folder: string): boolean {
  const program = join(folder, `carryover-probe-${process.pid}`);
  try {
    const { bavail, bsize } = statfsSync(folder);
    writeFileSync(program, '', { mode: 0o700 });
    accessSync(program, constants.X_OK);
    return bavail * bsize >= BYTES_NEEDED;
  } catch {
    return false;
  } finally {
    rmSync(program, { force: true });
  }
}
