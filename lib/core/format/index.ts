// The syntax of memory files.
export * from './item.ts';
export * from './ledger.ts';
export * from './line.ts';
export * from './merge.ts';
export * from './passages.ts';
export * from './sheet.ts';
