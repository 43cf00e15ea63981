// Finding handoffs: the store's own, and those in the host's folder of notes on the project.
import type { Host } from '../../core/hosts/host.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { Folder } from '../../core/store/folder.ts';
import { HANDOFFS, REVISIONS } from '../../core/store/layout.ts';
import { memoryPath, type Project } from '../../core/store/project.ts';
import { realPath } from '../../core/store/system.ts';
import { asProblem, type Problem } from '../../core/text/problem.ts';
import { hashOfRival, isHandoffName, type Revision, topicOf } from './handoff.ts';

export interface Lookup {
  host?: Host;
  /** One of the project's transcripts, which shows where the host keeps its notes. */
  transcript?: string;
  /** Receives the files that could not be read. */
  warnings?: Problem[];
}

export interface HandoffFile {
  folder: Folder;
  name: string;
  topic: string;
  path: string;
  isReadOnly: boolean;
}

export function ownFile(project: Project, name: string): HandoffFile {
  const path = `${memoryPath(project)}/${name}`;
  return { folder: project.memory, name, topic: topicOf(name), path, isReadOnly: false };
}

/** One for each topic. The store's own takes the place of the host's. */
export function handoffFiles(project: Project, { host = DEFAULT_HOST, transcript, warnings }: Lookup): HandoffFile[] {
  const namesIn = (folder: Folder, name: string): string[] =>
    orWarn(warnings, () => folder.list(name).filter(isHandoffName)) ?? [];
  const files = namesIn(project.memory, HANDOFFS).map((name) => ownFile(project, `${HANDOFFS}/${name}`));
  const notes = host.notesFolder?.(project.root, transcript);
  const folder = notes && new Folder(realPath(notes));
  if (folder)
    for (const name of namesIn(folder, ''))
      files.push({ folder, name, topic: topicOf(name), path: folder.path(name), isReadOnly: true });
  return files.filter((file) => files.find(({ topic }) => topic === file.topic) === file);
}

/** Of the `names` under revisions/, the rivals on this topic that no revision has settled. */
export function rivalsAmong(project: Project, names: string[], topic: string, revisions: Revision[]): HandoffFile[] {
  return names
    .filter((name) => name.startsWith(`${topic}.`) && name.endsWith('.rival.md'))
    .filter((name) => !revisions.some(({ merged }) => merged?.includes(hashOfRival(name))))
    .map((name) => ownFile(project, `${REVISIONS}/${name}`));
}

export function orWarn<Result>(warnings: Problem[] | undefined, read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    warnings?.push(asProblem(error));
    return undefined;
  }
}
