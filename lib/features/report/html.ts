// Gathers what the page shows into its frame. Only our own script and styles can run there, and it can fetch nothing.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { Marked } from 'marked';
import { openWork, type Present } from '#briefing';
import { FACT_FILES, type Fact } from '#facts';
import { type Item, proseItems, type Sheet, titleOf } from '#format';
import type { Store } from '#store';
import { LONG_MEMORY, programOf } from '#system';
import { oneLine } from '#text';
import { briefingWithHandoffs, readHandoffs, standingOf } from '../handoff/handoff.ts';
import { frame, script, style } from './assets.mjs';
import { decisionsAmong } from './views.ts';

/** An item, a paragraph of a person's own, or a handoff. A line of the diary has no `file`. */
export type Row = Item & Pick<Fact, 'quote' | 'when' | 'doubtedBy'> & Placing;
type Placing = { file?: string; heading?: string; isProse?: boolean; revised?: string; passage?: string };

const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const digest = (source: string): string => `sha256-${createHash('sha256').update(source).digest('base64')}`;

/** For handoffs. HTML and images stay text, and only a web address becomes a link. */
const markdown = new Marked({
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image: ({ raw }) => escapeHtml(raw),
    link: ({ href, raw }) => !/^https?:\/\//i.test(href) && escapeHtml(raw),
  },
});

/** A file's items and a person's prose, in the order of the headings that they stand under. */
function rowsIn(store: Store, sheet: Sheet | undefined, date: string, items: readonly Row[]): Row[] {
  if (!sheet) return [...items];
  const parts = new Map(sheet.entries().map(({ item, part }) => [item.id, part]));
  const prose = store.shown(proseItems(sheet, date, store.redact)).map((item) => ({ ...item, isProse: true }));
  const texts = prose.length > 0 ? sheet.parts.map(({ text }) => oneLine(store.redact(text))) : [];
  const partOf = (row: Row): unknown =>
    parts.get(row.id) ?? sheet.parts[texts.findIndex((text) => text.includes(row.text.slice(0, 30)))];
  return sheet.parts.flatMap((part) => {
    // The file's title is no heading, and one that holds a secret or stands in a private passage is not shown.
    const own = part.under ? '' : part.heading.replace(/^# .*|^[#* ]+|[#*:\s=-]+$/g, '').trim();
    const heading = titleOf(part.under) || (own && store.redact(sheet.toString()).includes(own) ? own : 'Notes');
    return [...items, ...prose].flatMap((row) => ((partOf(row) ?? sheet.parts[0]) === part ? { ...row, heading } : []));
  });
}

const factRows = (store: Store, facts = store.liveFacts()): Row[] =>
  FACT_FILES.flatMap((file) => {
    const [sheet, own] = [store.tolerate(() => store.facts.sheet(file)), facts.filter((fact) => fact.file === file)];
    return rowsIn(store, sheet, '', own).map((row) => ({ ...row, file }));
  });

export function pageHtml(present: Present): string {
  const { project, store } = present;
  const [open, items] = [openWork(present).map(({ id }) => id), store.allItems()];
  const decisions = decisionsAmong(items).map(({ item }) => item.id);
  const [handoffs, personal] = [readHandoffs(project), factRows(project.personal.open())];
  const days = new Map<string, Row[]>(store.dates().map((date) => [date, []]));
  for (const item of items) days.get(item.date)?.push({ ...item, file: undefined });
  const rows = [
    ...handoffs.map((handoff) => {
      const { topic, description: text, body, date, revisions } = handoff;
      const revised = revisions.map(({ at, reason }) => `${at.slice(0, 10)} ${reason}`).join('\n');
      const heading = standingOf(project, handoff);
      return { id: `handoff-${topic}`, file: 'handoff', date, text, body, revised, heading };
    }),
    ...factRows(store),
    ...personal.map((row) => ({ ...row, file: 'personal', heading: 'For all your projects' })),
    ...[...days].flatMap(([date, items]) => rowsIn(store, store.dayIfReadable(date)?.sheet, date, items)),
  ];
  const data = { today: store.today, program: programOf(project), author: project.author, open, decisions, rows };
  // A raw line is not redacted, and the rest is of no use to the page.
  const unwanted = ['raw', 'unknownKeys', 'hash', 'session', 'steps'];
  const json = JSON.stringify(data, (key, value) => (unwanted.includes(key) ? undefined : value));
  const slots: Record<string, string> = {
    ...{ script, style, scriptHash: digest(script), styleHash: digest(style), today: store.today },
    name: escapeHtml(basename(project.root)),
    bytes: `${store.tolerate(() => store.folder.stat(LONG_MEMORY))?.size ?? 0}`,
    cap: `${project.settings.longMemoryBytes}`,
    briefing: escapeHtml(briefingWithHandoffs(project).text || 'The next session is handed nothing so far.'),
    texts: handoffs.map(({ topic, body }) => `<template id="${topic}.md">${markdown.parse(body)}</template>`).join(''),
    data: `<script id="data" type="application/json">${json.replaceAll('<', '\\u003c')}</script>`,
  };
  return frame.replace(/(?:\/\* )?\$(\w+)(?: \*\/)?/g, (_slot, name: string) => slots[name] ?? '');
}
