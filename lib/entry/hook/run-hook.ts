// What every hook does around its own steps: find the project, never fail, and print only what the host expects.
import { type Hook, type HookEvent, type HookName, type HookReply, type Host, hostNamed } from '#hosts';
import { changedSinceBackup, followMove, locateProject, type Project, personalData, restoreIfVanished } from '#store';
import { INERT_VARIABLE, PROGRAM_FOLDER, startWorker } from '#system';
import { asProblem, ifPossible, joinSome, Problem, problemLine, shortHash, unique } from '#text';
import { dueStores } from '../../features/migrate/is-due.ts';
import { repair } from './rare-work.ts';
import { readPayload, writeReply } from './stdio.ts';
import { isOff, isPlugin } from './steps.ts';

type Steps = (hook: Hook) => HookReply | undefined;

const SAVING_HOOKS: HookName[] = ['stop', 'pre-compact', 'session-end'];

export let hasWorked = false;

/** `greet` runs instead of the steps where this person has not run `init`. */
export async function runHook(name: HookName, steps: Steps, greet?: Steps): Promise<void> {
  const host = hostNamed(process.argv[2]);
  try {
    const event = process.env[INERT_VARIABLE] ? undefined : await readEvent(host);
    writeReply(host.formatReply((event && replyTo(name, host, event, steps, greet)) ?? {}, event));
  } finally {
    process.exit(0);
  }
}

function replyTo(name: HookName, host: Host, event: HookEvent, steps: Steps, greet?: Steps): HookReply | undefined {
  const project = findProject(event.folders);
  const hook: Hook = { host, event, project, jobs: [] };
  if (event.stranger) return standBack(project, event.stranger);
  if (!project.marker) return greet?.(hook);
  if (isPlugin() && host.runsProjectHooks?.(project.root)) return undefined;
  if (!isPlugin() && name === 'prompt') event.command ??= host.commandInPrompt?.(event.prompt ?? '', project.root);
  hasWorked = true;
  const { transcript: path, session } = event;
  if (path) hook.transcript = { host: host.name, path, session, worktree: project.worktree, isOff: isOff() };
  try {
    restoreIfVanished(project);
    followMove(project);
    const [ignored] = project.loadSettings();
    if (ignored || name === 'session-start') project.health.update('settings', ignored);
    if (dueStores(project)[0] || ifPossible(() => changedSinceBackup(project)[0])) repair(project.worktree);
    return steps(hook);
  } catch (error) {
    project.health.report(SAVING_HOOKS.includes(name) ? 'capture' : 'briefing', error);
    // The step that shows problems was not reached, and will not be until this one is fixed.
    const problems = name === 'session-start' && project.health.takeUnseen();
    return problems ? { notice: joinSome(unique([`Carryover: ${problemLine(asProblem(error))}`, ...problems])) } : {};
  } finally {
    startWorker(project, hook.jobs);
  }
}

export function inviteOnce({ project }: Hook): HookReply | undefined {
  const folder = project.gitFolder ?? personalData();
  const name = `invited/${shortHash(project.root, 12)}`;
  if (isPlugin() || folder.stat(name)) return undefined;
  folder.write(name, '');
  const how = `to join, run \`node ${PROGRAM_FOLDER}/cli.cjs init\` at its root`;
  return { notice: `This project uses Carryover for session memory. You are not being recorded; ${how}.` };
}

function standBack({ marker, health }: Project, stranger: string): undefined {
  const cause = `${stranger} ran Claude Code's hooks here. Carryover cannot record or brief its sessions.`;
  if (marker) health.report('host', new Problem(cause, 'Use `carryover reload` and `carryover note` there.'));
}

async function readEvent(host: Host): Promise<HookEvent | undefined> {
  try {
    return host.parseEvent(await readPayload());
  } catch (error) {
    const project = locateProject();
    if (project.marker) project.health.report('input', error);
    return undefined;
  }
}

function findProject([first, ...others]: readonly string[]): Project {
  const project = locateProject(first);
  return project.marker ? project : (others.map(locateProject).find(({ marker }) => marker) ?? project);
}
