// Reads one handoff's file. It loads the YAML parser, so hooks reach it only through `import()`.

import { withoutForgotten } from '../../core/format/passages.ts';
import { alreadyRedacted, type Redacted } from '../../core/redact/redact.ts';
import type { Project } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { isDate, stampOf } from '../../core/text/time.ts';
import { textHash } from '../../old/memory/item.ts';
import { citationsIn, describe } from './describe.ts';
import { type Document, parseDocument } from './document.ts';
import { type HandoffFile, handoffFiles, ownFile } from './files.ts';
import { type Handoff, revisionFile, topicOf } from './handoff.ts';
import type { Freshness } from './stale.ts';

/** All that depends on the file alone. */
export type Loaded = Omit<Handoff, 'stale' | 'rivals'> & Freshness & { touchedAt: number; merged: string[] };

/** Ten times a long handoff. Only this much is looked into, so that a pasted log cannot hold a start up. */
export const openingOf = (body: string): string => body.slice(0, 200_000);

export const mergedRivals = ({ revisions }: Document): string[] => revisions.flatMap(({ merged = [] }) => merged);

/** Without secrets, and without what was forgotten: forgetting cannot edit the host's own files. */
export function readableText({ folder, name, path, isReadOnly }: HandoffFile, store: Store): Redacted {
  const text = folder.read(name)?.text ?? '';
  if (text.includes('\0'))
    throw new Problem(`${path} is not text, and was ignored.`, 'Save it as UTF-8, or move it away.');
  return isReadOnly ? alreadyRedacted(withoutForgotten(store.redact(text), store.ledger)) : store.redact(text);
}

export function loadHandoff(file: HandoffFile, store: Store): Loaded | undefined {
  const { folder, name, path, isReadOnly } = file;
  const text = readableText(file, store);
  if (text.trim() === '') return undefined;
  const document = parseDocument(text);
  const { body, status = 'PLANNED', commit, revisions, cited } = document;
  const topic = topicOf(name);
  const isEdited = document.checksum !== undefined && document.checksum !== textHash(body);
  const touchedAt = Math.min(folder.stat(name)?.mtimeMs ?? Date.now(), isEdited ? Infinity : statedTime(document));
  const seen = cited.filter((file) => body.includes(file));
  return {
    topic,
    path,
    isReadOnly,
    description: store.redact(document.description ?? describe(openingOf(body), topic)),
    status,
    commit,
    revisions,
    date: stampOf(touchedAt).date,
    body,
    touchedAt,
    cited: seen.length > 0 ? seen : citationsIn(openingOf(body)),
    wereSeen: seen.length > 0,
    merged: mergedRivals(document),
  };
}

/** A clone or a restore gives every file a new time, so what the file says of itself is believed first. */
function statedTime({ updated = '', revisions }: Document): number {
  const times = [updated, ...revisions.map(({ at }) => at)]
    .filter((time) => isDate(time.slice(0, 10)))
    .map((time) => Date.parse(isDate(time) ? `${time}T12:00` : time) || 0);
  return Math.max(0, ...times) || Infinity;
}

export function presentText(project: Project, { path }: Handoff): string {
  const file = handoffFiles(project, {}).find((each) => each.path === path);
  return file ? readableText(file, new Store(project.memory)).trimEnd() : '';
}

/** Revision 0 is the text that was first saved. */
export function earlierText(project: Project, handoff: Handoff, revision: string): string {
  const { topic, revisions } = handoff;
  if (!/^\d+$/.test(revision) || Number(revision) > revisions.length) {
    const fix = `Give a number from 0, the first text, to ${revisions.length}, the present one.`;
    throw new UsageProblem(`${topic} has no such revision.`, fix);
  }
  const replacing = revisions[Number(revision)];
  if (!replacing) return presentText(project, handoff);
  const file = ownFile(project, revisionFile(topic, replacing.previous ?? ''));
  const text = readableText(file, new Store(project.memory));
  if (text) return text.trimEnd();
  const cause = `The text of revision ${revision} is not there: it was revised by hand, or its file was removed.`;
  throw new Problem(cause, `\`carryover handoff show ${topic}\` prints the present text.`);
}
