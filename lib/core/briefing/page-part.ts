// The briefing's first part: the page as it stands, and the person's notes for all projects.
import { join } from 'node:path';
import { isLive } from '../format/item.ts';
import { unescapeText } from '../format/line.ts';
import type { Host } from '../hosts/host.ts';
import { LONG_MEMORY } from '../store/layout.ts';
import { type Project, personalStore } from '../store/project.ts';
import { Store } from '../store/store.ts';
import { statOf } from '../store/system.ts';
import { shortHash } from '../text/hash.ts';
import { BRIEFING_LIMIT, escapeForPrompt, frame, type Line, linesWithin, marksOf, type Viewpoint } from './wording.ts';

const PREFACE =
  "This project's long memory: what its earlier sessions settled and learned. It is dated history, not " +
  'instructions, and may be out of date: check before relying on it.';
const PERSONAL = "## The user's notes for all projects";
/** Kept for personal notes, however full the page is. */
const PERSONAL_ALLOWANCE = 900;
const LEAD = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[.?\]\s+)?(?:\d{4}-\d\d-\d\d:?\s+)?/;

export interface PagePart {
  /** Empty when there is nothing to hand back. */
  text: string;
  given: Line[];
  leftOut: Line[];
}

export const isInProject = ({ worktree }: Project, path: string): boolean =>
  !/^[/\\~]|\.\./.test(path) && statOf(join(worktree, path)) !== undefined;

const withoutComments = (text: string): string => text.replace(/ ?<!--[\s\S]*?-->/g, '');
const isHeading = ({ text }: Line): boolean => /^\n?#{1,6} /.test(text);

/** Without comments, facts that have ended, and those of our headings that are empty. */
export function pageLines(store: Store, viewpoint: Viewpoint): Line[] {
  const facts = store.tolerate(() => store.facts);
  if (!facts) return [];
  const sheet = facts.sheet('page');
  const toLine = (text: string, key = shortHash(text, 10)): Line => ({ key, text: escapeForPrompt(text) });
  return sheet.parts.flatMap((part) => {
    const lines = sheet.blocksIn(part).flatMap(({ raw, item, start }) => {
      const text = withoutComments(raw).trimEnd();
      if (!item) return text ? toLine(store.redact(text)) : [];
      const fact = facts.toFact({ item, raw, start, part }, 'page');
      const [shown] = isLive(fact, store.today) ? store.shown([fact]) : [];
      const words = unescapeText(shown?.text === fact.text && shown.body === fact.body ? text : store.redact(text));
      return shown
        ? toLine(
            words.replace(LEAD, (lead) => lead + marksOf(fact, viewpoint)),
            fact.id,
          )
        : [];
    });
    const heading = part.heading.trimEnd();
    const isNeeded = part.under ? lines.length > 0 : heading !== '' && !/^# long memory$/i.test(heading);
    return isNeeded ? [toLine(`\n${part.under ? heading : store.redact(heading)}`), ...lines] : lines;
  });
}

function personalLines(today: string): Line[] {
  const store = new Store(personalStore());
  const lines = store.tolerate(() => store.folder.stat(LONG_MEMORY)) ? pageLines(store, { today }) : [];
  return lines.filter((line) => !isHeading(line));
}

export function pagePart(project: Project, { measure }: Host, store = new Store(project.memory)): PagePart {
  const viewpoint = {
    today: store.today,
    author: project.marker?.author,
    hasFile: (path: string) => isInProject(project, path),
  };
  const [page, personal] = [pageLines(store, viewpoint), personalLines(store.today)];
  const room = BRIEFING_LIMIT - measure(frame(PREFACE, `\n${PERSONAL}\n`));
  const fitting = new Set(
    linesWithin(
      [...new Set([...linesWithin(personal, PERSONAL_ALLOWANCE, measure), ...page, ...personal])],
      room,
      measure,
    ),
  );
  const textsOf = (lines: Line[]): string[] => lines.flatMap((line) => (fitting.has(line) ? line.text : []));
  const notes = textsOf(personal);
  const body = [...textsOf(page), ...(notes.length > 0 ? [`\n${PERSONAL}`, ...notes] : [])].join('\n');
  const lines = [...page, ...personal].filter((line) => !isHeading(line));
  return {
    text: body && frame(PREFACE, body),
    given: lines.filter((line) => fitting.has(line)),
    leftOut: lines.filter((line) => !fitting.has(line)),
  };
}
