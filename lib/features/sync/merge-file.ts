// The merge that suits a file, for sync and for git's merge driver alike.

import type { Ledger } from '../../core/format/ledger.ts';
import { pick, type Three } from '../../core/format/merge-parts.ts';
import { dateOfFile } from '../../core/store/layout.ts';
import { DAY_LAYOUT } from '../../old/memory/day.ts';
import { formatLongMemory, LONG_LAYOUT, parseLongMemory } from '../../old/memory/long-memory.ts';
import { mergeDay, mergeLongMemory, mergeProse } from '../../old/memory/merge.ts';
import { formatPage, type Layout, parsePage } from '../../old/memory/page.ts';
import { leftOfHandoff } from '../forget/documents.ts';
import { eraseFromPage } from '../forget/pages.ts';
import { rivalFile, topicOf } from '../handoff/handoff.ts';
import { type Files, kindOf } from './files.ts';
import { mergeHandoff } from './merge-handoff.ts';

/** For the files that hold items. */
export function layoutOf(name: string): Layout | undefined {
  const kind = kindOf(name);
  return kind === 'day' ? DAY_LAYOUT : kind === 'long' ? LONG_LAYOUT : undefined;
}

/** The merged file, preceded by the file of a rival revision if there is one. */
export function mergeMarkdown(name: string, texts: Three<string>): Files {
  const only = (text: string): Files => new Map([[name, text]]);
  switch (kindOf(name)) {
    case 'day':
      return only(mergeDay(dateOfFile(name) ?? '', texts));
    case 'long':
      return only(mergeLongMemory(texts));
    case 'revision':
      return only(pick(texts));
    case 'handoff': {
      const { text, rival } = mergeHandoff(texts);
      return rival ? new Map([[rivalFile(topicOf(name), rival), rival], ...only(text)]) : only(text);
    }
    default:
      return only(mergeProse(texts));
  }
}

/** Done to all three sides first, so that forgetting is taken for neither a revision nor a conflict. Empty if all of it was. */
export function withoutTombstoned(name: string, text: string, ledger: Ledger): string {
  if (ledger.entries('forgotten').length === 0) return text;
  const kind = kindOf(name);
  if (kind === 'long') {
    const page = parseLongMemory(text);
    return eraseFromPage(page, ledger) ? formatLongMemory(page, []) : text;
  }
  if (kind !== 'day') return kind === 'criteria' ? text : (leftOfHandoff(text, ledger) ?? '');
  const page = parsePage(text, DAY_LAYOUT, dateOfFile(name));
  return eraseFromPage(page, ledger, dateOfFile(name)) ? formatPage(page) : text;
}
