// The active handoffs, worded for the briefing. This runs at every start, so it reads a cache and not the files.
import * as z from 'zod/mini';
import type { ActiveHandoff } from '../briefing/handoffs.ts';
import { versionOf } from '../store/folder.ts';
import { LOCAL, MEMORY_FOLDER } from '../store/layout.ts';
import { Memory } from '../store/memory.ts';
import type { Project } from '../store/project.ts';
import { count } from '../text/cut.ts';
import { type HandoffFile, handoffFiles, type Lookup, onePerTopic, orWarn, rivalFinder } from './files.ts';
import { STATUSES } from './handoff.ts';
import { byRelevance } from './read.ts';
import { whyStale } from './stale.ts';

const CACHE = `${LOCAL.cache}/handoffs.json`;

/** Built on first use: most projects have no handoff. */
const cacheSchema = () =>
  z.array(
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

export type Digest = z.infer<ReturnType<typeof cacheSchema>>[number];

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
        rival && `a rival revision is in ${MEMORY_FOLDER}/${rival}`,
      ];
      return { line: `${description} (${facts.filter(Boolean).join('; ')}): ${path}`, findings: stale ? [] : findings };
    });
}

async function digestsOf({ memory }: Project, files: HandoffFile[], { warnings }: Lookup): Promise<Digest[]> {
  const cached = new Map(memory.readState(CACHE, cacheSchema())?.map((digest) => [digest.path, digest]));
  const store = new Memory(memory);
  const digests: Digest[] = [];
  for (const file of files) {
    const stats = orWarn(warnings, () => file.folder.stat(file.name));
    if (!stats?.size) continue;
    const version = versionOf(stats);
    let digest = cached.get(file.path);
    if (digest?.version !== version) {
      const { digestOf } = await import('./digest.ts');
      digest = orWarn(warnings, () => digestOf(file, version, store));
    }
    if (digest) digests.push(digest);
  }
  const isCurrent = digests.length === cached.size && digests.every((digest) => digest === cached.get(digest.path));
  // A store that cannot be written is only slower.
  if (!isCurrent) orWarn(undefined, () => memory.writeState(CACHE, digests));
  return digests;
}
