import type { HookReply } from '../hosts/host.ts';
import { Folder } from '../store/folder.ts';
import { PROGRAM_FOLDER } from '../store/layout.ts';
import type { Project } from '../store/project.ts';
import { personalFolder } from '../store/system.ts';
import { shortHash } from '../text/hash.ts';

/** A teammate who pulled the hooks is not recorded, and is told once how to join. */
export function inviteOnce(project: Project, _event: unknown, isPlugin: boolean): HookReply | undefined {
  const folder = project.gitFolder ?? new Folder(personalFolder('data'));
  const name = `invited/${shortHash(project.root, 12)}`;
  if (isPlugin || folder.stat(name)) return undefined;
  folder.write(name, '');
  return {
    notice: `This project uses Carryover for session memory. You are not being recorded; to join, run \`node ${PROGRAM_FOLDER}/cli.cjs init\` at its root.`,
  };
}
