// A turn, and the lines that it becomes.
export * from './activity.ts';
export * from './day.ts';
export * from './entry.ts';
export * from './exchange.ts';
export * from './turn.ts';
