// What a session is handed.
export * from './briefing.ts';
export * from './page-part.ts';
export * from './present.ts';
export * from './wording.ts';
