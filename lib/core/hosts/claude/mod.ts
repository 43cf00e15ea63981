// A Claude Code mod, which the host loads as it stands. It carries the curator's requests to the session's own model
// client and brings the replies back. `carryover relay` decides all else, and says nothing where `init` was not run.
// It also shows the answer to /memories, which the host would present as a blocked prompt if a hook gave it.

interface Engine {
  plugin: { root: string };
  env: { get(name: string): Promise<string | undefined>; set(name: string, value?: string): Promise<unknown> };
  clock: { after(milliseconds: number, action: () => void): { cancel(): void } };
  process: { run(command: string[], options: object): Promise<{ stdout: string }> };
  model: { complete(request: object): Promise<object> };
  session: { waitUntil(work: Promise<void>): void; id(): Promise<string>; cwd(): Promise<string> };
}
type Event = { session_id: string; transcript_path: string; cwd: string; command: string; args: string };
type Handler = ($: Engine, event: Event, next: (event: Event) => Promise<unknown>) => Promise<unknown>;

const TURNS_PER_BATCH = 5;
const IDLE_MS = 45_000;

let turns = 0;
let idle: { cancel(): void } | undefined;
let folder: string | undefined;
let isBlocked = false;

async function relay($: Engine, transcript: string): Promise<void> {
  const command = ['node', `${$.plugin.root}/hooks/cli.cjs`, 'relay'];
  turns = 0;
  try {
    for (let answer: object | undefined; ; ) {
      const stdin = JSON.stringify({ transcript, answer });
      const { stdout } = await $.process.run(command, { cwd: folder, stdin, timeoutMs: 120_000 });
      const { id, request } = JSON.parse(stdout);
      if (!request) return;
      // Spelled out, so that the host can see that no conversation is sent along.
      const { model, system, prompt, maxTokens, timeoutMs } = request;
      const answering = $.model.complete({ model, system, prompt, maxTokens, timeoutMs, effort: 'low' });
      answer = { id, ...(await answering.catch((error) => ({ reason: String(error) }))) };
    }
  } catch {
    isBlocked = true;
  }
}

/** Tells the hooks whether this session needs their worker, and returns how it is to be served. */
async function announce($: Engine, event: Event) {
  const isScripted = !!(await $.env.get('CLAUDE_CODE_ENTRYPOINT'))?.startsWith('sdk-');
  const isOnToken = !!(await $.env.get('CLAUDE_CODE_OAUTH_TOKEN'));
  // A script ends before any timer, so it is left to the worker, unless only the session has the credential.
  const isServed = !isBlocked && (!isScripted || isOnToken);
  await $.env.set('CARRYOVER_MOD_SESSION', isServed ? event.session_id : undefined);
  await $.env.set('CARRYOVER_ON_TOKEN', isOnToken ? '1' : undefined);
  return { isServed, isScripted };
}

export function register(on: (name: string, handler: Handler) => void): void {
  on('command.run', async ($, event, next) => {
    if (!/^(?:carryover:)?memories$/.test(event.command)) return next(event);
    const [session_id, cwd] = [await $.session.id(), await $.session.cwd()];
    const stdin = JSON.stringify({ session_id, cwd, command_name: event.command, command_args: event.args });
    const ran = await $.process.run(['node', `${$.plugin.root}/hooks/slash-command.cjs`], { stdin }).catch(() => {});
    const text = JSON.parse(ran?.stdout || '{}').reason;
    return text ? { text, isTextDisplayOnly: true } : next(event);
  });
  on('classic.SessionStart', async ($, event, next) => {
    folder ??= event.cwd;
    const { isServed, isScripted } = await announce($, event);
    const result = await next(event);
    if (isServed && isScripted) $.session.waitUntil(relay($, event.transcript_path));
    else if (isServed) $.clock.after(0, () => relay($, event.transcript_path));
    return result;
  });
  on('classic.Stop', async ($, event, next) => {
    const { isServed } = await announce($, event);
    const result = await next(event);
    idle?.cancel();
    if (isServed) idle = $.clock.after(++turns < TURNS_PER_BATCH ? IDLE_MS : 0, () => relay($, event.transcript_path));
    return result;
  });
}
