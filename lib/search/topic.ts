// SEAM
import { gatherBriefing } from '../handback/gather.ts';
import type { Host } from '../hosts/host.ts';
import type { Project } from '../store/project.ts';
export const briefOnTopic = (project: Project, _topic: string, host?: Host): ReturnType<typeof gatherBriefing> =>
  gatherBriefing(project, { host });
