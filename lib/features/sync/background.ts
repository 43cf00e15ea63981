// `sync.auto`: nobody is there to ask, so it never prompts and never makes a first push.
import { reportProblem, resolveProblem } from '../../core/store/health.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { Problem } from '../../core/text/problem.ts';
import { sync } from './sync.ts';

export async function syncInBackground(project: Project, settings: Settings): Promise<void> {
  if (!settings['sync.auto']) return;
  const { status, remote, failure, warnings } = await sync(project, settings, {});
  const unasked = new Problem(
    `The memory has not been pushed to ${remote?.name}: the first push needs your yes.`,
    'Run `carryover sync` to see what would be shared.',
  );
  const problem = failure ?? (status === 'needs-yes' ? unasked : warnings[0]);
  if (problem) reportProblem(project, 'sync', problem);
  else resolveProblem(project, 'sync');
}
