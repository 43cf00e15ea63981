// The only way in to gray-matter. It has a bundle of its own, so it imports nothing of ours.
import matter from 'gray-matter';
import yaml from 'js-yaml';

export type Fields = Record<string, unknown>;

function refuse(): never {
  throw new Error('front matter must be YAML');
}

const options = {
  engines: {
    // Every value stays a string: the default schema would turn the commit 0123 into 83.
    yaml: {
      parse: (text: string): object => yaml.safeLoad(text, { schema: yaml.FAILSAFE_SCHEMA }) as object,
      stringify: (fields: object): string => yaml.safeDump(fields, { lineWidth: -1, skipInvalid: true }),
    },
    // By default, gray-matter evaluates it.
    javascript: { parse: refuse, stringify: refuse },
  },
};

/** Throws if the front matter is not a YAML mapping. */
export function parseFrontMatter(text: string): { fields: Fields; body: string } {
  const { data, content } = matter(text, options);
  if (typeof data !== 'object' || Array.isArray(data)) refuse();
  return { fields: data ?? {}, body: content };
}

/** The body is passed as an object, since gray-matter would look for front matter in a string. */
export const withFrontMatter = (fields: Fields, body: string): string =>
  matter.stringify({ content: body }, fields, options);
