// What every hook does around its own steps: find the project, never fail, and print only what the host expects.
import type { Hook } from '../../core/capture/capture.ts';
import type { HookEvent, HookName, HookReply, Host } from '../../core/hosts/host.ts';
import { hostNamed } from '../../core/hosts/index.ts';
import { changedSinceBackup, followMove, restoreIfVanished } from '../../core/store/backup.ts';
import { ifPossible } from '../../core/store/folder.ts';
import { type Area, reportProblem, resolveProblem } from '../../core/store/health.ts';
import { INERT_VARIABLE, type Job, startWorker } from '../../core/store/program.ts';
import { locateProject, type Project } from '../../core/store/project.ts';
import { loadSettings } from '../../core/store/settings.ts';
import { asProblem, Problem, problemLine } from '../../core/text/index.ts';
import { isMigrationDue } from '../../features/migrate/is-due.ts';
import { readPayload, writeReply } from './stdio.ts';

type Reply = HookReply | undefined;
type Steps = (hook: Hook) => Reply | Promise<Reply>;
/** Runs instead of the steps where this person has not run `init`. */
type Greeting = (project: Project, event: HookEvent, isPlugin: boolean) => Reply | Promise<Reply>;

const AREAS: Partial<Record<HookName, Area>> = { stop: 'capture', 'pre-compact': 'capture', 'session-end': 'capture' };

/** Whether this process has acted in a project that is set up. */
export let hasWorked = false;

export function runHook(name: HookName, steps: Steps, greet?: Greeting): void {
  const host = hostNamed(process.argv[2]);
  const respond = async (): Promise<void> => {
    const event = process.env[INERT_VARIABLE] ? undefined : await readEvent(host);
    const reply = event && (await replyTo(name, host, event, steps, greet));
    await writeReply(host.formatReply(name, reply ?? {}, event));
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
  if (isPlugin && hasOwnHooks(project, host)) return undefined;
  if (!isPlugin && name === 'prompt')
    event.command ??= host.commandInPrompt?.(event.prompt ?? '', project.root, process.env);
  hasWorked = true;
  const jobs: Job[] = [];
  try {
    restoreIfVanished(project);
    followMove(project);
    const { settings, warnings } = loadSettings(project);
    if (warnings[0]) reportProblem(project, 'settings', warnings[0]);
    else if (name === 'session-start') resolveProblem(project, 'settings');
    const hook = { host, event, project, settings, jobs, transcript: transcriptOf(host, event, project) };
    if (isMigrationDue(project)) await (await import('./rare-work.ts')).migrate(project, settings);
    const isOverwritten = ifPossible(() => changedSinceBackup(project).length > 0);
    if (isOverwritten) await (await import('./rare-work.ts')).restoreOverwritten(project, settings);
    return await steps(hook);
  } catch (error) {
    reportProblem(project, AREAS[name] ?? 'briefing', error);
    // The step that shows problems was not reached, and will not be until this one is fixed.
    return name === 'session-start' ? { notice: `Carryover: ${problemLine(asProblem(error))}` } : undefined;
  } finally {
    startWorker(project, jobs);
  }
}

function standBack(project: Project, stranger: string): undefined {
  const cause = `${stranger} ran Claude Code's hooks here. Carryover cannot record or brief its sessions.`;
  if (project.marker)
    reportProblem(project, 'host', new Problem(cause, 'Use `carryover reload` and `carryover note` there.'));
}

async function readEvent(host: Host): Promise<HookEvent | undefined> {
  try {
    return host.parseEvent(await readPayload(), process.env);
  } catch (error) {
    const project = locateProject(process.cwd());
    const unknown = new Problem("A hook's input was ignored: it had an unknown shape.", 'Upgrade Carryover.');
    if (project.marker) reportProblem(project, 'input', error instanceof Problem ? error : unknown);
    return undefined;
  }
}

/** The first folder that is set up, or else the first. */
function findProject([first = process.cwd(), ...others]: readonly string[]): Project {
  const project = locateProject(first);
  return project.marker ? project : (others.map(locateProject).find(({ marker }) => marker) ?? project);
}

const hasOwnHooks = ({ root }: Project, host: Host): boolean => host.runsProjectHooks?.(root, process.env) === true;

function transcriptOf(host: Host, { transcript: path, session }: HookEvent, { worktree }: Project): Hook['transcript'] {
  return path ? { host: host.name, path, session, worktree, isOff: process.env.CARRYOVER === '0' } : undefined;
}
