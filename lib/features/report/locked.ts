import type { Folder } from '../../core/store/folder.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { acquireLock, type Lock } from '../../core/store/lock.ts';
import { COMMAND_WAIT_MS } from '../../old/store/transaction.ts';

/** A view that is kept in the store is read and written under one lock, or it could bring back what `forget` erased. */
export async function whileLocked<Result>(folder: Folder, work: (lock: Lock) => Promise<Result>): Promise<Result> {
  const lock = acquireLock(folder, LOCAL.lock, COMMAND_WAIT_MS);
  try {
    return await work(lock);
  } finally {
    lock.release();
  }
}
