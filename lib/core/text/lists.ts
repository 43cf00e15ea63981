export const unique = <Value>(values?: Iterable<Value> | null): Value[] => [...new Set(values)];

export const joinSome = (parts: readonly unknown[], separator = '\n'): string => parts.filter(Boolean).join(separator);

/** One value for each key: the last, in the place of the first. */
export const uniqueBy = <Value>(values: readonly Value[], keyOf: (value: Value) => unknown): Value[] => [
  ...new Map(values.map((value) => [keyOf(value), value])).values(),
];

/** Node 20 has no `Map.groupBy`. */
export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) groups.get(keyOf(value))?.push(value) ?? groups.set(keyOf(value), [value]);
  return groups;
}
