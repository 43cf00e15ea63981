// Gathers a host's events into turns. Text is redacted here, as it comes in, and only then shortened.
import { relative, resolve } from 'node:path';
import type { Step, Turn } from '#diary';
import { turnId } from '#format';
import { pathWithin, realPath } from '#system';
import { alreadyRedacted, type Redacted, sharedCount, shorten, wordSet } from '#text';
import { type Redactor, withoutPrivate, withoutTokens } from '../redact/redact.ts';
import { answeredSecrets, excerptsIn } from '../redact/seen.ts';
import * as shell from '../shell/commands.ts';
import type { Prompt, Whereabouts } from './host.ts';

const TEXT_LIMIT = 24_000;
const OUTPUT_LIMIT = 12_000;
const COMMAND_LIMIT = 2000;
const STEP_LIMIT = 20_000;
/** A longer request stands by itself, and the reply before it need not be redacted again. */
const TERSE_LENGTH = 80;
const REPLY_NOT_KEPT = alreadyRedacted('(reply not kept, for a private passage)');

export class TurnBuilder {
  turn?: Turn;
  place: Whereabouts = {};
  /** The words of the turn's private passages. The agent may retell those in any words, so no reply is kept. */
  privateWords?: Set<string>;
  private lastReply = '';
  private readonly failedCommands = new Set<string>();

  constructor(
    private redact: Redactor,
    private readonly tops: readonly string[],
  ) {}

  /** A reply may repeat a secret from any tool's input or output, with nothing to say what it is. */
  learnFrom(line: Buffer): void {
    if (this.redact.learn) for (const excerpt of excerptsIn(line)) this.redact.learn(excerpt);
  }

  moveTo({ cwd = this.place.cwd, branch, session = this.place.session, at }: Whereabouts): void {
    const isNew = branch && branch !== this.place.branch;
    this.place = { cwd, branch: isNew ? withoutTokens(branch) : this.place.branch, session, at };
  }

  begin({ id, text, at, session, parent, isScripted = false }: Prompt, offset: number): Turn | undefined {
    const ended = this.turn;
    const previousReply = this.clean(text.length > TERSE_LENGTH || this.privateWords ? '' : this.lastReply, TEXT_LIMIT);
    this.redact = this.redact.forNewTurn?.() ?? this.redact;
    this.privateWords = undefined;
    const { branch, cwd } = this.place;
    const origin = { session: session ?? this.place.session, parent, branch, folder: cwd && this.locate('.') };
    const request = this.cleanPersonsWords(text, this.lastReply);
    this.turn = { id: turnId(id), at, offset, isScripted, ...origin, request, previousReply, steps: [] };
    this.lastReply = '';
    this.failedCommands.clear();
    return ended;
  }

  add(raw: Step<string>): void {
    if (raw.kind === 'reply') this.lastReply = raw.text;
    if (!this.turn) return;
    const { steps } = this.turn;
    const step = this.withoutRetelling(this.cleanStep(raw));
    this.turn.branch = this.place.branch;
    const last = steps.at(-1);
    // A host may record words that were typed in mid-turn twice.
    if (step.kind === 'remark' && steps.some((said) => said.kind === 'remark' && said.text === step.text)) return;
    if (raw.kind === 'command' && !raw.failed)
      for (const path of shell.rewrittenFiles(raw.command)) this.add({ kind: 'edit', path });
    if (step.kind === 'tool' && last?.kind === 'tool')
      Object.assign(last, { mayWrite: last.mayWrite || step.mayWrite, ran: step.ran ?? last.ran });
    else steps[Math.min(steps.length, STEP_LIMIT)] = step;
  }

  /** From the worktree or the project's root; undefined if it lies outside. */
  private locate(path: string): string | undefined {
    const { cwd = this.tops[0] ?? '' } = this.place;
    const full = resolve(cwd, path);
    const inProject = (form: string) => this.tops.map((top) => pathWithin(top, form)).find((it) => it !== undefined);
    // The host may have come in through a link, or the transcript may be from another place.
    return inProject(full) ?? inProject(resolve(realPath(cwd), relative(cwd, full))) ?? pathWithin(cwd, full);
  }

  private clean(text: string, limit: number): Redacted {
    return alreadyRedacted(text && shorten(this.redact(text), limit).trim());
  }

  private cleanPersonsWords(text: string, question: string): Redacted {
    const { kept, passages } = withoutPrivate(text);
    if (kept !== text) this.privateWords = new Set([...(this.privateWords ?? []), ...wordSet(passages.join(' '))]);
    for (const secret of answeredSecrets(question, text)) this.redact(`password="${secret}"`);
    return this.clean(text, TEXT_LIMIT);
  }

  /** Of a private turn there stay the person's words, and the edits and checks that share no word with the passages. */
  private withoutRetelling(step: Step): Step {
    const { privateWords } = this;
    if (!privateWords) return step;
    const isUnrelated = (text: string): boolean => sharedCount(wordSet(text), privateWords) === 0;
    if (step.kind === 'reply') return { kind: 'reply', text: REPLY_NOT_KEPT };
    if (step.kind === 'task') return { ...step, subject: alreadyRedacted('') };
    if (step.kind === 'edit' && isUnrelated(step.path)) return step;
    if (step.kind !== 'command') return ['remark', 'notice', 'halt'].includes(step.kind) ? step : { kind: 'tool' };
    const isPlainCheck = !step.failed && !shell.isCommit(step.command) && isUnrelated(`${step.folder} ${step.command}`);
    return isPlainCheck || shell.isForgetting(step.command) ? step : { kind: 'tool' };
  }

  private cleanStep(step: Step<string>): Step {
    const brief = (text: string): Redacted => this.clean(text, COMMAND_LIMIT);
    switch (step.kind) {
      case 'remark':
        return { kind: 'remark', text: this.cleanPersonsWords(step.text, this.lastReply) };
      case 'reply':
      case 'plan':
        return { kind: step.kind, text: this.clean(step.text, TEXT_LIMIT) };
      case 'answer': {
        const answer = this.cleanPersonsWords(step.answer, step.passedOver.length > 0 ? '' : step.question);
        return { ...step, answer, question: brief(step.question), passedOver: step.passedOver.map(brief) };
      }
      case 'task':
        return { ...step, subject: brief(step.subject) };
      case 'edit': {
        const path = this.locate(step.path);
        return path ? { kind: 'edit', path: brief(path) } : { kind: 'tool' };
      }
      case 'command': {
        if (step.failed) this.failedCommands.add(step.command);
        // Most output is never looked at, and so never kept.
        const isRead = this.failedCommands.has(step.command) || shell.isWorthReading(step.command);
        // After a failure, any command may be what puts it right.
        const isRemedy = this.failedCommands.size > 0 && !shell.isLookingAround(step.command);
        const ran = isRemedy && !isRead ? brief(step.command) : undefined;
        if (!isRead) return { kind: 'tool', mayWrite: shell.mayWrite(step.command), ran };
        const folder = brief(this.locate(step.folder || '.') ?? '');
        return { ...step, command: brief(step.command), output: this.clean(step.output, OUTPUT_LIMIT), folder };
      }
      default:
        return step.kind === 'tool' ? { kind: 'tool' } : step;
    }
  }
}
