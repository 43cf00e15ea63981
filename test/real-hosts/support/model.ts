// A model that says what the test has scripted, and keeps every request for the test to read.
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { ANSWERS, TOKEN_COUNT } from './protocols.ts';

const stringsIn = (value) =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap((member) => stringsIn(member));

/** Each API declares tools its own way, and Codex adds some among the messages. */
const toolsIn = (body) =>
  [body, ...(body.input ?? [])]
    .flatMap(({ tools }) => tools ?? [])
    .flatMap((tool) => tool.functionDeclarations ?? tool.tools ?? tool)
    .map(({ name, type }) => name ?? type);

export class ScriptedModel {
  /** Each is `{ path, credential, body, text, tools }`, where `text` is all the words in the request. */
  requests = [];
  readonly server = createServer((request, response) => void this.serve(request, response).catch(() => response.end()));
  /** For what the script does not cover: titles, summaries, and whatever else a host asks on the side. */
  otherwise = (_request) => 'Understood.';
  private script = [];

  /** The agent's next answers: words, `{ text, tool, tokens }`, or a function from the request to either. */
  willSay(...answers) {
    this.script.push(...answers);
  }

  /** The requests that hold this text. */
  asked(text) {
    return this.requests.filter((request) => request.text.includes(text));
  }

  private async serve(incoming, response) {
    const path = incoming.url.split('?')[0];
    const raw = await readText(incoming);
    const format = Object.entries(ANSWERS).find(([ending]) => path.endsWith(ending))?.[1];
    if (!format) return /count_?tokens/i.test(path) ? response.end(TOKEN_COUNT) : response.writeHead(404).end();
    const body = JSON.parse(raw);
    const { authorization, 'x-api-key': key, 'x-goog-api-key': googleKey } = incoming.headers;
    const credential = authorization?.replace('Bearer ', '') ?? key ?? googleKey;
    const request = { path, credential, body, text: stringsIn(body).join('\n'), tools: toolsIn(body) };
    this.requests.push(request);
    const next = (request.tools.length > 0 && this.script.shift()) || this.otherwise;
    const answer = typeof next === 'function' ? next(request) : next;
    if (answer.status) return response.writeHead(answer.status).end(JSON.stringify({ error: answer.error }));
    const said = format(typeof answer === 'string' ? { text: answer } : answer, body);
    const type = Buffer.isBuffer(said)
      ? 'application/vnd.amazon.eventstream'
      : said.startsWith('{')
        ? 'application/json'
        : 'text/event-stream';
    response.writeHead(200, { 'content-type': type }).end(said);
  }
}
