// The active handoffs, worded for the briefing. This runs at every start, so it reads a cache and not the files.

import type { ActiveHandoff } from '../briefing/handoffs.ts';
import { versionOf } from '../store/folder.ts';
import { LOCAL } from '../store/layout.ts';
import { Memory } from '../store/memory.ts';
import { memoryPath, type Project } from '../store/project.ts';
import { count } from '../text/cut.ts';
import * as shape from '../text/shape.ts';
import { type HandoffFile, handoffFiles, type Lookup, onePerTopic, orWarn, rivalFinder } from './files.ts';
import { type HandoffStatus, STATUSES } from './handoff.ts';
import { byRelevance } from './read.ts';
import { whyStale } from './stale.ts';

const CACHE = `${LOCAL.cache}/handoffs.json`;

const cacheShape = shape.list(
  shape.object({
    path: shape.text,
    version: shape.text,
    topic: shape.text,
    description: shape.text,
    status: shape.where<HandoffStatus>((value) => STATUSES.includes(value as HandoffStatus)),
    revisions: shape.number,
    date: shape.text,
    touchedAt: shape.number,
    cited: shape.list(shape.text),
    wereSeen: shape.flag,
    merged: shape.list(shape.text),
    findings: shape.list(shape.text),
  }),
);

export type Digest = shape.Of<typeof cacheShape>[number];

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
  const cached = new Map(memory.readState(CACHE, cacheShape)?.map((digest) => [digest.path, digest]));
  const store = new Memory(memory);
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
