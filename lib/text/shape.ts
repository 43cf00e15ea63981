// Checks that a file of our own state is undamaged. What comes from outside is checked with zod; building its schemas
// for these files as well was a sixth of a hook's work.

export interface Shape<Value> {
  /** Throws if the value has another shape. */
  parse(value: unknown): Value;
}

export type Of<Given> = Given extends Shape<infer Value> ? Value : never;

type Shapes = Record<string, Shape<unknown>>;
type Fields<Given extends Shapes> = {
  [Key in keyof Given as undefined extends Of<Given[Key]> ? never : Key]: Of<Given[Key]>;
} & {
  [Key in keyof Given]?: Of<Given[Key]>;
};

export const where = <Value>(fits: (value: unknown) => unknown): Shape<Value> => ({
  parse(value) {
    if (!fits(value)) throw new TypeError('unexpected shape');
    return value as Value;
  },
});

export const text = where<string>((value) => typeof value === 'string');
export const number = where<number>((value) => typeof value === 'number');
export const flag = where<boolean>((value) => typeof value === 'boolean');

export const optional = <Value>(shape: Shape<Value>): Shape<Value | undefined> => ({
  parse: (value) => (value === undefined ? value : shape.parse(value)),
});

export const list = <Value>(shape: Shape<Value>): Shape<Value[]> => ({
  parse: (value) => where<unknown[]>(Array.isArray).parse(value).map(shape.parse),
});

/** Fields that are not named are dropped. */
export const object = <Given extends Shapes>(shapes: Given): Shape<Fields<Given>> => ({
  parse(value) {
    const fields: Record<string, unknown> = {};
    for (const key in shapes) {
      const field = shapes[key]?.parse((value as Record<string, unknown>)[key]);
      if (field !== undefined) fields[key] = field;
    }
    return fields as Fields<Given>;
  },
});
