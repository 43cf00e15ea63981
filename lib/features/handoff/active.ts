// The active handoffs, worded for the briefing. This runs at every start, so it reads a cache and not the files.

import * as z from 'zod/mini';
import { type Audience, gatherBriefing } from '../../core/briefing/briefing.ts';
import type { ActiveHandoff } from '../../core/briefing/work-part.ts';
import { versionOf } from '../../core/store/folder.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { memoryPath, type Project } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { count } from '../../core/text/cut.ts';
import type { Digest } from './digest.ts';
import { type HandoffFile, handoffFiles, type Lookup, onePerTopic, orWarn, rivalFinder } from './files.ts';
import { STATUSES } from './handoff.ts';
import { byRelevance } from './read.ts';
import { whyStale } from './stale.ts';

const CACHE = `${LOCAL.cache}/handoffs.json`;

const cacheSchema = z.array(
  z.object({
    path: z.string(),
    version: z.string(),
    topic: z.string(),
    description: z.string(),
    status: z.enum(STATUSES),
    revisions: z.number(),
    date: z.string(),
    touchedAt: z.number(),
    cited: z.array(z.string()),
    wereSeen: z.boolean(),
    merged: z.array(z.string()),
    findings: z.array(z.string()),
  }),
);

/** The most relevant first. */
export async function activeHandoffs(project: Project, lookup: Lookup = {}): Promise<ActiveHandoff[]> {
  const files = handoffFiles(project, lookup);
  if (files.length === 0) return [];
  const rivalsOf = rivalFinder(project, lookup.warnings);
  return onePerTopic(await digestsOf(project, files, lookup))
    .filter(({ status }) => status !== 'RESOLVED')
    .map((digest) => ({ ...digest, stale: whyStale(project, digest) }))
    .sort(byRelevance)
    .map(({ topic, description, status, revisions, date, stale, merged, path, findings }) => {
      const [rival] = rivalsOf(topic, merged);
      const facts = [
        `${status}, ${count(revisions, 'revision')}, ${date}`,
        stale && `stale: ${stale}`,
        rival && `a rival revision is in ${memoryPath(project)}/${rival}`,
      ];
      return { line: `${description} (${facts.filter(Boolean).join('; ')}): ${path}`, findings: stale ? [] : findings };
    });
}

async function digestsOf({ memory }: Project, files: HandoffFile[], { warnings }: Lookup): Promise<Digest[]> {
  const cached = new Map(memory.readState(CACHE, cacheSchema)?.map((digest) => [digest.path, digest]));
  const store = new Store(memory);
  const digests: Digest[] = [];
  const shown: Digest[] = [];
  for (const file of files) {
    const stats = orWarn(warnings, () => file.folder.stat(file.name));
    if (!stats?.size) continue;
    // All worktrees share the cache, and each names the file in its own way.
    const [path, version] = [file.folder.path(file.name), versionOf(stats)];
    let digest = cached.get(path);
    if (digest?.version !== version) {
      const { digestOf } = await import('./digest.ts');
      const fresh = orWarn(warnings, () => digestOf(file, version, store));
      digest = fresh && { ...fresh, path };
    }
    if (!digest) continue;
    digests.push(digest);
    shown.push({ ...digest, path: file.path });
  }
  const isCurrent = digests.length === cached.size && digests.every((digest) => digest === cached.get(digest.path));
  // A store that cannot be written is only slower.
  if (!isCurrent) orWarn(undefined, () => memory.writeState(CACHE, digests));
  return shown;
}

/** The briefing, with the active handoffs in it. */
export const briefingWithHandoffs = (
  project: Project,
  audience: Audience & Lookup = {},
): ReturnType<typeof gatherBriefing> =>
  gatherBriefing(project, (warnings) => activeHandoffs(project, { ...audience, warnings }), audience);
