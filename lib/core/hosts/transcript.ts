// Reads a transcript from a cursor, turn by turn.
import { statSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { isAnswered, type Turn } from '../diary/turn.ts';
import type { Redactor } from '../redact/redact.ts';
import { type Position, START } from '../store/cursors.ts';
import { realPath } from '../store/folder.ts';
import { shortHash } from '../text/index.ts';
import type { Host } from './host.ts';
import { readBytes, readLines } from './lines.ts';
import { type Locator, TurnBuilder } from './turn-builder.ts';

const ANCHOR_BYTES = 512;

interface Source {
  host: Host;
  path: string;
  redact: Redactor;
  locate: Locator;
  /** The closing reply as the hook was told it, for when the transcript lags. */
  lastReply?: string;
  /** The last turn is still running. */
  isInProgress?: boolean;
}

function within(folder: string, path: string): string | undefined {
  const inner = relative(folder, path).replaceAll('\\', '/');
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner;
}

/** `tops` are the worktree and the project's root. */
export function locatorFor(...tops: string[]): Locator {
  const inProject = (path: string) => tops.map((top) => within(top, path)).find((inner) => inner !== undefined);
  return (path, cwd = tops[0] ?? '') => {
    const full = resolve(cwd, path);
    // The host may have come in through a link, or the transcript may be from another place.
    return inProject(full) ?? inProject(resolve(realPath(cwd), relative(cwd, full))) ?? within(cwd, full);
  };
}

/** Undefined if there is no such file. */
export function transcriptSize(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : undefined;
}

const anchorAt = (path: string, end: number, size = Math.min(end, ANCHOR_BYTES)): string =>
  end === 0 ? '' : shortHash(readBytes(path, end - size, size).toString('latin1'), 8);

/** A transcript that was cut or replaced is read again from its start. */
export const validPosition = (path: string, position: Position): Position =>
  position.end >= 0 && position.end < 2 ** 50 && anchorAt(path, position.end) === position.anchor ? position : START;

/** Whether a compaction follows `from`, and where to search from next time. */
export function searchForCompaction(host: Host, path: string, from: number): { isFound: boolean; end: number } {
  const [decode, result] = [host.createDecoder(path), { isFound: false, end: from }];
  for (const { bytes, end } of transcriptSize(path) ? readLines(path, from) : []) {
    result.isFound ||= !!bytes && decode(bytes).some(({ kind }) => kind === 'compaction');
    result.end = end;
  }
  return result;
}

export class TranscriptReader {
  /** Where to go on from, once `turns` has run to its end. */
  position: Position;
  skippedLines = 0;
  /** The size of the context at the last reply. */
  usage?: { tokens: number; window?: number };
  hasCompacted = false;
  /** The turn in hand is the transcript's last. */
  isAtEnd = false;

  constructor(
    private readonly source: Source,
    private readonly before = START,
  ) {
    this.position = { ...before };
  }

  /** The turns that are new, and the last known one again if it has grown. */
  *turns(): Generator<Turn> {
    const { lastReply, lastTurn, isOpen } = this.before;
    const needsLastTurn = isOpen || !(yield* this.read(lastReply, true));
    if (needsLastTurn) yield* this.read(lastTurn, false);
    this.position.anchor = anchorAt(this.source.path, this.position.end);
  }

  /** Returns false, having yielded nothing, if what is new belongs to a turn that began before `from`. */
  private *read(from: number, mayGiveUp: boolean): Generator<Turn, boolean> {
    const { host, path, redact, locate } = this.source;
    const decode = host.createDecoder(path);
    const builder = new TurnBuilder(redact, locate);
    let replyOffset: number | undefined;
    // Silent lines may hold a prompt that the decoder is keeping back, or settings for it, so they are read again.
    let silentFrom = from;
    for (const { bytes, start, end } of readLines(path, from)) {
      const isNew = start >= this.before.end;
      if (!bytes && isNew) this.skippedLines++;
      const events = bytes ? decode(bytes) : [];
      for (const event of events) {
        if (event.kind === 'place') builder.moveTo(event);
        else if (event.kind === 'usage') this.usage = { ...event, window: event.window ?? this.usage?.window };
        else if (event.kind === 'compaction') this.hasCompacted ||= isNew;
        else if (event.kind === 'prompt') {
          this.position.lastTurn = replyOffset ?? silentFrom;
          replyOffset = undefined;
          const ended = builder.begin(event, this.position.lastTurn);
          if (ended) yield ended;
        } else if (mayGiveUp && isNew && !builder.turn && this.before.end > 0) return false;
        else if (event.kind === 'subagent') this.addSubagentEdits(event.path, builder);
        else {
          if (event.kind === 'reply') replyOffset = builder.hidesReply ? undefined : start;
          // Work that no prompt began, as after a summary or on a schedule, is a turn too.
          const { at } = builder.place;
          if (event.kind === 'tool' && from === 0 && !builder.turn && at)
            builder.begin({ kind: 'prompt', id: `unasked ${at}`, text: '', at }, 0);
          builder.add(event);
        }
      }
      if (bytes) builder.learnFrom(bytes);
      if (events.some(({ kind }) => kind !== 'place')) silentFrom = end;
      this.position.end = end;
    }
    this.position.lastReply = replyOffset ?? silentFrom;
    if (builder.turn) yield this.finish(builder, builder.turn);
    return true;
  }

  private finish(builder: TurnBuilder, turn: Turn): Turn {
    const { lastReply, isInProgress = false } = this.source;
    this.isAtEnd = true;
    this.position.isOpen = !isAnswered(turn) && turn.steps.at(-1)?.kind !== 'halt';
    if (this.position.isOpen && lastReply) builder.add({ kind: 'reply', text: lastReply });
    else turn.isInProgress = this.position.isOpen && isInProgress;
    return turn;
  }

  private addSubagentEdits(path: string, builder: TurnBuilder): void {
    if (transcriptSize(path) === undefined) return;
    const decode = this.source.host.createDecoder(path);
    for (const { bytes } of readLines(path, 0)) {
      for (const event of bytes ? decode(bytes) : []) if (event.kind === 'edit') builder.add(event);
      if (bytes) builder.learnFrom(bytes);
    }
  }
}
