// How each maker's API says one answer: `{ text?, tool?: { name, input }, tokens? }`.
import { randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';

const stream = (events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('');

function anthropic({ text, tool, tokens = 100 }, { model, stream: isStreamed }) {
  const blocks = [
    text && [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ],
    tool && [
      { type: 'tool_use', id: `toolu_${randomUUID()}`, name: tool.name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(tool.input) },
    ],
  ].filter(Boolean);
  const usage = { input_tokens: tokens, output_tokens: 10 };
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage };
  if (!isStreamed) return JSON.stringify({ ...message, content: [{ type: 'text', text }], stop_reason: 'end_turn' });
  return stream([
    { type: 'message_start', message },
    ...blocks.flatMap(([block, delta], index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]);
}

/** Bedrock sends Anthropic's events in binary frames: lengths, headers and payload, with two checksums. */
function bedrock(answer, body) {
  const uint32 = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const checked = (...parts) => Buffer.concat([...parts, uint32(crc32(Buffer.concat(parts)))]);
  const header = ([name, value]) =>
    Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]);
  const headers = Buffer.concat(Object.entries({ ':event-type': 'chunk', ':message-type': 'event' }).map(header));
  const frames = anthropic(answer, { ...body, stream: true })
    .match(/(?<=^data: ).*/gm)
    .map((event) => {
      const payload = Buffer.from(JSON.stringify({ bytes: Buffer.from(event).toString('base64') }));
      return checked(checked(uint32(headers.length + payload.length + 16), uint32(headers.length)), headers, payload);
    });
  return Buffer.concat(frames);
}

function openai({ text, tool, tokens = 100 }) {
  const id = randomUUID();
  const items = [
    text && { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] },
    // Current models call every tool from a script.
    tool && {
      type: 'custom_tool_call',
      call_id: `call_${id}`,
      name: 'exec',
      input: `text(await tools.${tool.name}(${JSON.stringify(tool.input)}));`,
    },
  ].filter(Boolean);
  const usage = { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 };
  return stream([
    { type: 'response.created', response: { id } },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id, usage } },
  ]);
}

function google({ text, tool, tokens = 100 }) {
  const parts = [text && { text }, tool && { functionCall: { name: tool.name, args: tool.input } }].filter(Boolean);
  return {
    candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 10, totalTokenCount: tokens + 10 },
  };
}

/** Requests for an answer, by the end of their path. */
export const ANSWERS = {
  '/messages': anthropic,
  '/invoke': anthropic,
  '/invoke-with-response-stream': bedrock,
  ':rawPredict': anthropic,
  ':streamRawPredict': anthropic,
  '/responses': openai,
  ':streamGenerateContent': (answer) => stream([google(answer)]),
  ':generateContent': (answer) => JSON.stringify(google(answer)),
};

export const TOKEN_COUNT = JSON.stringify({ input_tokens: 100, totalTokens: 100 });
