// Finding handoffs: the store's own, and those in the host's folder of notes on the project.
import type { Host } from '../../core/hosts/host.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { Folder } from '../../core/store/folder.ts';
import { HANDOFFS, REVISIONS } from '../../core/store/layout.ts';
import { memoryPath, type Project } from '../../core/store/project.ts';
import { realPath } from '../../core/store/system.ts';
import { asProblem, type Problem } from '../../core/text/problem.ts';
import { hashOfRival, isHandoffName } from './handoff.ts';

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
  path: string;
  isReadOnly: boolean;
}

export const ownFile = (project: Project, name: string): HandoffFile => ({
  folder: project.memory,
  name,
  path: `${memoryPath(project)}/${name}`,
  isReadOnly: false,
});

/** The store's own come first. */
export function handoffFiles(project: Project, { host = DEFAULT_HOST, transcript, warnings }: Lookup): HandoffFile[] {
  const namesIn = (folder: Folder, name: string): string[] =>
    orWarn(warnings, () => folder.list(name).filter(isHandoffName)) ?? [];
  const own = namesIn(project.memory, HANDOFFS).map((name) => ownFile(project, `${HANDOFFS}/${name}`));
  const notes = host.notesFolder?.(project.root, transcript);
  if (!notes) return own;
  const folder = new Folder(realPath(notes));
  return [...own, ...namesIn(folder, '').map((name) => ({ folder, name, path: folder.path(name), isReadOnly: true }))];
}

/** Of several files on one topic, the first counts. */
export function onePerTopic<Found extends { topic: string }>(found: readonly Found[]): Found[] {
  const topics = new Set<string>();
  return found.filter(({ topic }) => !topics.has(topic) && topics.add(topic));
}

/** Reads the folder once, and answers for any topic with names in the store. */
export function rivalFinder({ memory }: Project, warnings?: Problem[]): (topic: string, merged: string[]) => string[] {
  const names = orWarn(warnings, () => memory.list(REVISIONS))?.filter((name) => name.endsWith('.rival.md')) ?? [];
  return (topic, merged) =>
    names.flatMap((name) =>
      name.startsWith(`${topic}.`) && !merged.includes(hashOfRival(name)) ? `${REVISIONS}/${name}` : [],
    );
}

export function orWarn<Result>(warnings: Problem[] | undefined, read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    warnings?.push(asProblem(error));
    return undefined;
  }
}
