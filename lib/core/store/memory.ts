// A project's `.memory/`, or one person's notes for all projects, and the two ways in: to read it, and to change it.
import { acquireLock, ChangedMeanwhile, Folder, LOCAL, OWNER_ONLY, personalFolder } from '#system';
import type { Problem } from '#text';
import type { Redactor } from '../redact/redact.ts';
import { redactorFor } from './redactor.ts';
import { DEFINITIONS } from './settings.ts';
import { Store } from './store.ts';
import { Transaction } from './transaction.ts';

const ATTEMPTS = 4;
const COMMAND_WAIT_MS = 40_000;

/** It holds this person's notes, and what must outlive any one project. */
export const personalData = (): Folder => new Folder(personalFolder('data'), OWNER_ONLY);

export class Memory extends Folder {
  /** What was passed over or left undone in this run, for the person to see. */
  readonly warnings: Problem[] = [];

  /** `cap` gives the most bytes that long memory may take. */
  constructor(
    root: string,
    private readonly cap = (): number => DEFINITIONS.longMemoryBytes.fallback,
  ) {
    super(root);
  }

  get redact(): Redactor {
    return redactorFor(this);
  }

  open(): Store {
    return new Store(this, this.warnings);
  }

  change<Result>(work: (store: Transaction) => Result): Result {
    return this.transact((store) => {
      const result = work(store);
      store.save();
      return result;
    });
  }

  /** Runs `work` under the lock, and again from the start if a person saved a file in the middle of it. */
  transact<Result>(work: (store: Transaction) => Result, waitMs = COMMAND_WAIT_MS): Result {
    const lock = acquireLock(this, LOCAL.lock, waitMs);
    try {
      for (let attempt = 1; ; attempt++) {
        try {
          return work(new Transaction(this, this.warnings, lock.assertHeld, this.cap));
        } catch (error) {
          if (!(error instanceof ChangedMeanwhile) || attempt === ATTEMPTS) throw error;
        }
      }
    } finally {
      lock.release();
    }
  }
}
