// A project, its memory, and the state that is kept beside it.
export * from './backup.ts';
export * from './cursors.ts';
export * from './fact-files.ts';
export * from './health.ts';
export * from './journal.ts';
export * from './memory.ts';
export * from './open-lines.ts';
export * from './project.ts';
export * from './queue.ts';
export * from './sessions.ts';
export * from './settings.ts';
export * from './store.ts';
export * from './transaction.ts';
export * from './work-state.ts';
