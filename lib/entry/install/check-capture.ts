// Whether the hooks ran in the hosts' latest sessions. A host can have many reasons not to run them, and tells us none.
import { listTurns } from '../../core/capture/kept-out.ts';
import { readCursor } from '../../core/store/cursors.ts';
import { LOCAL } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { statOf } from '../../core/store/system.ts';
import { count, listSome } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { splitStores } from './join-stores.ts';
import { type Findings, wiredSetups } from './check-wiring.ts';

const SESSIONS_COMPARED = 10;

export function checkCapture(project: Project): Findings {
  const { memory, root, worktree } = project;
  const setUpAt = memory.stat(LOCAL.marker)?.mtimeMs ?? Infinity;
  const findings: Findings = { broken: [], doubtful: [] };
  for (const { host, title, nextStep, pastTranscripts } of wiredSetups(project)) {
    const cursors = pastTranscripts([root, worktree])
      .map((path) => ({ path, changedAt: statOf(path)?.mtimeMs ?? 0 }))
      .filter(({ changedAt }) => changedAt > setUpAt)
      .sort((a, b) => b.changedAt - a.changedAt)
      .slice(0, SESSIONS_COMPARED)
      .map(({ path }) => ({ path, cursor: readCursor(memory, path) }))
      .flatMap(({ path, cursor }) => (cursor || listTurns(host.name, path).length > 0 ? [cursor] : []));
    const missed = cursors.filter((cursor) => !cursor).length;
    if (missed > 0) {
      const cause = `No hook ran in ${missed} of ${title}'s latest ${count(cursors.length, 'session')} here.`;
      const fix = `${nextStep} Node 20.19 or later must be on its PATH. \`carryover import\` adds what was missed.`;
      findings[cursors[0] ? 'doubtful' : 'broken'].push(new Problem(cause, fix));
    } else if (cursors.length > 1 && cursors.every((cursor) => cursor?.isOff)) {
      const cause = `${title}'s latest ${cursors.length} sessions here all ran with CARRYOVER=0, and were not recorded.`;
      findings.doubtful.push(new Problem(cause, 'If that was not meant, unset the variable where you start it.'));
    }
  }
  const split = splitStores(project);
  if (split.length > 0) {
    const cause = `Worktrees keep memories of their own: ${listSome(split, 3)}.`;
    findings.doubtful.push(new Problem(cause, 'Run `carryover init` in each, which joins them.'));
  }
  return findings;
}
