// Changing a handoff: saving a text, and moving it from one status to the next.
import { withoutForgotten } from '#format';
import type { Project, Store } from '#store';
import { HANDOFFS, REVISIONS } from '#system';
import { cut, oneLine, Problem, UsageProblem, unique } from '#text';
import type { Document, HandoffStatus } from './document.ts';
import { checksumOf, describe, formatDocument, keepWrongTurns, parseDocument, remarksOn } from './document.ts';
import type { Handoff } from './handoff.ts';
import { handoffFiles, hashOfRival, hashOfText, readableText, revisionFile, rivalsOf } from './handoff.ts';
import { withoutHints } from './instructions.ts';

const MOST_CITED = 12;
const PATH = /(?<![\w/.-])(?!node_modules\/|\.memory\/)[\w/.-]{1,200}\.[a-z]\w*/gi;

const now = (): string => new Date().toISOString().replace(/\.\d+/, '');

const stamped = ({ redact }: Store, document: Document): string =>
  formatDocument({ ...document, updated: now(), checksum: checksumOf(redact(document.body)) });

/** Returns what the writer should know. */
export function saveHandoff(project: Project, topic: string, input: string, why = ''): string[] {
  return project.memory.transact((store) => {
    const { folder, redact, assertHeld } = store;
    const offered = withoutHints(redact(input));
    const kept = withoutForgotten(offered, store.ledger);
    const given = parseDocument(kept);
    if (!/^[^#\n]/m.test(given.body))
      throw new UsageProblem('The handoff is empty; nothing was saved.', 'Pipe its text in, from a file or a draft.');
    const existing = handoffFiles(project, store).find((file) => file.topic === topic);
    const name = existing && !existing.isReadOnly ? existing.name : `${HANDOFFS}/handoff-${topic}.md`;
    const [found, oldText] = [folder.read(name), existing ? readableText(existing, store) : ''];
    const [old, reason, isRevision] = [parseDocument(oldText), oneLine(redact(why)), !!found?.text.trim()];
    if (isRevision && !reason)
      throw new UsageProblem(`${topic} exists, and a revision needs a reason; nothing was saved.`, 'Add --reason.');
    const rivals = rivalsOf(topic, old.revisions, folder.list(REVISIONS));
    const rivalBodies = rivals.map((rival) => parseDocument(redact(folder.read(rival)?.text ?? '')).body);
    const { body, restored } = keepWrongTurns(given.body, [old.body, ...rivalBodies]);
    const merged = rivals.length > 0 ? rivals.map(hashOfRival) : undefined;
    const revision = { at: now(), reason, previous: hashOfText(oldText), merged };
    // First, so that a crash between the two writes loses nothing.
    if (isRevision) folder.write(revisionFile(topic, revision.previous), oldText, assertHeld);
    const status = (isRevision && old.status) || 'PLANNED';
    // A description that was only taken from the old text must not outlive the diagnosis that it repeats.
    const chosen = [given.description, old.description].find((text) => text && text !== describe(old.body, topic));
    const revised = {
      description: chosen ?? describe(body, topic),
      author: project.author,
      commit: status === 'RESOLVED' ? old.commit : undefined,
      cited: unique(body.match(PATH))
        .filter((path) => project.hasFile(path))
        .slice(0, MOST_CITED),
      revisions: isRevision ? [...old.revisions, revision] : [],
      foreign: given.foreign.length > 0 || !isRevision ? given.foreign : old.foreign,
    };
    // Once more as a whole: joining the parts can bring a name and its value together.
    folder.rewrite(name, redact(stamped(store, { ...revised, status, body })), found, assertHeld);
    return [
      ...restored.map((text) => `The new text lacked a wrong turn, which was kept: ${cut(text, 120)}`),
      ...(kept === offered ? [] : ['Passages that were forgotten earlier were left out. To keep them, reword them.']),
      ...remarksOn(body),
      ...(status === 'RESOLVED' ? [`It is still RESOLVED; \`carryover handoff start ${topic}\` reopens it.`] : []),
    ];
  });
}

export function setStatus(project: Project, file: Handoff, status: HandoffStatus, commit?: string): void {
  if (file.isReadOnly) throw new Problem(`${file.path} is the host's, and read-only.`, 'Pipe it into `handoff save`.');
  project.memory.transact((store) => {
    const found = store.folder.read(file.name);
    const text = stamped(store, { ...parseDocument(found?.text ?? ''), status, commit });
    if (found) store.folder.rewrite(file.name, text, found, store.assertHeld);
  });
}
