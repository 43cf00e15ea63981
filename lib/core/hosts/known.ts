import { claude } from './claude/host.ts';
import { codex } from './codex/host.ts';
import { gemini } from './gemini/host.ts';
import type { Host } from './host.ts';

/** A hook that is given no host's name was registered for this one. */
export const DEFAULT_HOST = claude;

export const hostNamed = (name?: string): Host => [codex, gemini].find((it) => it.name === name) ?? DEFAULT_HOST;
