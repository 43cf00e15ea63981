// What every hook does around its own steps: find the project, never fail, and print only what the host expects.
import { type Hook, type HookEvent, type HookName, type HookReply, type Host, hostNamed } from '#hosts';
import { changedSinceBackup, followMove, locateProject, type Project, restoreIfVanished } from '#store';
import { INERT_VARIABLE, startWorker } from '#system';
import { asProblem, ifPossible, joinSome, Problem, problemLine, unique } from '#text';
import { dueStores } from '../../features/migrate/is-due.ts';
import { repair } from './rare-work.ts';
import { readPayload, writeReply } from './stdio.ts';
import { isOff } from './steps.ts';

type Reply = HookReply | undefined;
type Steps = (hook: Hook) => Reply;
/** Runs instead of the steps where this person has not run `init`. */
type Greeting = (project: Project, event: HookEvent, isPlugin: boolean) => Reply;

const SAVING_HOOKS: HookName[] = ['stop', 'pre-compact', 'session-end'];

/** Whether this process has acted in a project that is set up. */
export let hasWorked = false;

export async function runHook(name: HookName, steps: Steps, greet?: Greeting): Promise<void> {
  const host = hostNamed(process.argv[2]);
  try {
    const event = process.env[INERT_VARIABLE] ? undefined : await readEvent(host);
    writeReply(host.formatReply(name, (event && replyTo(name, host, event, steps, greet)) ?? {}, event));
  } finally {
    process.exit(0);
  }
}

function replyTo(name: HookName, host: Host, event: HookEvent, steps: Steps, greet?: Greeting): Reply {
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
    restoreIfVanished(project);
    followMove(project);
    const [ignored] = project.loadSettings();
    if (ignored || name === 'session-start') project.health.update('settings', ignored);
    if (dueStores(project)[0] || ifPossible(() => changedSinceBackup(project)[0])) repair(worktree);
    return steps({ host, event, project, transcript, jobs });
  } catch (error) {
    project.health.report(SAVING_HOOKS.includes(name) ? 'capture' : 'briefing', error);
    // The step that shows problems was not reached, and will not be until this one is fixed.
    const problems = name === 'session-start' && project.health.takeUnseen();
    return problems ? { notice: joinSome(unique([`Carryover: ${problemLine(asProblem(error))}`, ...problems])) } : {};
  } finally {
    startWorker(project, jobs);
  }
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
