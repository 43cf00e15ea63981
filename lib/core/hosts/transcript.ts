import { isAnswered, type Turn } from '#diary';
import { type Position, START } from '#store';
import { readBytes } from '#system';
import { alreadyRedacted, shortHash } from '#text';
import type { Redactor } from '../redact/redact.ts';
import { readLines } from './files.ts';
import type { Host } from './host.ts';
import { hostNamed } from './known.ts';
import { TurnBuilder } from './turn-builder.ts';

const ANCHOR_BYTES = 512;

/** `lastReply` is the closing reply as the hook was told it, for when the transcript lags. */
export type LastTurn = { lastReply?: string; isInProgress?: boolean };
/** `tops` are the worktree and the project's root. */
type Source = LastTurn & { host: string; path: string; tops: string[] };

const anchorAt = (path: string, end: number, size = Math.min(end, ANCHOR_BYTES)): string =>
  end === 0 ? '' : shortHash(readBytes(path, end - size, Buffer.alloc(size)).toString('latin1'), 8);

/** A transcript that was cut or replaced is read again from its start. */
export const validPosition = (path: string, position: Position): Position =>
  position.end >= 0 && position.end < 2 ** 50 && anchorAt(path, position.end) === position.anchor ? position : START;

export function searchForCompaction(host: Host, path: string, from: number): { isFound: boolean; end: number } {
  const [decode, result] = [host.createDecoder(path), { isFound: false, end: from }];
  for (const { bytes, end } of readLines(path, from)) {
    result.isFound ||= !!bytes && decode(bytes).some(({ kind }) => kind === 'compaction');
    result.end = end;
  }
  return result;
}

/** No text leaves here, so none is redacted. `isWanted` sees paths from `root`. */
export function listTurns(host: string, path: string, root = '', isWanted = (_turn: Turn) => true) {
  const listed: Pick<Turn, 'id' | 'at' | 'offset' | 'session'>[] = [];
  for (const turn of new TranscriptReader({ host, path, tops: [root] }).turns(alreadyRedacted))
    if (isWanted(turn)) listed.push({ id: turn.id, at: turn.at, offset: turn.offset, session: turn.session });
  return listed;
}

export class TranscriptReader {
  position: Position;
  skippedLines = 0;
  usage?: { tokens: number; window?: number };
  hasCompacted = false;
  hasFoundTurn = false;
  isDone = false;

  constructor(
    private readonly source: Source,
    private readonly before = START,
  ) {
    this.position = { ...before };
  }

  /** The turns that are new, and the last known one again if it has grown. */
  *turns(redact: Redactor): Generator<Turn> {
    const { lastReply, lastTurn, isOpen } = this.before;
    const needsLastTurn = isOpen || !(yield* this.read(lastReply, redact, true));
    if (needsLastTurn) yield* this.read(lastTurn, redact, false);
    this.position.anchor = anchorAt(this.source.path, this.position.end);
    this.isDone = true;
  }

  /** Returns false, having yielded nothing, if what is new belongs to a turn that began before `from`. */
  private *read(from: number, redact: Redactor, mayGiveUp: boolean): Generator<Turn, boolean> {
    const { host, path, tops } = this.source;
    const [decode, builder] = [hostNamed(host).createDecoder(path), new TurnBuilder(redact, tops)];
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
          if (event.kind === 'reply') replyOffset = builder.privateWords ? undefined : start;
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
    this.hasFoundTurn = true;
    this.position.isOpen = !isAnswered(turn) && turn.steps.at(-1)?.kind !== 'halt';
    if (this.position.isOpen && lastReply) builder.add({ kind: 'reply', text: lastReply });
    else turn.isInProgress = this.position.isOpen && isInProgress;
    return turn;
  }

  private addSubagentEdits(path: string, builder: TurnBuilder): void {
    const decode = hostNamed(this.source.host).createDecoder(path);
    for (const { bytes } of readLines(path, 0)) {
      for (const event of bytes ? decode(bytes) : []) if (event.kind === 'edit') builder.add(event);
      if (bytes) builder.learnFrom(bytes);
    }
  }
}
