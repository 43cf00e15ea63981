// Search also gives ids to what is not an item: a handoff, and a paragraph that a person typed around the lists.

import type { Ledger } from '../../core/format/ledger.ts';
import { passagesIn, tombstoneOf, withoutForgotten } from '../../core/format/passages.ts';
import type { Redactor } from '../../core/redact/redact.ts';
import { dayFile, LONG_MEMORY, REVISIONS } from '../../core/store/layout.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { splitFrontMatter } from '../../old/memory/page.ts';
import { proseItems } from '../../old/memory/prose.ts';
import { topicOf } from '../handoff/handoff.ts';
import type { Contents } from './pages.ts';
import { proseOn } from './pages.ts';

/** A tombstone holds in every file and for good, so "None." or a branch's name must not get one. */
const TELLING_LENGTH = 20;

export interface Document {
  passages: { file: string; text: string }[];
  /** Removed whole. */
  files: string[];
}

/** Of its body, since a change of status must not save it. */
export const handoffTombstone = (text: string): string =>
  tombstoneOf(`handoff ${splitFrontMatter(text).body.trim() || text}`);

/** Undefined if the whole file was forgotten. It may have lost passages before that, here and not elsewhere. */
export function leftOfHandoff(text: string, ledger: Ledger): string | undefined {
  const kept = withoutForgotten(text, ledger);
  return [text, kept].some((whole) => ledger.has('forgotten', handoffTombstone(whole))) ? undefined : kept;
}

export const documentWithId = (id: string, contents: Contents, redact: Redactor): Document | undefined =>
  id.endsWith('.hand') ? paragraphWithId(id, contents, redact) : handoffWithId(id, contents);

function handoffWithId(id: string, { handoffs }: Contents): Document | undefined {
  const topicIn = (name: string): string =>
    name.startsWith(`${REVISIONS}/`) ? name.slice(REVISIONS.length + 1).replace(/\..*/, '') : topicOf(name);
  const own = handoffs.filter(({ name }) => `handoff-${topicIn(name)}` === id);
  const others = handoffs.filter((handoff) => !own.includes(handoff));
  const shared = new Set(others.flatMap(({ file }) => passagesIn(file.text).map(({ text }) => normalizeWords(text))));
  const passages = own.flatMap(({ name, file }) => {
    const bodyStart = splitFrontMatter(file.text).frontMatter.length;
    return passagesIn(file.text)
      .filter(({ text, start }) => text.length >= TELLING_LENGTH && (start >= bodyStart || text.includes(' ')))
      .flatMap(({ text }) => (shared.has(normalizeWords(text)) ? [] : { file: name, text }));
  });
  return own.length > 0 ? { passages, files: own.map(({ name }) => name) } : undefined;
}

function paragraphWithId(id: string, { days, longMemory }: Contents, redact: Redactor): Document | undefined {
  const passages = [...days, ...(longMemory ? [{ date: '', page: longMemory }] : [])].flatMap(({ date, page }) => {
    const paragraph = proseItems(page, date, redact).find((item) => item.id === id);
    if (!paragraph) return [];
    const said = ` ${normalizeWords(paragraph.text)} `;
    return proseOn(page)
      .slice(1)
      .flatMap(passagesIn)
      .filter(({ text, filler }) => !filler && said.includes(` ${normalizeWords(redact(text))} `))
      .map(({ text }) => ({ file: date ? dayFile(date) : LONG_MEMORY, text }));
  });
  return passages.length > 0 ? { passages, files: [] } : undefined;
}
