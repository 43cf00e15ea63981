import { buffer } from 'node:stream/consumers';
import { askGit } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { decode } from '../../core/text/encoding.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { standingOf } from '../../features/handoff/active.ts';
import { readableText } from '../../features/handoff/document.ts';
import { type HandoffFile, handoffFiles, ownFile } from '../../features/handoff/files.ts';
import { type Handoff, type HandoffStatus, revisionFile, topicFrom } from '../../features/handoff/handoff.ts';
import { draftHandoff } from '../../features/handoff/instructions.ts';
import { readHandoffs } from '../../features/handoff/read.ts';
import { saveHandoff, setStatus } from '../../features/handoff/save.ts';
import { remarksOn } from '../../features/handoff/sections.ts';
import { type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

type Flags = JsonFlag & { reason?: string; revision?: string; commit?: string };
type Subject = { project: Project; store: Store; topic: string };

export async function draft(words: string[], { json }: Flags): Promise<void> {
  const { store, topic } = await open(words, 'read');
  const text = draftHandoff(topic, store);
  printWarnings(store.warnings);
  json ? printJson({ topic, text }) : print(text);
}

export async function save(words: string[], { reason, json }: Flags): Promise<void> {
  const subject = await open(words, 'write');
  const { text, isLossy } = decode(process.stdin.isTTY ? Buffer.alloc(0) : await buffer(process.stdin));
  if (isLossy) throw new Problem('The handoff is neither UTF-8 nor UTF-16; nothing was saved.', 'Convert it to UTF-8.');
  const remarks = saveHandoff(subject.project, subject.topic, text, reason);
  await refreshDerived(subject.project);
  const [handoff] = await find(subject);
  const { path, status, revisions, stale } = handoff;
  if (stale) remarks.push(`It is stale: ${stale}. Give paths from the project's root.`);
  warn(remarks);
  if (json) printJson({ ...fieldsOf(handoff), remarks });
  else print(`Saved ${path} as ${revisions.length > 0 ? `revision ${revisions.length}, still ` : ''}${status}.`);
}

export async function list({ json }: Flags): Promise<void> {
  const { project } = await openProject('read');
  const warnings: Problem[] = [];
  const handoffs = await readHandoffs(project, { warnings });
  printWarnings(warnings);
  if (json) return printJson(handoffs.map((handoff) => ({ ...fieldsOf(handoff), body: undefined })));
  if (handoffs.length === 0) print('There are no handoffs. `carryover handoff new <topic>` prints a draft.');
  for (const each of handoffs)
    print(`${styled('bold', each.topic)}  ${standingOf(project, each)}`, `  ${each.description}`, `  ${each.path}`);
}

export async function show(words: string[], { revision, json }: Flags): Promise<void> {
  const { project, store, topic } = await open(words, 'read');
  const [handoff, file] = await find({ project, store, topic });
  const { revisions, body, stale, rivals } = handoff;
  if (revision === undefined) {
    if (json) return printJson({ ...fieldsOf(handoff), remarks: remarksOn(body) });
    print(readableText(file, store).trimEnd());
    return warn([
      ...(stale || rivals[0] ? [`This handoff is ${standingOf(project, handoff)}.`] : []),
      ...remarksOn(body),
    ]);
  }
  if (!/^\d+$/.test(revision) || Number(revision) > revisions.length)
    throw new UsageProblem(
      `${topic} has no such revision.`,
      `Give 0, the first text, to ${revisions.length}, the latest.`,
    );
  const next = revisions[Number(revision)];
  const text = readableText(
    next ? ownFile(project, revisionFile(file.topic, next.previous ?? '')) : file,
    store,
  ).trimEnd();
  if (!text)
    throw new Problem(`The text of revision ${revision} is not there.`, 'Leave --revision out for the latest.');
  json ? printJson({ topic, revision: Number(revision), text }) : print(text);
}

export const start = (words: string[], flags: Flags): Promise<void> => mark(words, 'IN PROGRESS', flags);
export const resolve = (words: string[], flags: Flags): Promise<void> => mark(words, 'RESOLVED', flags);

async function mark(words: string[], status: HandoffStatus, flags: Flags): Promise<void> {
  const subject = await open(words, 'write');
  const commit = status === 'RESOLVED' ? existingCommit(subject.project, flags.commit) : undefined;
  const [, file] = await find(subject);
  setStatus(subject.project, file, status, commit);
  await refreshDerived(subject.project);
  if (flags.json) printJson(fieldsOf((await find(subject))[0]));
  else print(`${file.topic} is ${status}${commit ? ` by ${commit.slice(0, 7)}` : ''}: ${file.path}`);
}

async function open(words: string[], purpose: 'read' | 'write'): Promise<Subject> {
  const { project } = await openProject(purpose);
  const store = new Store(project.memory);
  return { project, store, topic: topicFrom(words.join(' '), store.redact) };
}

async function find({ project, store, topic }: Subject): Promise<[Handoff, HandoffFile]> {
  const files = handoffFiles(project, {});
  // People also give the file's name without its ending.
  const file = files.find((each) => each.topic === topic) ?? files.find((each) => `handoff-${each.topic}` === topic);
  const handoff = (await readHandoffs(project, store)).find((each) => each.topic === file?.topic);
  if (handoff && file) return [handoff, file];
  printWarnings(store.warnings);
  throw new Problem(`There is no handoff on ${topic}.`, '`carryover handoff list` names those that there are.');
}

/** The full name. A folder without git has no commit to give. */
function existingCommit({ checkout, worktree }: Project, name: string | undefined): string | undefined {
  if (name === undefined && !checkout) return undefined;
  if (!name) throw new UsageProblem('The implementing commit is missing.', 'Add --commit SHA, or --commit HEAD.');
  const commit = !name.startsWith('-') && askGit(worktree, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit;
  throw new Problem('That commit does not exist here.', 'Commit the fix, then give its hash or HEAD.');
}

const fieldsOf = ({ touchedAt, cited, findings, ...promised }: Handoff): object => promised;

function warn(remarks: readonly string[]): void {
  for (const text of remarks) process.stderr.write(`${styled('yellow', 'warning:', process.stderr)} ${text}\n`);
}
