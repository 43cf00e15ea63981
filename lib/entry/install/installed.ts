// What `init` found in the project, so that `uninstall` can leave it as it was.
import * as z from 'zod/mini';
import { LOCAL } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';

const installedSchema = z.object({
  isLocal: z.boolean(),
  /** Folders, settings files and keys in them (`file#hooks.Stop`) that were there before us. */
  found: z.array(z.string()),
  /** Commands of the project's own that have the name of one of ours, for a worktree with the first release's hooks. */
  foreignCommands: z.array(z.string()),
});

export type Installed = z.infer<typeof installedSchema>;

export const readInstalled = ({ memory }: Project): Installed =>
  memory.readState(LOCAL.installed, installedSchema) ?? { isLocal: false, found: [], foreignCommands: [] };

export const writeInstalled = ({ memory }: Project, installed: Installed): void =>
  memory.writeState(LOCAL.installed, installed);
