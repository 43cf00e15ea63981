// Git that is killed while it writes a ref leaves a lock file, and refuses that ref from then on.
import { setTimeout as pause } from 'node:timers/promises';
import { Folder, versionOf } from '../../core/store/folder.ts';
import type { Checkout } from '../../core/store/git.ts';
import { BRANCH, LOCAL_REF, type Remote } from './remote.ts';

/** A live git holds a ref for a moment only. */
const GRACE_MS = 1000;

/** Only on the refs that sync alone writes. Call it under sync's lock. */
export async function removeStaleRefLocks({ commonDir }: Checkout, remote: Remote | undefined): Promise<void> {
  const folder = new Folder(commonDir);
  const ofRemote = remote ? [remote.fetchedRef, remote.mergedRef] : [];
  const tracking = remote && /^[\w-]+$/.test(remote.name) ? [`refs/remotes/${remote.name}/${BRANCH}`] : [];
  const versionOfLock = (ref: string): string => {
    try {
      return versionOf(folder.stat(`${ref}.lock`));
    } catch {
      // Refs that are kept behind a link are left to git.
      return '';
    }
  };
  const locks = [LOCAL_REF, ...ofRemote, ...tracking].map((ref) => ({ ref, version: versionOfLock(ref) }));
  const held = locks.filter(({ version }) => version);
  if (held.length > 0) await pause(GRACE_MS);
  for (const { ref, version } of held) if (versionOfLock(ref) === version) folder.remove(`${ref}.lock`);
}
