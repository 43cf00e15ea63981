// Changing a handoff: saving a text, and moving it from one status to the next.

import { withoutForgotten } from '../../core/format/passages.ts';
import type { Redacted, Redactor } from '../../core/redact/redact.ts';
import type { TextFile } from '../../core/store/folder.ts';
import type { Project } from '../../core/store/project.ts';
import { cut, oneLine } from '../../core/text/cut.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { textHash } from '../../old/memory/item.ts';
import { outline } from '../../old/outline.ts';
import { type Transaction, transact } from '../../old/store/transaction.ts';
import { describe, pathsIn, remarksOn } from './describe.ts';
import { type Document, formatDocument, parseDocument, withStatus } from './document.ts';
import { type HandoffFile, handoffFiles, ownFile, rivalFinder } from './files.ts';
import { type HandoffStatus, handoffFile, hashOfRival, hashOfText, revisionFile, topicOf } from './handoff.ts';
import { mergedRivals, readableText } from './load.ts';
import { withoutHints } from './sections.ts';
import { isInProject } from './stale.ts';
import { keepWrongTurns } from './wrong-turns.ts';

const MOST_FILES = 12;
const MOST_QUOTED = 10;
const MOST_PATHS_TRIED = 200;

export interface Saved {
  path: string;
  status: HandoffStatus;
  /** How many revisions it has now. */
  revision: number;
  /** What the writer should know. */
  remarks: string[];
}

export function saveHandoff(project: Project, topic: string, input: string, why = ''): Saved {
  return transact(project.memory, (store) => {
    const offered = withoutHints(store.redact(input));
    const kept = withoutForgotten(offered, store.ledger);
    const given = parseDocument(kept);
    if (outline(given.body).every(({ kind }) => kind === 'heading')) {
      const fix = `Pipe its text in: \`carryover handoff save ${topic} < file.md\`. \`handoff new\` prints a draft.`;
      throw new UsageProblem('The handoff is empty; nothing was saved.', fix);
    }
    const existing = fileOn(project, topic);
    const file = existing?.isReadOnly === false ? existing : ownFile(project, handoffFile(topic));
    const found = store.folder.read(file.name);
    const oldText = existing ? readableText(existing, store) : store.redact('');
    const old = parseDocument(oldText);
    const isRevision = oldText.trim() !== '' && file === existing;
    const reason = oneLine(store.redact(why));
    if (isRevision && !reason) {
      const cause = `There is a handoff on ${topic} already, and a revision needs a reason; nothing was saved.`;
      throw new UsageProblem(cause, 'Save it again with --reason "what changed, and why".');
    }
    const rivals = rivalFinder(project)(topic, mergedRivals(old));
    const rivalBodies = rivals.map((name) => parseDocument(readableText(ownFile(project, name), store)).body);
    const { body, restored, reworded } = keepWrongTurns(given.body, [old.body, ...rivalBodies]);
    const revisions = isRevision ? [...old.revisions] : [];
    if (isRevision) {
      const previous = hashOfText(oldText);
      // First, so that a crash between the two writes loses nothing.
      const revision = revisionFile(topic, previous);
      write(store, revision, oldText, store.folder.read(revision));
      revisions.push({ at: now(), reason, previous, merged: rivals.length > 0 ? rivals.map(hashOfRival) : undefined });
    }
    const status = (isRevision && old.status) || 'PLANNED';
    const revised = {
      description: descriptionOf(given, old, topic, store.redact),
      commit: status === 'RESOLVED' ? old.commit : undefined,
      cited: citedFiles(project, body),
      revisions,
      foreign: given.foreign.length > 0 || !isRevision ? given.foreign : old.foreign,
      body,
    };
    // Once more as a whole: joining the parts can bring a name and its value together.
    write(store, file.name, store.redact(stamped(store, withStatus(revised, status))), found);
    const remarks = [
      ...quoting('A wrong turn was missing from the new text, and was kept', restored),
      ...quoting('A wrong turn was reworded; it read', reworded),
      ...(kept === offered ? [] : ['Passages that were forgotten earlier were left out. To keep them, reword them.']),
      ...remarksOn(body),
      ...(status === 'RESOLVED' ? [`It is still RESOLVED; \`carryover handoff start ${topic}\` reopens it.`] : []),
    ];
    return { path: file.path, status, revision: revisions.length, remarks };
  });
}

/** Changes the front matter and leaves the person's text as it is. */
export function setStatus(project: Project, topic: string, status: HandoffStatus, commit?: string): void {
  transact(project.memory, (store) => {
    const file = fileOn(project, topic);
    const found = file?.folder.read(file.name);
    if (!file || !found) throw noSuchHandoff(topic);
    if (file.isReadOnly) {
      const fix = `Take it over first: \`carryover handoff show ${topic} | carryover handoff save ${topic}\`.`;
      throw new Problem(`${file.path} is in the host's own folder, where Carryover is read-only.`, fix);
    }
    const text = stamped(store, withStatus({ ...parseDocument(found.text), commit }, status));
    store.folder.rewrite(file.name, text, found, store.lock.assertHeld);
  });
}

export const noSuchHandoff = (topic: string): Problem =>
  new Problem(`There is no handoff on ${topic}.`, '`carryover handoff list` names those that there are.');

const fileOn = (project: Project, topic: string): HandoffFile | undefined =>
  handoffFiles(project, {}).find(({ name }) => topicOf(name) === topic);

const quoting = (lead: string, texts: readonly string[]): string[] => [
  ...texts.slice(0, MOST_QUOTED).map((text) => `${lead}: ${cut(text, 120)}`),
  ...(texts.length > MOST_QUOTED ? [`The same goes for ${texts.length - MOST_QUOTED} more.`] : []),
];

const now = (): string => new Date().toISOString().replace(/\.\d+/, '');

const citedFiles = (project: Project, body: string): string[] =>
  pathsIn(body)
    .slice(0, MOST_PATHS_TRIED)
    .filter((path) => isInProject(project, path))
    .slice(0, MOST_FILES);

/** A description that was only taken from the old text must not outlive the diagnosis that it repeats. */
function descriptionOf(given: Document, old: Document, topic: string, redact: Redactor): string {
  const isTakenOver = !given.description || given.description === old.description;
  const chosen =
    isTakenOver && old.description === describe(old.body, topic) ? undefined : (given.description ?? old.description);
  return redact(chosen ?? describe(given.body, topic));
}

const stamped = ({ redact }: Transaction, document: Document): string =>
  formatDocument({ ...document, updated: now(), checksum: textHash(redact(document.body)) });

/** All new text goes in through here. */
function write(store: Transaction, name: string, text: Redacted, found: TextFile | undefined): void {
  store.folder.rewrite(name, text, found, store.lock.assertHeld);
}
