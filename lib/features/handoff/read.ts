import { memoryPath, type Project } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { handoffFiles, type Lookup, onePerTopic, orWarn, rivalFinder } from './files.ts';
import { type Handoff, type HandoffStatus, STATUSES } from './handoff.ts';
import { whyStale } from './stale.ts';

interface Ranked {
  status: HandoffStatus;
  touchedAt: number;
  stale?: string;
}

const rankOf = ({ status, stale }: Ranked): number => (stale ? 1.5 : STATUSES.indexOf(status));

/** In progress, planned, stale, resolved; and among equals, the latest first. */
export const byRelevance = (a: Ranked, b: Ranked): number => rankOf(a) - rankOf(b) || b.touchedAt - a.touchedAt;

/** Every handoff, the most relevant first. */
export async function readHandoffs(project: Project, lookup: Lookup = {}): Promise<Handoff[]> {
  const files = handoffFiles(project, lookup);
  if (files.length === 0) return [];
  const { loadHandoff } = await import('./load.ts');
  const store = new Store(project.memory);
  const rivalsOf = rivalFinder(project, lookup.warnings);
  return onePerTopic(files.flatMap((file) => orWarn(lookup.warnings, () => loadHandoff(file, store)) ?? []))
    .map((loaded) => ({ ...loaded, stale: loaded.status === 'RESOLVED' ? undefined : whyStale(project, loaded) }))
    .sort(byRelevance)
    .map(({ touchedAt, cited, wereSeen, merged, ...handoff }) => ({
      ...handoff,
      rivals: rivalsOf(handoff.topic, merged).map((name) => `${memoryPath(project)}/${name}`),
    }));
}

export const listHandoffs = readHandoffs;
