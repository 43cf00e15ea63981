// Finding and naming handoffs: the store's own, and those in the host's folder of notes on the project. Earlier texts
// and rivals are named by their content, so clones never disagree about one.
import * as v from 'valibot';
import { type Audience, type Briefing, gatherBriefing } from '#briefing';
import { withoutForgotten } from '#format';
import { DEFAULT_HOST } from '#hosts';
import type { Project, Store } from '#store';
import { Folder, HANDOFFS, LOCAL, programOf, REVISIONS, realPath, VERSION, versionOf } from '#system';
import { count, cut, daysBetween, ifPossible, listSome, Problem, shortHash, stampOf, UsageProblem } from '#text';
import type { Document, HandoffStatus, Revision } from './document.ts';
import { checksumOf, describe, findingsIn, parseDocument, STATUSES, textsOf } from './document.ts';

const CACHE = `${LOCAL.cache}/handoffs.json`;
const STALE_DAYS = 30;

/** `path` is from the project's root, or absolute for one in the host's own folder. */
type HandoffFile = { folder: Folder; name: string; topic: string; path: string; isReadOnly: boolean };
/** What depends on a handoff's file alone, and so can be cached. It is redacted. */
type Digest = Document & { description: string; status: HandoffStatus; touchedAt: number; findings: string[] };
/** `stale` says why it is. `rivals` are the paths of texts that another clone saved at the same time. */
export type Handoff = HandoffFile & Digest & { date: string; stale?: string; rivals: string[] };

export const isHandoffName = (name: string): boolean => /^handoff[-_ ].+\.md$/i.test(name);

