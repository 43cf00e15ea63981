// The helpers for text, times and errors, which nearly every file uses. A bundle takes only those that it calls.
export * from './cut.ts';
export * from './hash.ts';
export * from './json.ts';
export * from './lists.ts';
export * from './problem.ts';
export * from './time.ts';
export * from './words.ts';
