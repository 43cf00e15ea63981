// A project's folder can be renamed or copied. The marker still names the old place, which is how that shows.
import { join } from 'node:path';
import { activeCursors, writeCursor } from './cursors.ts';
import { findCheckout } from './git.ts';
import { MEMORY_FOLDER } from './layout.ts';
import { type Project, writeMarker } from './project.ts';
import { DEFINITIONS, isSettingKey, loadSettings, saveSetting } from './settings.ts';
import { statOf } from './system.ts';

export function followMove(project: Project): void {
  const { marker, base, memory, checkout } = project;
  if (!marker || marker.root === base) return;
  const isStillThere = statOf(join(marker.root, MEMORY_FOLDER)) !== undefined;
  // Another worktree with a memory of its own, which git tracks or `init` has yet to join.
  if (isStillThere && checkout && findCheckout(marker.root)?.commonDir === checkout.commonDir) return;
  // The person's settings for a project are filed under its place.
  const [before, now] = [loadSettings({ ...project, base: marker.root }).settings, loadSettings(project).settings];
  for (const key of Object.keys(DEFINITIONS).filter(isSettingKey)) {
    if (before[key] !== now[key]) saveSetting(project, key, before[key]);
  }
  // This is a copy, and the sessions that are running belong to the original.
  if (isStillThere) for (const cursor of activeCursors(memory)) writeCursor(memory, cursor, { ended: true });
  writeMarker(project, { ...marker, root: base });
}
