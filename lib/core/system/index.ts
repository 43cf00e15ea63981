// The machine: files, git, locks, and where everything of ours is kept.
export * from './encoding.ts';
export * from './files.ts';
export * from './folder.ts';
export * from './git.ts';
export * from './layout.ts';
export * from './lock.ts';
export * from './program.ts';
