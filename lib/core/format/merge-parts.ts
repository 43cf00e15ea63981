// The pieces of a three-way merge. None favours a side, so two clones that merge the same things get the same bytes.

/** A common ancestor, if there is one, and its two descendants. */
export type Three<Value> = readonly [base: Value | undefined, ours: Value, theirs: Value];

export const mapThree = <From, To>([base, ours, theirs]: Three<From>, change: (value: From) => To): Three<To> =>
  [base === undefined ? undefined : change(base), change(ours), change(theirs)] as const;

const isSame = (first: unknown, second: unknown): boolean =>
  first === second || (typeof first === 'object' && JSON.stringify(first) === JSON.stringify(second));

export const greater = <Value>(first: Value, second: Value): Value =>
  first === undefined || (second !== undefined && (second as string) > (first as string)) ? second : first;

/** The side that changed; `onConflict` decides when both did. */
export function pick<Value>([base, ours, theirs]: Three<Value>, onConflict = greater<Value>): Value {
  if (isSame(ours, theirs) || isSame(base, theirs)) return ours;
  return isSame(base, ours) ? theirs : onConflict(ours, theirs);
}

/**
 * Every key of either side. What one side added stays behind the key that it followed there. Where both added, keys
 * that have a time go first and in its order, and each side's others stay together, as a paragraph must.
 */
export function mergeOrder(sides: Three<readonly string[]>, timeOf = (_key: string): number => Infinity): string[] {
  const inOurs = new Set(sides[1]);
  const shared = new Set(sides[2].filter((key) => inOurs.has(key)));
  const [, ours, theirs] = mapThree(sides, (keys) => {
    const starts = [-1, ...keys.flatMap((key, index) => (shared.has(key) ? index : []))];
    return new Map(starts.map((start, index) => [keys[start], keys.slice(start + 1, starts[index + 1])]));
  });
  const after = (key?: string): string[] => {
    const [first = [], second = []] = [ours.get(key), theirs.get(key)].sort();
    return first.length > 0 ? [...first, ...second].sort((a, b) => timeOf(a) - timeOf(b) || 0) : second;
  };
  const spine = pick(mapThree(sides, (keys) => keys.filter((key) => shared.has(key))));
  return [...after(), ...spine.flatMap((key) => [key, ...after(key)])];
}
