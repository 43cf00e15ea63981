// What holds now.
export * from './condense.ts';
export * from './details.ts';
export * from './facts.ts';
export * from './merge.ts';
export * from './recent-work.ts';
