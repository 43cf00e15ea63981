// The pieces of a three-way merge. None favours a side, so two clones that merge the same things get the same bytes.

/** A common ancestor, if there is one, and its two descendants. */
export type Three<Value> = readonly [base: Value | undefined, ours: Value, theirs: Value];

export const mapThree = <From, To>([base, ours, theirs]: Three<From>, change: (value: From) => To): Three<To> => [
  base === undefined ? undefined : change(base),
  change(ours),
  change(theirs),
];

const isSame = (first: unknown, second: unknown): boolean =>
  first === second || (typeof first === 'object' && JSON.stringify(first) === JSON.stringify(second));

export const greater = <Value>(first: Value, second: Value): Value =>
  first === undefined || (second !== undefined && (second as string) > (first as string)) ? second : first;

/** The side that changed; `onConflict` decides when both did. */
export function pick<Value>(
  [base, ours, theirs]: Three<Value>,
  onConflict: (ours: Value, theirs: Value) => Value = greater,
): Value {
  if (isSame(ours, theirs) || isSame(base, theirs)) return ours;
  return isSame(base, ours) ? theirs : onConflict(ours, theirs);
}

/** When an entry happened, if it says so. */
type Clock = (key: string) => number | undefined;

/** Every key of either side. What one side added stays behind the key that it followed there. */
export function mergeOrder(sides: Three<readonly string[]>, timeOf: Clock = () => undefined): string[] {
  const inOurs = new Set(sides[1]);
  const shared = new Set(sides[2].filter((key) => inOurs.has(key)));
  const spine = pick(mapThree(sides, (keys) => keys.filter((key) => shared.has(key))));
  const [ours, theirs] = [runsOf(sides[1], shared), runsOf(sides[2], shared)];
  const after = (key?: string): string[] => interleave(ours.get(key) ?? [], theirs.get(key) ?? [], timeOf);
  return [...after(), ...spine.flatMap((key) => [key, ...after(key)])];
}

function runsOf(keys: readonly string[], shared: ReadonlySet<string>): Map<string | undefined, string[]> {
  let run: string[] = [];
  const runs = new Map<string | undefined, string[]>([[undefined, run]]);
  for (const key of keys) {
    if (shared.has(key)) {
      run = [];
      runs.set(key, run);
    } else run.push(key);
  }
  return runs;
}

/** In order of time. From the first key without one, each side's run stays whole, as a paragraph must. */
function interleave(ours: readonly string[], theirs: readonly string[], timeOf: Clock): string[] {
  const merged: string[] = [];
  let [first, second] = [ours.toReversed(), theirs.toReversed()];
  while (first.length > 0 && second.length > 0) {
    const [one = '', other = ''] = [first.at(-1), second.at(-1)];
    const [at = Infinity, otherAt = Infinity] = [timeOf(one), timeOf(other)];
    if (otherAt < at || (otherAt === at && other < one)) [first, second] = [second, first];
    if (Math.min(at, otherAt) === Infinity) break;
    merged.push(first.pop() ?? '');
  }
  return [...merged, ...first.reverse(), ...second.reverse()];
}

const CONFLICT =
  /^<{7}(?: .*)?\r?\n([\s\S]*?)(?:^\|{7}(?: .*)?\r?\n([\s\S]*?))?^={7}\r?\n([\s\S]*?)^>{7}(?: .*)?\r?$\n?/gm;

/** The texts that git's conflict markers stand between. The base is known only in the diff3 style. */
export function conflictSides(text: string): Three<string> | undefined {
  const conflicts = text.includes('>>>>>>>') ? [...text.matchAll(CONFLICT)] : [];
  if (conflicts.length === 0) return undefined;
  const hasBase = conflicts.every((conflict) => conflict[2] !== undefined);
  return [
    hasBase ? text.replace(CONFLICT, '$2') : undefined,
    text.replace(CONFLICT, '$1'),
    text.replace(CONFLICT, '$3'),
  ];
}
