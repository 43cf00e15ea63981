import { PROGRAM_FOLDER } from '../store/layout.ts';
import type { Registration } from './host.ts';

/**
 * The shell command that runs a hook. It names no machine's paths, so it can be committed; finds the bundle from a
 * subfolder or a linked worktree; and succeeds where Node or the bundle is missing. `start` is a shell expression.
 */
export function launchCommand({ hook, flag }: Registration, start: string, hostName = ''): string {
  return [
    `f=${PROGRAM_FOLDER}/${hook}.cjs`,
    `cd ${start}`,
    'until [ -f $f ] || [ -e .git ] || [ . -ef .. ]; do cd .. || break; done',
    '[ -f $f ] || cd "$(git rev-parse --git-common-dir 2>/dev/null)/.."',
    `[ -f $f ] && command -v node >/dev/null && node ${['$f', hostName, flag].filter(Boolean).join(' ')} || true`,
  ].join('; ');
}
