// JSON from files and other programs: by a schema where its shape is ours, and else by reading what is there.
import * as v from 'valibot';
import { ifPossible } from './problem.ts';

export type Fields = Record<string, unknown>;

export const asFields = (value: unknown): Fields => (value && typeof value === 'object' ? (value as Fields) : {});
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asList = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(asFields) : []);
export const asNumber = (value: unknown): number => (typeof value === 'number' ? value : 0);

/** Undefined for a torn or foreign text. Trimming removes a byte order mark. */
export const parseJson = (json: Buffer | string): unknown => ifPossible(() => JSON.parse(json.toString().trimStart()));
export const parseJsonLines = (text: string): Fields[] => asList(text.split('\n').map(parseJson));
export const formatJsonLines = (all: readonly object[]): string => all.map((it) => `${JSON.stringify(it)}\n`).join('');
export const formatJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const parseAs = <Value>(schema: v.GenericSchema<unknown, Value>, json = ''): Value | undefined =>
  json ? ifPossible(() => v.parse(schema, JSON.parse(json))) : undefined;
