// Taking turns into memory, and keeping them out.
export * from './append.ts';
export * from './capture.ts';
export * from './catch-up.ts';
export * from './kept-out.ts';
export * from './prune.ts';
