// What must be true of a memory after the stress. It reads the files by plain patterns, not by the product's parsers.

import { TEMPORARY_SUFFIX } from '../../lib/core/store/folder.ts';
import { DEFINITIONS } from '../../lib/core/store/settings.ts';
import type { Scratch } from '../../sandbox/scratch.ts';

const ITEM = String.raw`(?:- [^\n]+ <!-- id=\S+ [^\n]*-->\n)*`;
const sections = (...names: string[]): string => names.map((name) => `\n## ${name}\n${ITEM}`).join('');
const DAY = new RegExp(
  `^---\nformat: 1\ndate: \\S+\n---\n# \\S+\n(?:<!-- turns [0-9a-f ]+ -->\n)?${sections('Done', 'Decided', 'Encountered', 'Pending')}$`,
);
const LONG_MEMORY = new RegExp(
  `^---\nformat: 1\nids: "[^"]*"\n---\n# Long memory\n${sections('Pinned', 'How we work', 'Decided', 'Pending', 'Learned')}$`,
);

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function isWhole(name: string, text: string): boolean {
  if (/sessions\/[\d-]+\.md$/.test(name)) return DAY.test(text);
  if (name.endsWith('long_memory.md')) {
    return LONG_MEMORY.test(text) && Buffer.byteLength(text) <= DEFINITIONS.longMemoryBytes.fallback;
  }
  if (name.endsWith('.jsonl')) return text.split('\n').filter(Boolean).every(isJson);
  return !name.endsWith('.json') || isJson(text);
}

/** One line for each fault. */
export function inspect(scratch: Scratch, kept: readonly string[], forgotten: readonly string[]): string[] {
  const files = ['.memory', '.git/carryover']
    .flatMap((top) => scratch.files(top).map((name) => `${top}/${name}`))
    .map((name) => ({ name, text: scratch.read(name) }));
  const log = files.flatMap(({ name, text }) => (/^\.memory\/sessions\/.*\.md$/.test(name) ? text : [])).join('');
  const ids: string[] = log.match(/(?<=<!-- id=)\S+/g) ?? [];
  const done = log.match(/(?<=^- \S+ Rework the parser for )\w+/gm) ?? [];
  const times = (word: string): number => done.filter((other) => other === word).length;
  const doctor = scratch.cli(['doctor']);
  return [
    ...files.flatMap(({ name, text }) =>
      name.endsWith(TEMPORARY_SUFFIX) || isWhole(name, text) ? [] : `${name} does not parse`,
    ),
    ...kept.flatMap((word) => (times(word) === 1 ? [] : `${word} is there ${times(word)} times`)),
    ...ids.flatMap((id, index) => (ids.indexOf(id) < index ? `${id} is there twice` : [])),
    ...forgotten.flatMap((word) =>
      files.flatMap(({ name, text }) => (text.includes(word) ? `${word} is still in ${name}` : [])),
    ),
    ...(log.includes(' kind=page ') ? [] : ['no consolidation was applied']),
    ...(doctor.code === 0 ? [] : [`doctor fails: ${doctor.stdout}${doctor.stderr}`]),
  ];
}
