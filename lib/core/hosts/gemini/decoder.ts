// Gemini CLI's transcript is a log of operations. A message is written again whenever it changes, and a compression
// writes copies of the turns that it keeps, under new ids. Rewound turns still happened, so removals are ignored.

import { withoutElement } from '../../text/cut.ts';
import { asFields, asList, asNumber, asText, type Fields, parseJson, textOf } from '../fields.ts';
import type { Decoder } from '../host.ts';
import type { Prompt, TranscriptEvent } from '../turn-builder.ts';
import { toolEvents } from './tools.ts';

const ATTACHED = '\n--- Content from referenced files ---';
const NOT_TYPED =
  /^(?:<session_context>|<state_snapshot>|(?:System: )?Please continue\.$|System: Potential loop|I ran the following shell command:|Here is (?:a summary of changes in )?the user's editor context)/;
/** What the host has the model say to a summary. */
const AFTER_SUMMARY = 'Got it. Thanks for the additional context!';
const UNFINISHED = ['validating', 'scheduled', 'awaiting_approval', 'executing'];

/** Without what hooks injected, and without the files that `@path` brought in. */
export const typedPart = (prompt: string): string =>
  withoutElement(prompt.split(ATTACHED, 1)[0] ?? '', 'hook_context').trim();

class GeminiDecoder {
  private session?: string;
  /** A copy looks like a prompt. The next line tells: only a real one is followed by a time stamp or a fresh reply. */
  private held?: Prompt;
  /** The ids of messages and tool calls that have been reported. */
  private readonly seen = new Set<string>();

  decode(bytes: Buffer): TranscriptEvent[] {
    const { held } = this;
    this.held = undefined;
    if (bytes.toString('latin1', 0, 9) === '{"$patch"') return [];
    const line = asFields(parseJson(bytes));
    if (line.projectHash) this.session = asText(line.sessionId) || undefined;
    if (line.type === 'user') this.held = this.promptIn(line);
    if (line.type === 'gemini' && typeof line.content !== 'string' && !line.model) {
      return textOf(line.content) === AFTER_SUMMARY ? [{ kind: 'compaction' }] : [];
    }
    const events = line.type === 'gemini' ? this.fromModel(line) : haltIn(line);
    const isReal = line.type === 'gemini' || events.length > 0 || asFields(line.$set).lastUpdated;
    return held && isReal && this.isNew(held.id) ? [held, ...events] : events;
  }

  private isNew(id: string): boolean {
    return id === '' || (!this.seen.has(id) && !!this.seen.add(id));
  }

  private promptIn({ id, timestamp, content, displayContent }: Fields): Prompt | undefined {
    const parts = asList(content);
    if (parts.some((part) => part.functionResponse)) return undefined;
    const whole = textOf(displayContent) || textOf(content);
    const text = typedPart(whole) || (parts.some((part) => part.inlineData) ? '[image]' : '');
    if (!text || NOT_TYPED.test(text)) return undefined;
    const at = Date.parse(asText(timestamp));
    // Only a run with no terminal has the briefing in front of its prompt.
    const isScripted = whole.startsWith('<hook_context>');
    return { kind: 'prompt', id: asText(id) || `${at} ${text.length}`, text, at, session: this.session, isScripted };
  }

  private fromModel({ id, content, tokens, toolCalls }: Fields): TranscriptEvent[] {
    const events: TranscriptEvent[] = [];
    const [text, used] = [textOf(content), asNumber(asFields(tokens).input)];
    if (used > 0) events.push({ kind: 'usage', tokens: used });
    if (text.trim() && this.isNew(asText(id))) events.push({ kind: 'reply', text });
    for (const call of asList(toolCalls)) {
      // A skill that the person calls is filed under the reply that closed the turn before.
      if (call.name === 'activate_skill') continue;
      if (UNFINISHED.includes(asText(call.status))) events.push({ kind: 'tool' });
      else if (this.isNew(asText(call.id))) events.push(...toolEvents(call));
    }
    return events;
  }
}

function haltIn({ type, content }: Fields): TranscriptEvent[] {
  if (type === 'info' && content === 'Request cancelled.') return [{ kind: 'halt', reason: 'interrupted' }];
  return type === 'error' && textOf(content).includes('API Error') ? [{ kind: 'halt', reason: 'error' }] : [];
}

export function createDecoder(): Decoder {
  const decoder = new GeminiDecoder();
  return (line) => decoder.decode(line);
}
