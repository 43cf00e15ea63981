// People edit by hand, so text is scanned again on its way out and in. A person's own file keeps what they typed.

import type { Redactor } from '../../core/redact/redact.ts';
import { escapeText, findComment, tickLine } from '../../old/memory/line.ts';
import { type Block, type Layout, parsePage } from '../../old/memory/page.ts';

const PRIVATE = '[private]';
/** So many characters on one side show where a passage belongs. */
const NEIGHBOURS = 8;

export interface Masked {
  text: string;
  /** The lines that changed: as they are now, and as they were. */
  originals: [masked: string, original: string][];
}

/** With a layout, the text is a page of items, whose structure no unclosed `<private>` or key may swallow. */
export function mask(text: string, redact: Redactor, layout?: Layout): Masked {
  const pieces = layout ? piecesOf(text, layout, redact) : [[redact(text), text] as const];
  const originals = pieces.flatMap(([masked, original]) => (masked === original ? [] : differing(masked, original)));
  if (originals.length === 0) return { text, originals };
  return { text: layout ? `${pieces.map(([masked]) => masked).join('\n')}\n` : (pieces[0]?.[0] ?? ''), originals };
}

function piecesOf(text: string, layout: Layout, redact: Redactor): (readonly [string, string])[] {
  const { frontMatter, blocks } = parsePage(text, layout);
  const pieces: (readonly [string, string])[] = [];
  // What people type is scanned in runs, since a key or a private passage may span lines.
  let typed = frontMatter ? [frontMatter.replace(/\n$/, '')] : [];
  const endRun = (): void => {
    if (typed.length > 0) pieces.push([redact(typed.join('\n')), typed.join('\n')]);
    typed = [];
  };
  endRun();
  for (const block of blocks) {
    if (block.isHeading || findComment(block.raw)) {
      endRun();
      pieces.push([maskLine(block, redact), block.raw]);
    } else typed.push(block.raw);
  }
  endRun();
  return pieces;
}

/** An item's words are scanned as they read: Markdown's escapes would hide some secrets, and invent others. */
function maskLine({ raw, item }: Block, redact: Redactor): string {
  const found = findComment(raw);
  if (!item || !found) return redact(raw);
  const [text, comment] = [redact(item.text), raw.slice(found.start, found.end)];
  const fields = `<!--${redact(comment.slice(4, -3))}-->`;
  if (text === item.text) return raw.slice(0, found.start) + fields + raw.slice(found.end);
  const lead = /^\s*\S+\s+(?:\[.?\]\s+)?(?:(?:\d\d:\d\d|\d{4}-\d\d-\d\d)\s+)?/.exec(raw)?.[0] ?? '- ';
  return `${lead}${escapeText(text)} ${fields}`;
}

function differing(masked: string, original: string): [string, string][] {
  const [now, was] = [masked.split('\n'), original.split('\n')];
  if (now.length === was.length) return now.flatMap((line, at) => (line === was[at] ? [] : [[line, was[at] ?? '']]));
  const most = Math.min(now.length, was.length) - 1;
  let [head, tail] = [0, 0];
  while (head < most && now[head] === was[head]) head++;
  while (head + tail < most && now.at(-1 - tail) === was.at(-1 - tail)) tail++;
  const middle = (lines: string[]): string => lines.slice(head, lines.length - tail).join('\n');
  return [[middle(now), middle(was)]];
}

/** Puts back the originals of the masked lines that a merge has kept, or only ticked. `ours` went into the merge. */
export function unmask(text: string, { originals }: Masked, ours: string): string {
  let framed = `\n${text}\n`;
  for (const [masked, original] of originals.filter(([line]) => line.trim() !== '')) {
    const isTicked = !framed.includes(`\n${masked}\n`);
    const [from, to] = isTicked ? [tickLine(masked), tickLine(original)] : [masked, original];
    if (framed.includes(`\n${from}\n`)) framed = framed.replace(`\n${from}\n`, () => `\n${to}\n`);
    else if (ours.includes(masked)) framed = withPrivatePassages(framed, original);
  }
  return framed.slice(1, -1);
}

/** Nobody else has these, so each goes back between what is left of its neighbours, or else to the end. */
function withPrivatePassages(text: string, original: string): string {
  const parts = `\n${original}\n`.split(/(<private\b[\s\S]*?(?:<\/private\s*>|(?=\n$)))/i);
  let result = text;
  for (let at = 1; at < parts.length; at += 2) {
    const [before = '', passage = '', after = ''] = parts.slice(at - 1, at + 2);
    const [left, right] = [before.slice(-NEIGHBOURS), after.slice(0, NEIGHBOURS)];
    const places = [
      left.trim() && `${left}${PRIVATE}`,
      right.trim() && `${PRIVATE}${right}`,
      before.endsWith('\n') && after.startsWith('\n') ? `\n${PRIVATE}\n` : '',
    ];
    const place = places.find((some) => some && result.includes(some));
    result = place
      ? result.replace(place, () => place.replace(PRIVATE, () => passage))
      : `${result.trimEnd()}\n\n${passage}\n\n`;
  }
  return result;
}