/** The topic that some words, or a handoff's path, stand for. It is safe in a file name and in a shell. */
export function topicOf(words: string): string {
  const name = words.replace(/^(?:.*[\\/])?handoff[-_ ](.+)\.md$/i, '$1').normalize('NFC');
  return (name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-');
}

export const hashOfText = (text: string): string => shortHash(text, 12);
export const revisionFile = (topic: string, hash: string): string => `${REVISIONS}/${topic}.${hash}.md`;
export const rivalFile = (topic: string, text: string): string => revisionFile(topic, `${hashOfText(text)}.rival`);
export const hashOfRival = (path: string): string => path.split('.').at(-3) ?? '';

/** Of the `names` under revisions/, the rivals on this topic that no revision has settled. */
export function rivalsOf(topic: string, revisions: readonly Revision[], names: readonly string[]): string[] {
  const settled = revisions.flatMap(({ merged }) => merged ?? []);
  const rivals = names.filter((name) => name.startsWith(`${topic}.`) && name.endsWith('.rival.md'));
  return rivals.filter((name) => !settled.includes(hashOfRival(name))).map((name) => `${REVISIONS}/${name}`);
}

/** The topic that a person means. It becomes a file's name, so it must be short, and no path or secret. */
export function topicFrom(words: string, redact: (text: string) => string): string {
  const topic = topicOf(words);
  if (topic && Buffer.byteLength(topic) <= 150 && redact(words) === words && !/\.\.[\\/](?!.*\.md$)/.test(words))
    return topic;
  throw new UsageProblem('The topic is empty, too long, a path or a secret.', 'Name it in a few words: cart-total.');
}

/** With `isCached`, a handoff whose file is unchanged has no body. */
type Lookup = Pick<Audience, 'host'> & { isCached?: boolean };

/** One for each topic. The store's own takes the place of the host's. */
export function handoffFiles(project: Project, store: Store, lookup: Lookup = {}): HandoffFile[] {
  const filesIn = (folder: Folder, prefix: string, root: string): HandoffFile[] =>
    (store.tolerate(() => folder.list(prefix)) ?? []).filter(isHandoffName).map((base) => {
      const name = prefix + base;
      return { folder, name, topic: topicOf(base), path: `${root}/${name}`, isReadOnly: folder !== project.memory };
    });
  const notes = (lookup.host ?? DEFAULT_HOST).notesFolder?.(project.root);
  const files = filesIn(project.memory, `${HANDOFFS}/`, project.memoryPath);
  if (notes) files.push(...filesIn(new Folder(realPath(notes)), '', realPath(notes)));
  return files.filter((file) => files.find(({ topic }) => topic === file.topic) === file);
}

/** Without secrets, and without what was forgotten: forgetting cannot edit the host's own files. */
export function readableText({ folder, name, path, isReadOnly }: HandoffFile, store: Store): string {
  const text = folder.read(name)?.text ?? '';
  if (text.includes('\0')) throw new Problem(`${path} is not text, and was ignored.`, 'Save it as UTF-8, or move it.');
  return isReadOnly ? withoutForgotten(store.redact(text), store.ledger) : store.redact(text);
}

function digestOf(file: HandoffFile, store: Store): Digest | undefined {
  const document = parseDocument(readableText(file, store));
  const { body, status = 'PLANNED', checksum, updated = '' } = document;
  if (!body && !document.description) return undefined;
  // Ten times a long handoff, so that a pasted log cannot hold a start up.
  const opening = body.slice(0, 200_000);
  const description = store.redact(document.description ?? describe(opening, file.topic));
  // A clone or a restore gives every file a new time, so what the file says of itself is believed first.
  const statedTime = ((!checksum || checksum === checksumOf(body)) && Date.parse(updated)) || Infinity;
  const touchedAt = Math.min(file.folder.stat(file.name)?.mtimeMs ?? Date.now(), statedTime);
  const seen = document.cited.filter((path) => body.includes(path));
  const causes = textsOf(opening, 'Root causes').join(' ');
  const cited = seen.length > 0 ? seen : (causes.match(/(?<![\w/.~-])[\w-]+\/[\w/.-]+\.\w+(?=:\d)/g) ?? []);
  return { ...document, description, status, touchedAt, cited, findings: findingsIn(opening, description) };
}

/** The most relevant first: in progress, planned, stale, resolved; and among equals, the latest. */
export function readHandoffs(project: Project, lookup: Lookup = {}): Handoff[] {
  const [{ memory }, store] = [project, project.memory.open()];
  const cached = (lookup.isCached && memory.readState(CACHE, v.record(v.string(), v.any()))) || {};
  const earlierTexts = store.tolerate(() => memory.list(REVISIONS)) ?? [];
  const digests: Record<string, Digest> = {};
  const handoffs: Handoff[] = [];
  for (const file of handoffFiles(project, store, lookup)) {
    const key = `${VERSION} ${file.topic} ${versionOf(store.tolerate(() => file.folder.stat(file.name)))}`;
    const digest: Digest | undefined = cached[key] ?? store.tolerate(() => digestOf(file, store));
    if (!digest) continue;
    digests[key] = { ...digest, body: '', foreign: [] };
    const rivals = rivalsOf(file.topic, digest.revisions, earlierTexts).map((name) => `${project.memoryPath}/${name}`);
    const handoff = { ...file, ...digest, rivals, date: stampOf(digest.touchedAt).date };
    handoffs.push({ ...handoff, stale: whyStale(project, handoff, store.today) });
  }
  // A store that cannot be written is only slower.
  const hasChanged = `${Object.keys(digests)}` !== `${Object.keys(cached)}`;
  if (lookup.isCached && hasChanged) ifPossible(() => memory.writeState(CACHE, digests));
  const rankOf = ({ status, stale }: Handoff): number => (stale ? 1.5 : STATUSES.indexOf(status));
  return handoffs.sort((a, b) => rankOf(a) - rankOf(b) || b.touchedAt - a.touchedAt);
}

function whyStale(project: Project, { status, date, cited }: Handoff, today: string): string | undefined {
  if (status === 'RESOLVED') return undefined;
  // A handoff may be about the work in either tree.
  const gone = cited.filter((path) => !project.hasFile(path) && !project.hasFile(path, project.root));
  if (gone.length > 0) return `${listSome(gone, 2)} ${gone.length === 1 ? 'is' : 'are'} gone`;
  return daysBetween(date, today) >= STALE_DAYS ? `untouched for ${daysBetween(date, today)} days` : undefined;
}

/** Such as `IN PROGRESS, 2 revisions, 2026-03-20; from Ana; stale: …`. */
export function standingOf(project: Project, { status, revisions, date, author, stale, rivals }: Handoff): string {
  const marks = [author && author !== project.author && `from ${author}`, stale && `stale: ${stale}`];
  const rivalry = rivals.map((path) => `a rival revision is in ${path}`);
  const state = `${status}, ${count(revisions.length, 'revision')}, ${date}`;
  return [state, ...marks, ...rivalry].filter(Boolean).join('; ');
}

/** Nothing in memory shows that a bug was fixed, so the agent is told once how to say it. */
export function briefingWithHandoffs(project: Project, audience: Audience = {}): Briefing {
  const all = readHandoffs(project, { ...audience, isCached: true });
  const active = all.filter(({ status }) => status !== 'RESOLVED');
  const firstOwn = active.find(({ isReadOnly }) => !isReadOnly);
  const howToResolve = ({ topic }: Handoff): string =>
    `If its fix is in, run \`${programOf(project)} handoff resolve ${topic} --commit <sha>\`.`;
  const worded = active.map((each) => ({
    line: `${cut(each.description, 200)} (${standingOf(project, each)}): ${each.path}`,
    findings: [...(each === firstOwn ? [howToResolve(each)] : []), ...(each.stale ? [] : each.findings)],
  }));
  return gatherBriefing(project, worded, audience);
}
