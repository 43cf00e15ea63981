import { asFields, asList, asText, parseJson } from '../fields.ts';
import type { HookEvent, HookName, HookReply, Host } from '../host.ts';
import { readBytes } from '../lines.ts';
import { commandIn, commonEvent, jsonReply, payloadSchema } from '../protocol.ts';
import { transcriptSize } from '../transcript.ts';
import { createDecoder, typedPart } from './decoder.ts';

/** PreCompress is left out: it fires before every model request, and the transcript loses nothing to a compression. */
export const EVENT_NAMES: Partial<Record<HookName, string>> = {
  'session-start': 'SessionStart',
  prompt: 'BeforeAgent',
  stop: 'AfterAgent',
  'session-end': 'SessionEnd',
};

/** Assumed, since the host reports none. */
const CONTEXT_WINDOW = 1_048_576;
const TAIL_BYTES = 16 * 1024;

/** Unescaped, `@path` in a prompt makes the host send that file. */
export const withoutMentions = (text: string): string => text.replace(/(?<!\\)@/g, '\\@');

/** For `/name text` the terminal UI loads the skill, then submits the bare text: only the transcript has the name. */
function skillJustLoaded(transcript: string | undefined): string | undefined {
  const size = transcript && transcriptSize(transcript);
  if (!transcript || !size) return undefined;
  const tail = readBytes(transcript, Math.max(0, size - TAIL_BYTES), TAIL_BYTES).toString();
  const last = tail.split('\n').findLast((line) => line.startsWith('{"id"'));
  const [call] = asList(asFields(parseJson(Buffer.from(last ?? ''))).content);
  const { id, response } = asFields(call?.functionResponse);
  // The model's own calls have ids of another form.
  if (!asText(id).startsWith('activate_skill-')) return undefined;
  return /^<activated_skill name="([^"]+)"/.exec(asText(asFields(response).output))?.[1];
}

function parseEvent(payload: unknown): HookEvent {
  const fields = payloadSchema.parse(payload);
  const event = commonEvent(fields);
  const prompt = typedPart(event.prompt ?? '');
  const skill = prompt ? skillJustLoaded(event.transcript) : undefined;
  return {
    ...event,
    // A resumed session comes back without what hooks had injected.
    start: 'fresh',
    dropsContext: fields.source === 'clear',
    prompt,
    command: skill ? { name: skill, text: prompt === `Use the skill ${skill}` ? '' : prompt } : commandIn(prompt),
    contextWindow: CONTEXT_WINDOW,
  };
}

/** With no terminal, the briefing becomes part of the prompt. */
const formatReply = (hook: HookName, reply: HookReply): string =>
  jsonReply(
    EVENT_NAMES[hook],
    hook === 'session-start' ? { ...reply, context: withoutMentions(reply.context ?? '') } : reply,
  );

export const gemini: Host = {
  name: 'gemini',
  parseEvent,
  formatReply,
  measure: (injected) => injected.length,
  createDecoder,
  takesAnyLength: true,
  compactsSilently: true,
};
