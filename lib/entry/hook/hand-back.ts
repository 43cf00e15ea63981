// Handing the briefing to a running session, and telling the person what they should know.
import { type Hook, type HookReply, searchForCompaction } from '#hosts';
import { type Project, readSessionState, type SessionState, updateSessionState } from '#store';
import { PROGRAM_FOLDER, personalData } from '#system';
import { ifPossible, joinSome, shortHash } from '#text';
import { isCuratorFailing } from '../../core/curator/state.ts';
import { briefingWithHandoffs } from '../../features/handoff/read.ts';

export function handBack({ project, host, event }: Hook, start = event.start): HookReply | undefined {
  const { memory, health } = project;
  const state = readSessionState(memory, event.session);
  // A store that cannot be written can still be read from. Capture reports it.
  const note = (change: Partial<SessionState>) => ifPossible(() => updateSessionState(memory, event.session, change));
  if (event.dropsContext) return note({ needsBriefing: true }) && {};
  const { given, reminded } = start === 'resumed' ? state : { given: [], reminded: 0 };
  const place = { folder: event.folders.at(-1), isWorkOnly: !host.takesAnyLength };
  const briefing = briefingWithHandoffs(project, { ...event, ...place, host, given, start });
  health.update('files', memory.warnings[0]);
  const wasNudged = state.wasNudged && start !== 'compacted';
  note({ given: [...given, ...briefing.given], needsBriefing: false, wasNudged, reminded });
  const [problems, news] = [health.takeUnseen(), event.isScripted ? [] : health.takeNews()];
  const curator = isCuratorFailing(project) && 'Carryover: the curator cannot run; `carryover doctor` says why.';
  return { context: briefing.text, notice: joinSome([briefing.notice, ...problems, ...news, curator]) };
}

/** Whether the host has dropped its context since the last prompt, with no chance to hand the briefing back. */
export function hasLostBriefing({ host, project, event }: Hook): boolean {
  const { needsBriefing, searchedTo = 0 } = readSessionState(project.memory, event.session);
  if (!host.compactsSilently || !event.transcript) return needsBriefing;
  const { isFound, end } = searchForCompaction(host, event.transcript, searchedTo);
  // Noted, since this prompt may be a command, which is answered first.
  updateSessionState(project.memory, event.session, { needsBriefing: needsBriefing || isFound, searchedTo: end });
  return needsBriefing || isFound;
}

/** A teammate who pulled the hooks is not recorded, and is told once how to join. */
export function inviteOnce(project: Project, _event: unknown, isPlugin: boolean): HookReply | undefined {
  const folder = project.gitFolder ?? personalData();
  const name = `invited/${shortHash(project.root, 12)}`;
  if (isPlugin || folder.stat(name)) return undefined;
  folder.write(name, '');
  const how = `to join, run \`node ${PROGRAM_FOLDER}/cli.cjs init\` at its root`;
  return { notice: `This project uses Carryover for session memory. You are not being recorded; ${how}.` };
}
