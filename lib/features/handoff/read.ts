// Every handoff, the most relevant first: in progress, planned, stale, resolved; and among equals, the latest.
import * as v from 'valibot';
import { isInProject } from '../../core/briefing/page-part.ts';
import { versionOf } from '../../core/store/folder.ts';
import { LOCAL, REVISIONS } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { listSome } from '../../core/text/cut.ts';
import { daysBetween, localToday } from '../../core/text/time.ts';
import { handoffFiles, type Lookup, orWarn, rivalsAmong } from './files.ts';
import { type Digest, digestSchema, type Handoff, STATUSES, type Summary } from './handoff.ts';

const CACHE = `${LOCAL.cache}/handoffs.json`;
const STALE_DAYS = 30;

/** With their texts, so it parses every file. */
export const readHandoffs = (project: Project, lookup: Lookup = {}): Promise<Handoff[]> => gather(project, lookup);

/** For every start and every changing command: it parses only a file that has changed. */
export const listHandoffs = (project: Project, lookup: Lookup = {}): Promise<Summary[]> =>
  gather(project, lookup, true);

async function gather(project: Project, lookup: Lookup, isCached = false): Promise<Handoff[]> {
  const [{ memory }, { warnings }, files] = [project, lookup, handoffFiles(project, lookup)];
  if (files.length === 0) return [];
  const cached = (isCached && memory.readState(CACHE, v.record(v.string(), digestSchema))) || {};
  const earlierTexts = orWarn(warnings, () => memory.list(REVISIONS)) ?? [];
  const store = new Store(memory);
  const digests: Record<string, Digest> = {};
  const handoffs: Handoff[] = [];
  for (const file of files) {
    const { topic, path, isReadOnly } = file;
    const key = `${topic} ${versionOf(orWarn(warnings, () => file.folder.stat(file.name)))}`;
    const load = cached[key] ? undefined : (await import('./document.ts')).loadHandoff;
    const loaded = orWarn(warnings, () => load?.(file, store));
    const digest = cached[key] ?? (loaded && v.parse(digestSchema, loaded));
    if (!digest) continue;
    digests[key] = digest;
    const rivals = rivalsAmong(project, earlierTexts, topic, digest.revisions).map((rival) => rival.path);
    const stale = digest.status === 'RESOLVED' ? undefined : whyStale(project, digest);
    handoffs.push({ topic, path, isReadOnly, ...digest, body: loaded?.body ?? '', stale, rivals });
  }
  // A store that cannot be written is only slower.
  if (isCached && `${Object.keys(digests)}` !== `${Object.keys(cached)}`)
    orWarn(undefined, () => memory.writeState(CACHE, digests));
  const rankOf = ({ status, stale }: Handoff): number => (stale ? 1.5 : STATUSES.indexOf(status));
  return handoffs.sort((a, b) => rankOf(a) - rankOf(b) || b.touchedAt - a.touchedAt);
}

function whyStale(project: Project, { date, cited }: Digest): string | undefined {
  // A handoff may be about the work in either tree.
  const trees = [project, { ...project, worktree: project.root }];
  const gone = cited.filter((path) => !trees.some((tree) => isInProject(tree, path)));
  const age = daysBetween(date, localToday());
  if (gone.length > 0) return `${listSome(gone, 2)} ${gone.length === 1 ? 'is' : 'are'} gone`;
  return age >= STALE_DAYS ? `untouched for ${age} days` : undefined;
}
