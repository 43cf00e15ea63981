// A short cut for lines that stand as we wrote them. It gives what `parseLine` gives, several times faster, which
// matters because every hook reads two days of them.
import type { Redacted } from '../redact/redact.ts';
import type { Item, Kind, Provenance, Section } from './item.ts';
import { decodeValue } from './line.ts';

/** No escapes in the text, and only the commonest keys, in their order. */
const USUAL =
  /^- (?:\[([ x])\] )?(\d\d:\d\d|\d{4}-\d\d-\d\d) ([^\s&\\<][^&\\<]*) <!-- id=([\w.-]+) by=(user|agent|tool|model)(?: session=([\w-]+))?(?: branch=([\w./-]+))?(?: tz=([\d:+-]+))?(?: author=([^\s>]+))?(?: kind=([\w-]+))?(?: w=(\d))?(?: files=([^\s>%]+))?(?: commit=(\w+))?(?: ref=([\w:]+))?(?: steps=(\d+))? h=(\w+) -->$/;

export function parseUsualLine(line: string, section: Section, date: string): Item | undefined {
  // By index: destructuring would run an iterator.
  const found = USUAL.exec(line);
  const when = found?.[2] ?? '';
  if (!found || when.length !== (date ? 'HH:MM' : 'YYYY-MM-DD').length) return undefined;
  return {
    id: found[4] as string,
    date: date || when,
    time: date && when,
    section,
    text: found[3]?.trimEnd() as Redacted,
    by: found[5] as Provenance,
    ticked: found[1] === 'x' || undefined,
    session: found[6],
    branch: found[7],
    tz: found[8],
    author: found[9] && decodeValue(found[9]),
    kind: found[10] as Kind | undefined,
    weight: found[11] ? Number(found[11]) : undefined,
    files: found[12]?.split(','),
    commit: found[13],
    ref: found[14],
    steps: found[15] ? Number(found[15]) : undefined,
    hash: found[16],
  };
}
