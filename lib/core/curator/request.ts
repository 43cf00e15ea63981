// The next request for the model. It stands alone, so that any model or person can answer it.
import * as z from 'zod/mini';
import { hasLostFiles } from '../../old/briefing/lost-files.ts';
import { LINE_OVERHEAD } from '../../old/memory/condense.ts';
import { ITEM_LIMIT, type Item } from '../../old/memory/item.ts';
import type { Memory } from '../../old/store/memory.ts';
import { LOCAL } from '../store/layout.ts';
import type { Project } from '../store/project.ts';
import { readQueue } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { cut } from '../text/cut.ts';
import { type BatchTurn, leadIn, nextInQueue, readTurns } from './batch.ts';
import { DEFAULT_CRITERIA, readCriteria } from './criteria.ts';
import { isConsolidationDue } from './due.ts';
import { type Group, knownForConsolidating, knownForWriting } from './known.ts';
import { CONSOLIDATE_TASK, consolidateReply, retryNote, WRITE_REPLY, WRITE_TASK } from './prompts.ts';
import { type Asked, readState } from './state.ts';
import { isUnplaced, type View, viewOf } from './view.ts';

/** Shares of a request. The turns get what the criteria and the known facts leave. */
const SHARE = { criteria: 0.2, known: 0.3 };
/** With the ending that says who said it. */
const USUAL_FACT = 115;
const MOST_LINES = 100;

/** It quotes the model, so it lies where forgetting deletes it. */
export const RETRY_FILE = `${LOCAL.cache}/retry.json`;
const retrySchema = z.object({ turns: z.array(z.string()), rejected: z.array(z.string()) });

export interface Request {
  text: string;
  asked: Asked;
  turns: BatchTurn[];
  /** False if nothing is waiting. */
  isDue: boolean;
}

export const forgettingsIn = (store: Memory): number => store.ledger.entries('forgotten').length;

export function nextRequest(project: Project, settings: Settings, store: Memory): Request {
  const view = viewOf(store, project.marker?.author);
  const size = settings['curator.requestChars'];
  const given = store.tolerate(() => readCriteria(store.folder)) ?? DEFAULT_CRITERIA;
  const criteria = `## Criteria\n\n<criteria>\n${cut(store.redact(given).trim(), size * SHARE.criteria)}\n</criteria>`;
  const queue = readQueue(store.folder);
  const retry = store.folder.readState(RETRY_FILE, retrySchema);
  const retried = nextInQueue(
    store,
    queue.filter(({ turn }) => retry?.turns.includes(turn)),
  );
  const waiting = retried.length > 0 ? retried : nextInQueue(store, queue);
  const state = readState(store.folder);
  const finish = (parts: string[], items: Item[], turns: BatchTurn[], kind: Asked['kind']): Request => ({
    text: `${parts.filter(Boolean).join('\n\n')}\n`.toWellFormed(),
    asked: {
      kind,
      turns: turns.map(({ turn }) => turn),
      items: items.map(({ id }) => id),
      dates: [...new Set([...items, ...turns].map(({ date }) => date))],
      forgettings: forgettingsIn(store),
      isRetry: retried.length > 0,
    },
    turns,
    isDue: kind === 'consolidate' || turns.length > 0,
  });

  if (retried.length === 0 && isConsolidationDue(state, waiting.length > 0)) {
    const locked = view.page.filter(view.lockOn).reduce((sum, { text }) => sum + text.length + LINE_OVERHEAD, 0);
    const lines = Math.floor((settings.longMemoryBytes - locked) / (USUAL_FACT + LINE_OVERHEAD));
    const reply = consolidateReply(Math.min(MOST_LINES, Math.max(1, lines)));
    const room = size - CONSOLIDATE_TASK.length - criteria.length - reply.length;
    const known = listFacts(knownForConsolidating(view), room, view, project);
    return finish([CONSOLIDATE_TASK, criteria, known.text, reply], known.items, [], 'consolidate');
  }
  const reply = [WRITE_REPLY, retried.length > 0 && retry ? retryNote(retry.rejected) : ''];
  const room = size - WRITE_TASK.length - criteria.length - reply.join().length;
  const previous = state.lastTurns?.find(({ path, turn }) => path === waiting[0]?.path && turn !== waiting[0]?.turn);
  const before = [
    lastState(view, store, waiting[0]),
    quoted('agent', leadIn(project, store, previous).slice(-room / 20)),
  ];
  const lead = before.some(Boolean) ? ['## Just before the new turns\n', ...before].filter(Boolean).join('\n') : '';
  const turns = readTurns(project, store, waiting, retried.length > 0 ? room : room * (1 - SHARE.known) - lead.length);
  const shown = `## New turns\n\n${turns.map(turnText).join('\n\n')}`;
  const known = listFacts(knownForWriting(view, turns), room - shown.length - lead.length, view, project);
  return finish([WRITE_TASK, criteria, known.text, lead, shown, ...reply], known.items, turns, 'write');
}

const quoted = (who: string, text: string): string => text && `${who}: ${JSON.stringify(text)}`;

function lastState({ standing }: View, store: Memory, first: { turn: string; date: string } | undefined): string {
  const session = first && store.day(first.date).find(`${first.turn}.0`)?.session;
  const state = [...standing.values()].find((item) => item.kind === 'state' && item.session === session);
  return quoted('task and state', state?.text ?? '');
}

function turnText({ turn, done, lines }: BatchTurn, index: number, all: readonly BatchTurn[]): string {
  const marks = [
    `${done.date} ${done.time}`,
    done.branch && `branch ${cut(done.branch, 80)}`,
    index > 0 && all[index - 1]?.done.session !== done.session && 'another session',
  ];
  const heading = `### turn ${turn} = T${index + 1} (${marks.filter(Boolean).join(', ')})`;
  return [heading, ...lines.map(({ who, text }) => quoted(who, text))].join('\n');
}

/** Each fact once, with its handle, for as long as there is room. */
function listFacts(
  groups: readonly Group[],
  room: number,
  view: View,
  project: Project,
): { text: string; items: Item[] } {
  const items: Item[] = [];
  let text = '## Known facts';
  for (const [heading, group] of groups) {
    let title = `\n\n### ${heading}`;
    for (const item of group) {
      const marks = [
        kindOf(item),
        item.date,
        item.scope === 'task' && 'task',
        item.section === 'pending' && item.branch && `branch ${cut(item.branch, 80)}`,
        view.lockOn(item) && 'locked',
        hasLostFiles(project, item) && 'its files are gone',
      ];
      const label = `M${items.length + 1} (${marks.filter(Boolean).join(', ')})`;
      const line = `${title}\n${quoted(label, cut(item.text, ITEM_LIMIT))}`;
      if (items.includes(item) || text.length + line.length > room) continue;
      items.push(item);
      text += line;
      title = '';
    }
  }
  return { text: items.length > 0 ? text : `${text}\n\nThere are none yet.`, items };
}

function kindOf(item: Item): string {
  if (isUnplaced(item)) return 'imported note, in need of a kind';
  if (item.kind === 'habit') return 'habit or setup';
  if (item.kind === 'wrong-turn') return item.kind;
  return { decided: 'decision', encountered: 'lesson', pending: 'open', done: 'done' }[item.section];
}
