// SEAM
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
export async function importNotes(
  _project: Project,
  _settings: Settings,
  _path: string,
): Promise<{ items: number; skipped: string[] }> {
  throw new Error('Importing notes is not built yet');
}
