// What `init` noted of a project. Every start reads it.
import * as v from 'valibot';
import type { Project } from '#store';
import { LOCAL, VERSION } from '#system';
import { ifPossible } from '#text';

const installedSchema = v.object({
  isLocal: v.boolean(),
  /** Settings files, and keys in them (`file#hooks.Stop`), that were there empty before us, and that `uninstall` leaves. */
  found: v.array(v.string()),
  version: v.optional(v.string()),
});

const SINCE_FIRST_RELEASE =
  'the daily log now keeps each turn as it was said, long_memory.md and facts.md hold what lasts and are yours to edit, and the curator runs on your session’s own login.';

export const readInstalled = ({ memory }: Project): v.InferOutput<typeof installedSchema> =>
  memory.readState(LOCAL.installed, installedSchema) ?? { isLocal: false, found: [], version: VERSION };

/** One program serves all of a person's projects, so each finds out for itself. */
export function noteUpgrade(project: Project, advice = ' Run `carryover init` here to get all of it.'): void {
  const installed = readInstalled(project);
  if (installed.version === VERSION) return;
  const changes = installed.version ? 'commands are quicker on a long history.' : SINCE_FIRST_RELEASE + advice;
  ifPossible(() => project.health.addNews(`Upgraded to ${VERSION}: ${changes}`));
  ifPossible(() => project.memory.writeState(LOCAL.installed, { ...installed, version: VERSION }));
}
