// Finding and listing handoffs: the store's own, and those in the host's folder of notes on the project.
import * as v from 'valibot';
import { type Audience, type Briefing, gatherBriefing } from '#briefing';
import { DEFAULT_HOST } from '#hosts';
import type { Project, Store } from '#store';
import { Folder, HANDOFFS, LOCAL, programOf, REVISIONS, realPath, VERSION, versionOf } from '#system';
import { count, cut, daysBetween, ifPossible, listSome } from '#text';
import { loadHandoff } from './document.ts';
import { type Digest, type Handoff, type HandoffFile, isHandoffName, rivalsOf, STATUSES, topicOf } from './handoff.ts';

const CACHE = `${LOCAL.cache}/handoffs.json`;
const STALE_DAYS = 30;

/** A `transcript` shows where the host keeps its notes. With `isCached`, a handoff whose file is unchanged has no body. */
type Lookup = Pick<Audience, 'host' | 'transcript'> & { isCached?: boolean };

/** One for each topic. The store's own takes the place of the host's. */
export function handoffFiles(project: Project, store: Store, lookup: Lookup = {}): HandoffFile[] {
  const filesIn = (folder: Folder, prefix: string, root: string): HandoffFile[] =>
    (store.tolerate(() => folder.list(prefix)) ?? []).filter(isHandoffName).map((base) => {
      const name = prefix + base;
      return { folder, name, topic: topicOf(base), path: `${root}/${name}`, isReadOnly: folder !== project.memory };
    });
  const notes = (lookup.host ?? DEFAULT_HOST).notesFolder?.(project.root, lookup.transcript);
  const files = filesIn(project.memory, `${HANDOFFS}/`, project.memoryPath);
  if (notes) files.push(...filesIn(new Folder(realPath(notes)), '', realPath(notes)));
  return files.filter((file) => files.find(({ topic }) => topic === file.topic) === file);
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
    const digest: Digest | undefined = cached[key] ?? store.tolerate(() => loadHandoff(file, store));
    if (!digest) continue;
    digests[key] = { ...digest, body: '' };
    const rivals = rivalsOf(file.topic, digest.revisions, earlierTexts).map((name) => `${project.memoryPath}/${name}`);
    handoffs.push({ ...file, ...digest, rivals, stale: whyStale(project, digest, store.today) });
  }
  // A store that cannot be written is only slower.
  const hasChanged = `${Object.keys(digests)}` !== `${Object.keys(cached)}`;
  if (lookup.isCached && hasChanged) ifPossible(() => memory.writeState(CACHE, digests));
  const rankOf = ({ status, stale }: Handoff): number => (stale ? 1.5 : STATUSES.indexOf(status));
  return handoffs.sort((a, b) => rankOf(a) - rankOf(b) || b.touchedAt - a.touchedAt);
}

function whyStale(project: Project, { status, date, cited }: Digest, today: string): string | undefined {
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
