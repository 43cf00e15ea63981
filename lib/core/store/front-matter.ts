// The only way in to gray-matter, and to marked for code that hooks bundle. It has a bundle of its own, which is loaded
// when it is first needed.
import matter from 'gray-matter';
import yaml from 'js-yaml';
import { Lexer, type MarkedToken } from 'marked';
import { ifPossible } from '#text';

// Every value stays a string: the default schema would turn the commit 0123 into 83.
const parse = (text: string): object => yaml.safeLoad(text, { schema: yaml.FAILSAFE_SCHEMA }) as object;
const stringify = (fields: object): string => yaml.safeDump(fields, { lineWidth: -1, skipInvalid: true });
/** By default, gray-matter evaluates JavaScript. */
const engines = { yaml: { parse, stringify }, javascript: parse };

/** The value of one field, given as what follows its colon. Undefined if that is not valid YAML. */
export const parseValue = (written: string): unknown =>
  ifPossible(() => matter(`---\nvalue:${written}\n---\n`, { engines }).data.value);

export const formatFrontMatter = (fields: object): string => matter.stringify({ content: '' }, fields, { engines });

export const markdownBlocks = (text: string): MarkedToken[] => new Lexer().blockTokens(text, []) as MarkedToken[];
