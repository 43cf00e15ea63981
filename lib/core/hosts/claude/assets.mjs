// The build runs this once, and bundles the mod's text in its place.
import { readFileSync } from 'node:fs';

export const modSource = readFileSync(new URL('mod.ts', import.meta.url), 'utf8');
