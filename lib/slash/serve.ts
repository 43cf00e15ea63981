import type { HookReply } from '../hosts/host.ts';
import { ownCommandName } from '../hosts/slash-commands.ts';
import type { Hook } from '../pipeline/hook.ts';
import { readInstalled } from '../store/installed.ts';
import { asProblem } from '../text/problem.ts';

type Serve = (hook: Hook, text: string) => HookReply | Promise<HookReply>;

const COMMANDS = new Map<string, () => Promise<{ serve: Serve }>>([
  ['reload-memory', () => import('./reload-memory.ts')],
  ['remember', () => import('./remember.ts')],
  ['recall', () => import('./recall.ts')],
  ['forget', () => import('./forget.ts')],
  ['handoff', () => import('./handoff.ts')],
]);

export async function serveSlashCommand(hook: Hook): Promise<HookReply | undefined> {
  const { name = '', text = '' } = hook.event.command ?? {};
  const load = COMMANDS.get(ownCommandName(name) ?? '');
  if (!load || readInstalled(hook.project).foreignCommands.includes(name)) return undefined;
  try {
    return await (await load()).serve(hook, text.trim());
  } catch (error) {
    const { message, fix } = asProblem(error);
    const notice = `Carryover: ${message} ${fix}`;
    return { context: `${notice} Tell the user this, and do nothing else.`, notice };
  }
}
