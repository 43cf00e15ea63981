// The detached process that hooks leave slow work to. Nobody watches it, so failures go to the next start.
import { catchUp } from '../../core/capture/catch-up.ts';
import { type Area, reportProblem } from '../../core/store/health.ts';
import type { Job } from '../../core/store/program.ts';
import { type Opened, openProject } from './project.ts';

/** In the order in which they run: each feeds those after it. */
const JOBS: readonly (readonly [Job, Area, (opened: Opened) => Promise<unknown>])[] = [
  ['catch-up', 'capture', async ({ project, settings }) => catchUp(project, settings)],
  ['upkeep', 'upkeep', async ({ project, settings }) => (await import('./upkeep.ts')).upkeep(project, settings)],
  [
    'curate',
    'curator',
    async ({ project, settings }) => (await import('../../core/curator/ask.ts')).curate(project, settings),
  ],
  [
    'sync',
    'sync',
    async ({ project, settings }) => (await import('../../features/sync/sync.ts')).syncInBackground(project, settings),
  ],
  ['index', 'upkeep', async ({ project }) => (await import('../../features/search/refresh.ts')).refreshIndex(project)],
];

export async function run(wanted: string[]): Promise<void> {
  const opened = await openProject('write');
  const { project } = opened;
  const attempt = async (area: Area, work: () => Promise<unknown>): Promise<void> => {
    // The project may have been removed meanwhile, and must not be made again.
    if (project.memory.list('').length > 0) await work().catch((error) => reportProblem(project, area, error));
  };
  for (const [job, area, work] of JOBS) if (wanted.includes(job)) await attempt(area, () => work(opened));
  if (wanted.some((job) => ['catch-up', 'curate', 'sync'].includes(job))) {
    await attempt('upkeep', async () => (await import('./project.ts')).refreshDerived(project));
  }
}
