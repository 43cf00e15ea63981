// What `init` found in the project, so that `uninstall` can leave it as it was.
import * as shape from '../text/shape.ts';
import { LOCAL } from './layout.ts';
import type { Project } from './project.ts';

const installedShape = shape.object({
  isLocal: shape.flag,
  /** Folders, settings files and keys in them (`file#hooks.Stop`) that were there before us. */
  found: shape.list(shape.text),
  /** Commands of the project's own that have the name of one of ours. */
  foreignCommands: shape.list(shape.text),
});

export type Installed = shape.Of<typeof installedShape>;

export const readInstalled = ({ memory }: Project): Installed =>
  memory.readState(LOCAL.installed, installedShape) ?? { isLocal: false, found: [], foreignCommands: [] };

export const writeInstalled = ({ memory }: Project, installed: Installed): void =>
  memory.writeState(LOCAL.installed, installed);
