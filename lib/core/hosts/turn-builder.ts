// Gathers a host's events into turns. Text is redacted here, as it comes in, and only then shortened.
import { turnId } from '../format/item.ts';
import { alreadyRedacted, type Redacted, type Redactor, withoutTokens } from '../redact/redact.ts';
import { isLookingAround, isWorthReading, mayWrite, rewrittenFiles } from '../shell/commands.ts';
import { keepEnds } from '../text/cut.ts';
import type { Step, Turn } from './turn.ts';

const TEXT_LIMIT = 24_000;
const OUTPUT_LIMIT = 12_000;
const COMMAND_LIMIT = 2000;
const STEP_LIMIT = 20_000;
const MAY_HOLD_SECRET = /pass|pw|secret|token|key|auth|:\/\/|mysql/i;
const SHOWS_SETTINGS = /\.env\b|\b(?:print)?env\b|credentials|\.(?:npmrc|netrc|pgpass)/;

export interface Prompt {
  kind: 'prompt';
  /** The same in every copy of the conversation. */
  id: string;
  text: string;
  at: number;
  session?: string;
  parent?: string;
  isScripted?: boolean;
}

/** What a host's decoder reports. Paths are as the host gave them. */
export type TranscriptEvent =
  | Prompt
  | Step<string>
  /** Holds from here on. */
  | { kind: 'place'; cwd?: string; branch?: string; session?: string; at?: number }
  | { kind: 'usage'; tokens: number; window?: number }
  | { kind: 'compaction' }
  /** Another transcript, whose edits belong to this turn. */
  | { kind: 'subagent'; path: string };

export type Place = Omit<Extract<TranscriptEvent, { kind: 'place' }>, 'kind'>;

/** Makes a path relative to the project; undefined if it lies outside. */
export type Locator = (path: string, cwd: string | undefined) => string | undefined;

export class TurnBuilder {
  turn?: Turn;
  private lastReply = '';
  place: Place = {};
  private readonly failedCommands = new Set<string>();
  private readonly redact: Redactor;
  private readonly locate: Locator;

  constructor(redact: Redactor, locate: Locator) {
    this.redact = redact;
    this.locate = locate;
  }

  moveTo(place: Place): void {
    const branch = place.branch && place.branch !== this.place.branch ? withoutTokens(place.branch) : this.place.branch;
    this.place = {
      cwd: place.cwd ?? this.place.cwd,
      branch,
      session: place.session ?? this.place.session,
      at: place.at,
    };
  }

  /** Begins a turn, and returns the one that this ends. */
  begin({ id, text, at, session, parent, isScripted = false }: Prompt, offset: number): Turn | undefined {
    const ended = this.turn;
    const lastStep = ended?.steps.findLast((step) => step.kind === 'reply');
    this.turn = {
      id: turnId(id),
      at,
      session: session ?? this.place.session,
      parent,
      branch: this.place.branch,
      folder: this.place.cwd && this.locate('.', this.place.cwd),
      isScripted,
      request: this.clean(text, TEXT_LIMIT),
      previousReply: lastStep?.text ?? this.clean(this.lastReply, TEXT_LIMIT),
      steps: [],
      isInProgress: false,
      offset,
    };
    this.lastReply = '';
    this.failedCommands.clear();
    return ended;
  }

  add(raw: Step<string>): void {
    if (!this.turn) {
      if (raw.kind === 'reply') this.lastReply = raw.text;
      return;
    }
    const { steps } = this.turn;
    const step = this.cleanStep(raw);
    this.turn.branch = this.place.branch;
    const last = steps.at(-1);
    // A host may record words that were typed in mid-turn twice.
    if (step.kind === 'remark' && steps.some((said) => said.kind === 'remark' && said.text === step.text)) return;
    if (raw.kind === 'command' && !raw.failed)
      for (const path of rewrittenFiles(raw.command)) this.add({ kind: 'edit', path });
    if (step.kind === 'tool' && last?.kind === 'tool' && last === steps.at(-1))
      Object.assign(last, { mayWrite: last.mayWrite || step.mayWrite, ran: step.ran ?? last.ran });
    else steps[Math.min(steps.length, STEP_LIMIT)] = step;
  }

  private clean(text: string, limit: number): Redacted {
    return alreadyRedacted(text && keepEnds(this.redact(text), limit).trim());
  }

  /** None of this is kept, but the reply may repeat a secret from it, with nothing to say what it is. */
  private learnSecrets({ command, output }: { command: string; output: string }): void {
    if (MAY_HOLD_SECRET.test(command)) this.redact(command.slice(0, COMMAND_LIMIT));
    if (SHOWS_SETTINGS.test(command)) this.redact(output.slice(0, OUTPUT_LIMIT));
  }

  private cleanStep(step: Step<string>): Step {
    const brief = (text: string): Redacted => this.clean(text, COMMAND_LIMIT);
    switch (step.kind) {
      case 'reply':
      case 'remark':
      case 'plan':
      case 'conclusion':
        return { kind: step.kind, text: this.clean(step.text, TEXT_LIMIT) };
      case 'answer':
        return {
          ...step,
          question: brief(step.question),
          answer: brief(step.answer),
          passedOver: step.passedOver.map(brief),
        };
      case 'task':
        return { ...step, subject: brief(step.subject) };
      case 'edit': {
        const path = this.locate(step.path, this.place.cwd);
        return path ? { kind: 'edit', path: brief(path) } : { kind: 'tool' };
      }
      case 'command': {
        if (step.failed) this.failedCommands.add(step.command);
        // Most output is never looked at, and so never kept.
        const isRead = this.failedCommands.has(step.command) || isWorthReading(step.command);
        // After a failure, any command may be what puts it right.
        const isRemedy = this.failedCommands.size > 0 && !isLookingAround(step.command);
        if (!isRead) this.learnSecrets(step);
        if (!isRead)
          return { kind: 'tool', mayWrite: mayWrite(step.command), ran: isRemedy ? brief(step.command) : undefined };
        const folder = brief(this.locate(step.folder || '.', this.place.cwd) ?? '');
        return { ...step, command: brief(step.command), output: this.clean(step.output, OUTPUT_LIMIT), folder };
      }
      case 'tool':
        return { kind: 'tool' };
      default:
        return step;
    }
  }
}
