import type { Captured } from '../../core/capture/capture.ts';
import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { Folder } from '../../core/store/folder.ts';
import { PROGRAM_FOLDER } from '../../core/store/layout.ts';
import { takeNews } from '../../core/store/news.ts';
import type { Project } from '../../core/store/project.ts';
import { readSessionState, updateSessionState } from '../../core/store/session-state.ts';
import { personalFolder } from '../../core/store/system.ts';
import { shortHash } from '../../core/text/hash.ts';

/** For a host that does not report its window. A smaller guess would nudge a session that is far from full. */
const LARGEST_WINDOW = 1_000_000;

/** Tells the user, once between compactions, that the context is filling up. */
function handoffNudge({ project, settings, event }: Hook, captured: Captured | undefined): string | undefined {
  const reader = captured?.reader;
  if (!reader || settings.handoffNudgePercent === 0) return undefined;
  const window = event.contextWindow ?? reader.usage?.window ?? LARGEST_WINDOW;
  const percent = ((reader.usage?.tokens ?? 0) * 100) / window;
  const isFilling = percent >= settings.handoffNudgePercent;
  if (!isFilling && !reader.hasCompacted) return undefined;
  if (!reader.hasCompacted && readSessionState(project.memory, event.session).wasNudged) return undefined;
  updateSessionState(project.memory, event.session, { wasNudged: isFilling });
  if (!isFilling) return undefined;
  return `Carryover: the context is ${Math.min(100, Math.round(percent))}% full. Now is a good time for /handoff.`;
}

export function noticeAfterTurn(hook: Hook, captured: Captured | undefined): string {
  const news = hook.event.isScripted ? [] : takeNews(hook.project.memory);
  return [...news, handoffNudge(hook, captured)].filter(Boolean).join('\n');
}

/** A teammate who pulled the hooks is not recorded, and is told once how to join. */
export function inviteOnce(project: Project, _event: unknown, isPlugin: boolean): HookReply | undefined {
  const folder = project.gitFolder ?? new Folder(personalFolder('data'));
  const name = `invited/${shortHash(project.root, 12)}`;
  if (isPlugin || folder.stat(name)) return undefined;
  folder.write(name, '');
  return {
    notice: `This project uses Carryover for session memory. You are not being recorded; to join, run \`node ${PROGRAM_FOLDER}/cli.cjs init\` at its root.`,
  };
}
