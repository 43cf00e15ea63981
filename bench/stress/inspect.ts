// What must be true of a memory after the stress. It reads the files by plain patterns, not by the product's parsers.

import { TEMPORARY_SUFFIX } from '../../lib/core/system/folder.ts';
import type { Scratch } from '../../sandbox/scratch.ts';
import type { Workload } from './workload.ts';

const ITEMS = String.raw`(?:- [^\n]+ <!-- (?:id|session)=[^\n]*-->\n(?: {2}[^\n]+\n)*)*`;
const FRONT_MATTER = String.raw`^---\nformat: 2\n(?:\w+: \S+\n)*---\n# [^\n]+\n`;
const sections = ['Done', 'Decided', 'Encountered', 'Pending'].map((name) => `\n## ${name}\n${ITEMS}`);
const DAY = new RegExp(`${FRONT_MATTER}${sections.join('')}$`);
const FACTS = new RegExp(`${FRONT_MATTER}(?:\n## (?:Decided|Learned|Recent work)\n${ITEMS})*$`);

const CAP = 8000;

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
  if (name.endsWith('/facts.md')) return FACTS.test(text);
  if (name.endsWith('/long_memory.md')) return FACTS.test(text) && Buffer.byteLength(text) <= CAP;
  if (name.endsWith('.jsonl')) return text.split('\n').filter(Boolean).every(isJson);
  return !name.endsWith('.json') || isJson(text);
}

/** One line for each fault. */
export function inspect(scratch: Scratch, { kept, forgotten, rules }: Workload): string[] {
  const files = ['.memory', '.git/carryover']
    .flatMap((top) => scratch.files(top).map((name) => `${top}/${name}`))
    .map((name) => ({ name, text: scratch.read(name) }));
  const log = files.flatMap(({ name, text }) => (/^\.memory\/sessions\/.*\.md$/.test(name) ? text : [])).join('');
  const ids: string[] = log.match(/(?<=<!-- id=)\S+/g) ?? [];
  const done = log.match(/(?<=^- \S+ Rework the parser for )\w+/gm) ?? [];
  const times = (word: string): number => done.filter((other) => other === word).length;
  const facts = scratch.read('.memory/long_memory.md').split('## Recent work')[0] + scratch.read('.memory/facts.md');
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
    ...rules.flatMap((rule) => (facts.split(rule).length === 2 ? [] : `"${rule}" is not among the facts once`)),
    ...(scratch.read('.memory/facts.jsonl').includes('"rank":') ? [] : ['no consolidation was applied']),
    ...(doctor.code === 0 ? [] : [`doctor fails: ${doctor.stdout}${doctor.stderr}`]),
  ];
}
