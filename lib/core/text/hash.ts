// Ids need to be stable, not secret, and loading node:crypto would cost a hook several milliseconds.

/** A well-mixed 32-bit hash. Stored ids depend on it: never change it. */
export function hash32(text: string, seed = 0x811c9dc5): number {
  let state = seed;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
    state ^= state >>> 15;
  }
  state = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
  return (state ^ (state >>> 16)) >>> 0;
}

const hex = (value: number): string => value.toString(16).padStart(8, '0');

export function shortHash(text: string, digits: number): string {
  const first = hex(hash32(text));
  return (digits <= 8 ? first : first + hex(hash32(text, 0x9e3779b9))).slice(0, digits);
}
