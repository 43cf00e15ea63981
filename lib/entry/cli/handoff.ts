import { buffer } from 'node:stream/consumers';
import type { Project } from '#store';
import { decode } from '#system';
import { Problem, UsageProblem } from '#text';
import { type HandoffStatus, remarksOn } from '../../features/handoff/document.ts';
import type { Handoff } from '../../features/handoff/handoff.ts';
import { readableText, readHandoffs, revisionFile, standingOf, topicFrom } from '../../features/handoff/handoff.ts';
import { draftHandoff } from '../../features/handoff/instructions.ts';
import { saveHandoff, setStatus } from '../../features/handoff/save.ts';
import { type JsonFlag, print, printJson, styled } from './shared.ts';

type Flags = JsonFlag & { reason?: string; revision?: string; commit?: string };

const topicIn = ({ memory }: Project, words: string[]): string => topicFrom(words.join(' '), memory.redact);

function find(project: Project, words: string[]): Handoff {
  const [topic, all] = [topicIn(project, words), readHandoffs(project)];
  // People also give the file's name without its ending.
  const found = all.find((each) => each.topic === topic) ?? all.find((each) => `handoff-${each.topic}` === topic);
  if (found) return found;
  throw new Problem(`There is no handoff on ${topic}.`, '`carryover handoff list` names those that there are.');
}

const fieldsOf = ({ folder, name, touchedAt, cited, findings, updated, checksum, foreign, ...shown }: Handoff) => shown;

export { draft as new };

function draft(project: Project, words: string[], { json }: Flags): void {
  const topic = topicIn(project, words);
  const text = draftHandoff(topic, project.memory.open());
  json ? printJson({ topic, text }) : print(text);
}

export async function save(project: Project, words: string[], { reason, json }: Flags): Promise<void> {
  const { text, isLossy } = decode(process.stdin.isTTY ? Buffer.alloc(0) : await buffer(process.stdin));
  if (isLossy) throw new Problem('The handoff is neither UTF-8 nor UTF-16; nothing was saved.', 'Convert it to UTF-8.');
  const remarks = saveHandoff(project, topicIn(project, words), text, reason);
  const handoff = find(project, words);
  const { path, status, revisions, stale } = handoff;
  if (stale) remarks.push(`It is stale: ${stale}. Give paths from the project's root.`);
  for (const remark of remarks) process.stderr.write(`warning: ${remark}\n`);
  if (json) printJson({ ...fieldsOf(handoff), remarks });
  else print(`Saved ${path} as ${revisions.length > 0 ? `revision ${revisions.length}, still ` : ''}${status}.`);
}

export function list(project: Project, { json }: Flags): void {
  const handoffs = readHandoffs(project);
  const lineOf = (it: Handoff) =>
    `${styled('bold', it.topic)}  ${standingOf(project, it)}\n  ${it.description}\n  ${it.path}`;
  if (json) printJson(handoffs.map((handoff) => ({ ...fieldsOf(handoff), body: undefined })));
  else print(handoffs.map(lineOf).join('\n') || 'There are no handoffs. `carryover handoff new <topic>` drafts one.');
}

export function show(project: Project, words: string[], flags: Flags): void {
  const handoff = find(project, words);
  const { topic, revisions, body, stale, rivals } = handoff;
  const revision = Number(flags.revision ?? revisions.length);
  const name = revision === revisions.length ? handoff.name : revisionFile(topic, revisions[revision]?.previous ?? '');
  const text = readableText({ ...handoff, name }, project.memory.open()).trimEnd();
  if (!text) throw new UsageProblem(`${topic} has no text of that revision.`, `The latest is ${revisions.length}.`);
  if (!flags.json) print(text);
  else printJson(flags.revision ? { topic, revision, text } : { ...fieldsOf(handoff), remarks: remarksOn(body) });
  if (stale || rivals.length > 0) process.stderr.write(`warning: This handoff is ${standingOf(project, handoff)}.\n`);
}

export const start = mark.bind(undefined, 'IN PROGRESS');
export const resolve = mark.bind(undefined, 'RESOLVED');

function mark(status: HandoffStatus, project: Project, words: string[], flags: Flags): void {
  // A folder without git has no commit to give.
  const commit = status === 'RESOLVED' && project.checkout ? existingCommit(project, flags.commit) : undefined;
  setStatus(project, find(project, words), status, commit);
  const handoff = find(project, words);
  flags.json ? printJson(fieldsOf(handoff)) : print(`${handoff.topic} is ${status}: ${handoff.path}`);
}

function existingCommit({ git }: Project, name?: string): string {
  if (!name) throw new UsageProblem('The implementing commit is missing.', 'Add --commit SHA, or --commit HEAD.');
  const commit = !name.startsWith('-') && git('rev-parse', '--verify', '--quiet', `${name}^{commit}`);
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit;
  throw new Problem('That commit does not exist here.', 'Commit the fix, then give its hash or HEAD.');
}
