/** Asks git a quick question. Undefined if git fails, is slow or is not installed. */
export function askGit(folder: string, args: readonly string[]): string | undefined {
  // Not execa, and not imported at the top: hooks call this, and loading either would slow every run.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout } = spawnSync('git', args, {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1' },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 3000,
    windowsHide: true,
  });
  return status === 0 ? stdout.trim() : undefined;
}
