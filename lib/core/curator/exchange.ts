// The request, and the way round a model: print it, have anyone answer it, and apply the answer.
import { turnOf } from '../memory/item.ts';
import { CRITERIA } from '../store/layout.ts';
import { Memory } from '../store/memory.ts';
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
import { transact } from '../store/transaction.ts';
import { type Outcome, saveOutcome, stageReply } from './apply.ts';
import { type Batch, gatherBatch } from './batch.ts';
import { DEFAULT_CRITERIA } from './criteria.ts';
import { parseReply } from './reply.ts';
import { formatRequest } from './request.ts';
import { readState, updateState } from './state.ts';
import { viewOf } from './view.ts';

export function requestFor({ marker }: Project, store: Memory, { turns }: Batch): string {
  const criteria = store.tolerate(() => store.folder.read(CRITERIA))?.text.trim() || DEFAULT_CRITERIA;
  return formatRequest(store.redact(criteria), turns, viewOf(store, turns, marker?.author));
}

/** Notes which turns it shows, so that those captured before the reply comes are not taken for answered. */
export function printableRequest(project: Project): { request: string; turns: string[] } {
  const { memory } = project;
  const store = new Memory(memory);
  const batch = gatherBatch(project, store);
  const turns = batch.turns.map(({ turn }) => turn);
  transact(memory, () => updateState(memory, () => ({ printed: { turns, forgettings: batch.forgettings } })));
  return { request: requestFor(project, store, batch), turns };
}

/** If every operation is rejected the turns go on waiting, so that the reply can be corrected. */
export function applyReply(project: Project, settings: Settings, reply: string): Outcome {
  const { memory, marker } = project;
  const operations = parseReply(reply);
  const { printed } = readState(memory);
  // A reply may also cite a turn that has come since the request was printed.
  const cited = operations.flatMap((each) => (typeof each === 'string' ? [] : each.sources.map(turnOf)));
  const gathered = gatherBatch(project, new Memory(memory), printed && [...printed.turns, ...cited]);
  const batch = { ...gathered, forgettings: printed?.forgettings ?? gathered.forgettings };
  const applying = { batch, operations, author: marker?.author, cap: settings.longMemoryBytes };
  return transact(memory, (store) => {
    const outcome = stageReply(store, applying);
    if (isAllRejected(outcome)) return outcome;
    saveOutcome(store, applying, outcome);
    updateState(memory, () => ({ printed: undefined }));
    return outcome;
  });
}

export const isAllRejected = ({ changes, rejections }: Outcome): boolean =>
  changes.length === 0 && rejections.length > 0;
