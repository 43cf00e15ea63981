import { FILE_LIMIT } from '../../core/store/folder.ts';
import { askGit } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { redactorFor } from '../../core/store/redactor.ts';
import { count } from '../../core/text/cut.ts';
import { decode } from '../../core/text/encoding.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { activeHandoffs } from '../../features/handoff/active.ts';
import { remarksOn } from '../../features/handoff/describe.ts';
import { draftHandoff } from '../../features/handoff/draft.ts';
import type { Handoff } from '../../features/handoff/handoff.ts';
import { handoffOn, topicFrom } from '../../features/handoff/handoff.ts';
import { earlierText, presentText } from '../../features/handoff/load.ts';
import { readHandoffs } from '../../features/handoff/read.ts';
import { noSuchHandoff, saveHandoff, setStatus } from '../../features/handoff/save.ts';
import { Memory } from '../../old/store/memory.ts';
import { type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

export async function draft(words: string[], { json }: JsonFlag): Promise<void> {
  const { project, topic } = await openTopic(words, 'read');
  const store = new Memory(project.memory);
  const text = draftHandoff(topic, store.resolve());
  printWarnings(store.warnings);
  const existing = handoffOn(topic, await readHandoffs(project));
  if (existing) remark([`${existing.path} exists: \`carryover handoff show ${existing.topic}\` prints it.`]);
  if (json) printJson({ topic, text });
  else print(text);
}

export async function save(words: string[], { reason, json }: JsonFlag & { reason?: string }): Promise<void> {
  const { project, topic } = await openTopic(words, 'write');
  const saved = saveHandoff(project, topic, await readInput(), reason);
  await refreshHandoffs(project);
  const handoff = await find(project, topic);
  const remarks = [
    ...saved.remarks,
    ...(handoff.stale ? [`It is stale: ${handoff.stale}. Give paths from the project's root.`] : []),
  ];
  remark(remarks);
  if (json) printJson({ ...handoff, remarks });
  else
    print(`Saved ${saved.path} as ${saved.revision > 0 ? `revision ${saved.revision}, still ` : ''}${saved.status}.`);
}

export async function list({ json }: JsonFlag): Promise<void> {
  const { project } = await openProject('read');
  const warnings: Problem[] = [];
  const handoffs = await readHandoffs(project, { warnings });
  printWarnings(warnings);
  if (json) printJson(handoffs.map(({ body, ...summary }) => summary));
  else if (handoffs.length === 0) print('There are no handoffs. `carryover handoff new <topic>` prints a draft.');
  else print(...handoffs.flatMap(listed));
}

export async function show(words: string[], { revision, json }: JsonFlag & { revision?: string }): Promise<void> {
  const { project, topic } = await openTopic(words, 'read');
  const handoff = await find(project, topic);
  if (revision !== undefined) {
    const text = earlierText(project, handoff, revision);
    return json ? printJson({ topic: handoff.topic, revision: Number(revision), text }) : print(text);
  }
  if (json) return printJson({ ...handoff, remarks: remarksOn(handoff.body) });
  print(presentText(project, handoff));
  remark([...flagsOf(handoff).map((flag) => `This handoff is ${flag}.`), ...remarksOn(handoff.body)]);
}

export async function start(words: string[], { json }: JsonFlag): Promise<void> {
  const { project, topic } = await openTopic(words, 'write');
  const handoff = await find(project, topic);
  setStatus(project, handoff.topic, 'IN PROGRESS');
  await refreshHandoffs(project);
  if (json) return printJson(await find(project, topic));
  print(`${handoff.topic} is IN PROGRESS${handoff.status === 'RESOLVED' ? ' again' : ''}: ${handoff.path}`);
}

export async function resolve(words: string[], flags: JsonFlag & { commit?: string }): Promise<void> {
  const { project, topic } = await openTopic(words, 'write');
  const commit = existingCommit(project, flags.commit);
  const handoff = await find(project, topic);
  setStatus(project, handoff.topic, 'RESOLVED', commit);
  await refreshHandoffs(project);
  if (flags.json) return printJson(await find(project, topic));
  print(
    `${handoff.topic} is RESOLVED${commit ? ` by ${commit.slice(0, 7)}` : ''}, and stays as history in ${handoff.path}`,
  );
}

async function openTopic(words: string[], purpose: 'read' | 'write'): Promise<{ project: Project; topic: string }> {
  const { project } = await openProject(purpose);
  return { project, topic: topicFrom(words.join(' '), redactorFor(project.memory)) };
}

async function find(project: Project, topic: string): Promise<Handoff> {
  const warnings: Problem[] = [];
  const handoff = handoffOn(topic, await readHandoffs(project, { warnings }));
  if (handoff) return handoff;
  printWarnings(warnings);
  throw noSuchHandoff(topic);
}

/** Also fills the cache, so that the next start need not parse the change. */
async function refreshHandoffs(project: Project): Promise<void> {
  await refreshDerived(project);
  await activeHandoffs(project);
}

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin.isTTY ? [] : process.stdin) {
    size += chunk.length;
    if (size > FILE_LIMIT)
      throw new Problem('The handoff is over 16 MB; nothing was saved.', 'Most run to 50–150 lines.');
    chunks.push(chunk);
  }
  const { text, isLossy } = decode(Buffer.concat(chunks));
  if (isLossy) throw new Problem('The handoff is neither UTF-8 nor UTF-16; nothing was saved.', 'Convert it to UTF-8.');
  return text;
}

/** The full name. A folder without git has no commit to give. */
function existingCommit({ checkout, worktree }: Project, name: string | undefined): string | undefined {
  if (name === undefined && !checkout) return undefined;
  if (!name) throw new UsageProblem('The implementing commit is missing.', 'Add --commit SHA, or --commit HEAD.');
  if (!checkout) throw new Problem('This folder has no git repository, and so no commit.', 'Leave --commit out.');
  const commit = !name.startsWith('-') && askGit(worktree, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit;
  const named = /^[0-9a-f]{4,64}$/i.test(name) ? `Commit ${name}` : 'That commit';
  throw new Problem(`${named} does not exist in this repository.`, 'Commit the fix, then give its hash or HEAD.');
}

const flagsOf = ({ stale, rivals, isReadOnly }: Handoff): string[] => [
  ...(stale ? [`stale: ${stale}`] : []),
  ...rivals.map((path) => `in conflict with a rival revision, ${path}`),
  ...(isReadOnly ? ['read-only'] : []),
];

function listed(handoff: Handoff): string[] {
  const { topic, status, commit, revisions, date, description, path } = handoff;
  const state = status === 'RESOLVED' && commit ? `${status} by ${commit.slice(0, 7)}` : status;
  const facts = [`${state}, ${count(revisions.length, 'revision')}, ${date}`, ...flagsOf(handoff)];
  return [`${styled('bold', topic)}  ${facts.join('; ')}`, `  ${description}`, `  ${styled('dim', path)}`];
}

function remark(remarks: readonly string[]): void {
  for (const text of remarks) process.stderr.write(`${styled('yellow', 'warning:', process.stderr)} ${text}\n`);
}
