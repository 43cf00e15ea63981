import { buffer } from 'node:stream/consumers';
import { askGit } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { decode } from '../../core/text/encoding.ts';
import { Problem, UsageProblem } from '../../core/text/index.ts';
import { readableText, remarksOn } from '../../features/handoff/document.ts';
import { type Handoff, type HandoffStatus, revisionFile, topicFrom } from '../../features/handoff/handoff.ts';
import { draftHandoff } from '../../features/handoff/instructions.ts';
import { readHandoffs, standingOf } from '../../features/handoff/read.ts';
import { saveHandoff, setStatus } from '../../features/handoff/save.ts';
import { type JsonFlag, openProject, print, printJson, printWarnings, refreshDerived, styled } from './shared.ts';

type Flags = JsonFlag & { reason?: string; revision?: string; commit?: string };
type Subject = { project: Project; store: Store; topic: string; find(): Promise<Handoff> };

async function open(words: string[], purpose: 'read' | 'write'): Promise<Subject> {
  const { project } = await openProject(purpose);
  const store = new Store(project.memory);
  const topic = topicFrom(words.join(' '), store.redact);
  const find = async (): Promise<Handoff> => {
    const all = await readHandoffs(project, store);
    // People also give the file's name without its ending.
    const found = all.find((each) => each.topic === topic) ?? all.find((each) => `handoff-${each.topic}` === topic);
    if (found) return found;
    printWarnings(store.warnings);
    throw new Problem(`There is no handoff on ${topic}.`, '`carryover handoff list` names those that there are.');
  };
  return { project, store, topic, find };
}

const fieldsOf = ({ folder, name, touchedAt, cited, findings, ...promised }: Handoff): object => promised;

export { draft as new };

async function draft(words: string[], { json }: Flags): Promise<void> {
  const { store, topic } = await open(words, 'read');
  json ? printJson({ topic, text: draftHandoff(topic, store) }) : print(draftHandoff(topic, store));
}

export async function save(words: string[], { reason, json }: Flags): Promise<void> {
  const { project, topic, find } = await open(words, 'write');
  const { text, isLossy } = decode(process.stdin.isTTY ? Buffer.alloc(0) : await buffer(process.stdin));
  if (isLossy) throw new Problem('The handoff is neither UTF-8 nor UTF-16; nothing was saved.', 'Convert it to UTF-8.');
  const remarks = saveHandoff(project, topic, text, reason);
  await refreshDerived(project);
  const handoff = await find();
  const { path, status, revisions, stale } = handoff;
  if (stale) remarks.push(`It is stale: ${stale}. Give paths from the project's root.`);
  for (const remark of remarks) process.stderr.write(`warning: ${remark}\n`);
  if (json) printJson({ ...fieldsOf(handoff), remarks });
  else print(`Saved ${path} as ${revisions.length > 0 ? `revision ${revisions.length}, still ` : ''}${status}.`);
}

export async function list({ json }: Flags): Promise<void> {
  const [{ project }, warnings] = [await openProject('read'), []];
  const handoffs = await readHandoffs(project, { warnings });
  printWarnings(warnings);
  if (json) return printJson(handoffs.map((handoff) => ({ ...fieldsOf(handoff), body: undefined })));
  if (handoffs.length === 0) print('There are no handoffs. `carryover handoff new <topic>` prints a draft.');
  for (const each of handoffs)
    print(`${styled('bold', each.topic)}  ${standingOf(project, each)}`, `  ${each.description}`, `  ${each.path}`);
}

export async function show(words: string[], flags: Flags): Promise<void> {
  const { project, store, find } = await open(words, 'read');
  const handoff = await find();
  const { topic, revisions, body, stale, rivals } = handoff;
  if (flags.json && !flags.revision) return printJson({ ...fieldsOf(handoff), remarks: remarksOn(body) });
  const revision = Number(flags.revision ?? revisions.length);
  const earlier = revisionFile(topic, revisions[revision]?.previous ?? '');
  const text = readableText(handoff, store, revision === revisions.length ? handoff.name : earlier).trimEnd();
  if (!text) throw new UsageProblem(`${topic} has no text of that revision.`, `The latest is ${revisions.length}.`);
  flags.json ? printJson({ topic, revision, text }) : print(text);
  if (stale || rivals.length > 0) process.stderr.write(`warning: This handoff is ${standingOf(project, handoff)}.\n`);
}

export const start = (words: string[], flags: Flags): Promise<void> => mark(words, 'IN PROGRESS', flags);
export const resolve = (words: string[], flags: Flags): Promise<void> => mark(words, 'RESOLVED', flags);

async function mark(words: string[], status: HandoffStatus, flags: Flags): Promise<void> {
  const { project, find } = await open(words, 'write');
  // A folder without git has no commit to give.
  const commit = status === 'RESOLVED' && project.checkout ? existingCommit(project, flags.commit) : undefined;
  setStatus(project, await find(), status, commit);
  await refreshDerived(project);
  const handoff = await find();
  flags.json ? printJson(fieldsOf(handoff)) : print(`${handoff.topic} is ${status}: ${handoff.path}`);
}

function existingCommit({ worktree }: Project, name?: string): string {
  if (!name) throw new UsageProblem('The implementing commit is missing.', 'Add --commit SHA, or --commit HEAD.');
  const commit = !name.startsWith('-') && askGit(worktree, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit;
  throw new Problem('That commit does not exist here.', 'Commit the fix, then give its hash or HEAD.');
}
