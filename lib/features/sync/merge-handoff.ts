// A handoff is an argument, and two revisions of it cannot be spliced: one stays in place, the other is kept as a rival.

import { greater, mapThree, pick, type Three } from '../../core/format/merge-parts.ts';
import { type Document, formatDocument, parseDocument, withStatus } from '../handoff/document.ts';
import { hashOfText } from '../handoff/handoff.ts';

export interface MergedHandoff {
  text: string;
  rival?: string;
}

interface Side {
  text: string;
  document: Document;
}

const PROGRESS = [undefined, 'PLANNED', 'IN PROGRESS', 'RESOLVED'];

/** What it says, as opposed to how far the work has come. */
const contentOf = ({ document: { description, body, foreign } }: Side): string =>
  JSON.stringify([description, body, foreign]);

const supersedes = ({ document }: Side, { text }: Side): boolean =>
  document.revisions.some(({ previous, merged = [] }) => [previous, ...merged].includes(hashOfText(text)));

export function mergeHandoff(texts: Three<string>): MergedHandoff {
  const plain = pick(texts, () => '');
  if (plain) return { text: plain };
  const sides = mapThree(texts, (text): Side => ({ text, document: parseDocument(text) }));
  const [, ours, theirs] = sides;
  const recency = ({ text, document }: Side): string => `${document.updated ?? ''}\n${text}`;
  const [later, earlier] = recency(ours) > recency(theirs) ? [ours, theirs] : [theirs, ours];
  if (supersedes(later, earlier)) return { text: later.text };
  if (supersedes(earlier, later)) return { text: earlier.text };
  const content = pick(mapThree(sides, contentOf), () => '');
  if (!content) return { text: later.text, rival: earlier.text };

  const { text, document } = contentOf(later) === content ? later : earlier;
  const status = pick(
    mapThree(sides, (side) => side.document.status),
    (one, other) => PROGRESS[greater(PROGRESS.indexOf(one), PROGRESS.indexOf(other))] as Document['status'],
  );
  const commit = pick(mapThree(sides, (side) => side.document.commit));
  if (!status || (status === document.status && commit === document.commit)) return { text };
  return { text: formatDocument({ ...withStatus(document, status), commit }) };
}
