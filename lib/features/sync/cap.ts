// The cap is the one setting that travels, since long memory could not be the same for everyone without it.
import { pick, type Three } from '../../core/memory/merge-parts.ts';
import { DEFINITIONS } from '../../core/store/settings.ts';

const { fallback, schema } = DEFINITIONS.longMemoryBytes;

/** Undefined unless the text of a config.json sets a valid one. */
export function capIn(config: string | undefined): number | undefined {
  try {
    return schema().safeParse(JSON.parse(config ?? '').longMemoryBytes).data;
  } catch {
    return undefined;
  }
}

export const configWith = (longMemoryBytes: number): string => `${JSON.stringify({ longMemoryBytes }, null, 2)}\n`;

/** A cap that is missing was not changed. Of two changes, the larger loses least. */
export function mergeCaps(configs: Three<string | undefined>): number {
  const base = capIn(configs[0]) ?? fallback;
  return pick([base, capIn(configs[1]) ?? base, capIn(configs[2]) ?? base], Math.max);
}
