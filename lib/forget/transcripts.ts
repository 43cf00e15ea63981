// Turns that memory could still read from the host's transcripts: not captured yet, or open to `show` and the curator.
import { activityOf } from '../capture/activity.ts';
import { select } from '../capture/select.ts';
import type { Turn } from '../capture/turn.ts';
import { hostNamed } from '../hosts/index.ts';
import { SETUPS } from '../hosts/setups.ts';
import { TranscriptReader, transcriptSize } from '../hosts/transcript.ts';
import { locatorFor } from '../pipeline/locate.ts';
import { allCursors } from '../store/cursors.ts';
import type { Memory } from '../store/memory.ts';
import type { Project } from '../store/project.ts';
import { holding, type Target } from './target.ts';

export interface FoundTurn {
  id: string;
  session: string;
  path: string;
}

interface Known {
  host: string;
  path: string;
  session: string;
  worktree: string;
}

/** Those that were captured from, and those that `import` would find. */
function knownTranscripts({ root, worktree, memory }: Project, store: Memory): Known[] {
  const past = SETUPS.flatMap(({ host, pastTranscripts }) =>
    (store.tolerate(() => pastTranscripts([root, worktree])) ?? []).map((path) => ({
      host: host.name,
      path,
      session: '',
      worktree: root,
    })),
  );
  return [...new Map([...past, ...allCursors(memory)].map((known) => [known.path, known])).values()];
}

function wordsIn(value: unknown, key = ''): string[] {
  if (typeof value === 'string') return key === 'kind' || key === 'reason' ? [] : [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => wordsIn(inner, name));
}

function turnHolding(text: string, root: string): (turn: Turn) => boolean {
  const holds = holding(text);
  // A bare "yes" takes its meaning from the reply before it.
  const borrows = (turn: Turn): boolean =>
    holds(turn.previousReply) && select(turn, activityOf(turn, root)).some((draft) => holds(draft.text));
  return (turn) => wordsIn([turn.request, turn.steps]).some(holds) || borrows(turn);
}

/** By session, it finds every turn that might be meant; the plan decides which session that is. */
export function findTurns(project: Project, store: Memory, { by, value }: Target): FoundTurn[] {
  if (by === 'id') return [];
  const isWanted = by === 'text' ? turnHolding(value, project.root) : () => true;
  const found: FoundTurn[] = [];
  for (const { host, path, session, worktree } of knownTranscripts(project, store)) {
    const locate = locatorFor(worktree, project.root);
    const reader = new TranscriptReader({ host: hostNamed(host), path, redact: store.redact, locate });
    store.tolerate(() => {
      for (const turn of transcriptSize(path) ? reader.turns() : []) {
        if (isWanted(turn)) found.push({ id: turn.id, session: turn.session ?? session, path });
      }
    });
  }
  return found;
}
