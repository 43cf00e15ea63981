import type { HookEvent, HookName, Host } from '../host.ts';
import { commandIn, commonEvent, jsonReply, payloadSchema, registrations } from '../protocol.ts';
import { createDecoder, typedPart } from './decoder.ts';

export const EVENT_NAMES: Partial<Record<HookName, string>> = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  stop: 'Stop',
  'pre-compact': 'PreCompact',
  'session-end': 'SessionEnd',
};

export const REGISTRATIONS = registrations(EVENT_NAMES, ['session-start', 'prompt']);

/** The environment is no guide: in the terminal UI, hooks get that of the first launch, wherever it was. */
function parseEvent(payload: unknown): HookEvent {
  const event = commonEvent(payloadSchema.parse(payload));
  const prompt = typedPart(event.prompt ?? '');
  return { ...event, prompt, command: commandIn(prompt) };
}

export const codex: Host = {
  name: 'codex',
  parseEvent,
  formatReply: (hook, reply, event) => jsonReply(EVENT_NAMES[hook] ?? event?.name, reply),
  measure: (injected) => Buffer.byteLength(injected),
  createDecoder,
};
