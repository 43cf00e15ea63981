// What every hook does around its own steps: find the project, never fail, and print only what the host expects.
import { type Hook, type HookEvent, type HookName, type HookReply, type Host, hostNamed } from '#hosts';
import { changedSinceBackup, followMove, locateProject, type Project, restoreIfVanished } from '#store';
import { INERT_VARIABLE, startWorker } from '#system';
import { asProblem, ifPossible, Problem, problemLine } from '#text';
import { dueStores } from '../../features/migrate/is-due.ts';
import { readPayload, writeReply } from './stdio.ts';
import { isOff } from './steps.ts';

type Reply = HookReply | undefined;
type Steps = (hook: Hook) => Reply | Promise<Reply>;
/** Runs instead of the steps where this person has not run `init`. */
type Greeting = (project: Project, event: HookEvent, isPlugin: boolean) => Reply | Promise<Reply>;

const SAVING_HOOKS: HookName[] = ['stop', 'pre-compact', 'session-end'];

/** Whether this process has acted in a project that is set up. */
export let hasWorked = false;

export function runHook(name: HookName, steps: Steps, greet?: Greeting): void {
  const host = hostNamed(process.argv[2]);
  const respond = async (): Promise<void> => {
    const event = process.env[INERT_VARIABLE] ? undefined : await readEvent(host);
    const reply = event && (await replyTo(name, host, event, steps, greet));
    writeReply(host.formatReply(name, reply ?? {}, event));
  };
  respond()
    .catch(() => undefined)
    .finally(() => process.exit(0));
}

async function replyTo(name: HookName, host: Host, event: HookEvent, steps: Steps, greet?: Greeting): Promise<Reply> {
  const project = findProject(event.folders);
  const isPlugin = process.argv.includes('--plugin');
  if (event.stranger) return standBack(project, event.stranger);
  if (!project.marker) return greet?.(project, event, isPlugin);
  if (isPlugin && host.runsProjectHooks?.(project.root)) return undefined;
  if (!isPlugin && name === 'prompt') event.command ??= host.commandInPrompt?.(event.prompt ?? '', project.root);
  hasWorked = true;
  const [{ transcript: path, session }, { worktree }, jobs] = [event, project, []];
  const transcript = path ? { host: host.name, path, session, worktree, isOff: isOff() } : undefined;
  try {
    await prepare(project, name);
    return await steps({ host, event, project, transcript, jobs });
  } catch (error) {
    project.health.report(SAVING_HOOKS.includes(name) ? 'capture' : 'briefing', error);
    // The step that shows problems was not reached, and will not be until this one is fixed.
    return name === 'session-start' ? { notice: `Carryover: ${problemLine(asProblem(error))}` } : undefined;
  } finally {
    startWorker(project, jobs);
  }
}

/** Undoes what git, a move or an older version has done to the memory. */
async function prepare(project: Project, name: HookName): Promise<void> {
  restoreIfVanished(project);
  followMove(project);
  const [ignored] = project.loadSettings();
  if (ignored || name === 'session-start') project.health.update('settings', ignored);
  if (dueStores(project).length === 0 && !ifPossible(() => changedSinceBackup(project)[0])) return;
  const { locateProject, migrate, restoreOverwritten } = await import('./rare-work.ts');
  for (const repair of [migrate, restoreOverwritten]) await repair(locateProject(project.worktree));
}

function standBack({ marker, health }: Project, stranger: string): undefined {
  const cause = `${stranger} ran Claude Code's hooks here. Carryover cannot record or brief its sessions.`;
  if (marker) health.report('host', new Problem(cause, 'Use `carryover reload` and `carryover note` there.'));
}

async function readEvent(host: Host): Promise<HookEvent | undefined> {
  try {
    return host.parseEvent(await readPayload(), process.env);
  } catch (error) {
    const project = locateProject();
    const unknown = new Problem("A hook's input was ignored: it had an unknown shape.", 'Upgrade Carryover.');
    if (project.marker) project.health.report('input', error instanceof Problem ? error : unknown);
    return undefined;
  }
}

/** The first folder that is set up, or else the first. */
function findProject([first, ...others]: readonly string[]): Project {
  const project = locateProject(first);
  return project.marker ? project : (others.map(locateProject).find(({ marker }) => marker) ?? project);
}
