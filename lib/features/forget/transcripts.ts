// Turns that memory could still read from the host's transcripts: not captured yet, or open to `show` and the curator.

import { hostNamed } from '../../core/hosts/index.ts';
import { locatorFor } from '../../core/hosts/locate.ts';
import { SETUPS } from '../../core/hosts/setups.ts';
import { TranscriptReader, transcriptSize } from '../../core/hosts/transcript.ts';
import type { Turn } from '../../core/hosts/turn.ts';
import { allCursors } from '../../core/store/cursors.ts';
import type { Project } from '../../core/store/project.ts';
import { draftsOf, select } from '../../old/select/select.ts';
import type { Memory } from '../../old/store/memory.ts';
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
    holds(turn.previousReply) && draftsOf(select(turn, root)).some((draft) => holds(draft.text));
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
