// What each of Claude Code's tools did, going by its call and its result.
import { asFields, asList, asText, type Fields, passedOver, taskStep, textOf } from '../fields.ts';
import type { TranscriptEvent } from '../turn-builder.ts';

export interface ToolCall {
  name: string;
  input: Fields;
  /** Where the shell was before the call. The result's line has where it ended up. */
  cwd: string;
}

const EDITORS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
export const SHELLS = ['Bash', 'PowerShell'];
const OTHERS = ['Agent', 'Task', 'AskUserQuestion', 'ExitPlanMode', 'TodoWrite', 'TaskCreate', 'TaskUpdate'];
const REFUSAL = "The user doesn't want to proceed";
const DENIAL =
  /^(?:<tool_use_error>|Permission (?:to use|for this)|This command requires approval|\w+:\w+ hook error|\[Request interrupted)/;

export const isReported = (name: string): boolean => [EDITORS, SHELLS, OTHERS].some((names) => names.includes(name));

function refusalWords(output: string): TranscriptEvent[] {
  const words = /(?:the user said|reason for the rejection):\s*([\s\S]+)/i.exec(output)?.[1]?.split('\n\nNote: ')[0];
  return [words ? { kind: 'remark', text: words } : { kind: 'tool' }];
}

function commandEvent({ input, cwd }: ToolCall, output: string, result: Fields, failed: boolean): TranscriptEvent {
  // A command sent to the background has no outcome yet.
  if (input.run_in_background || result.backgroundTaskId || result.interrupted) return { kind: 'tool' };
  const { sha, branch } = asFields(asFields(result.gitOperation).commit);
  const printed = output || `${asText(result.stdout)}\n${asText(result.stderr)}`;
  // `git commit -q` prints nothing, but the host saw the commit.
  const quietCommit =
    sha && !printed.includes(`${asText(sha).slice(0, 7)}]`) ? `\n[${asText(branch) || 'HEAD'} ${asText(sha)}]` : '';
  return { kind: 'command', command: asText(input.command), output: printed + quietCommit, failed, folder: cwd };
}

function answerEvents(input: Fields, result: Fields): TranscriptEvent[] {
  return Object.entries(asFields(result.answers)).map(([question, given]) => {
    const asked = asList(result.questions ?? input.questions).find((each) => each.question === question);
    const options = asList(asked?.options);
    const chosen = options.find(({ label }) => label === given);
    const answer = [asText(given), asText(chosen?.description)].filter(Boolean).join(': ');
    return { kind: 'answer', question, answer, passedOver: passedOver(asText(given), options) };
  });
}

export function resultEvents(
  call: ToolCall | undefined,
  block: Fields,
  result: Fields,
  subagent: (id?: string) => TranscriptEvent[],
): TranscriptEvent[] {
  const output = textOf(block.content);
  const failed = block.is_error === true;
  if (failed && output.startsWith(REFUSAL)) return refusalWords(output);
  if (!call || (failed && (!SHELLS.includes(call.name) || DENIAL.test(output)))) return [{ kind: 'tool' }];
  const { name, input } = call;
  if (SHELLS.includes(name)) return [commandEvent(call, output, result, failed)];
  if (EDITORS.includes(name))
    return [{ kind: 'edit', path: asText(input.file_path ?? input.notebook_path ?? result.filePath) }];
  switch (name) {
    case 'AskUserQuestion':
      return answerEvents(input, result);
    case 'ExitPlanMode':
      return [{ kind: 'plan', text: asText(result.plan ?? input.plan) }];
    case 'TodoWrite':
      return asList(result.newTodos ?? input.todos).map(({ content, status }) => taskStep(content, content, status));
    case 'TaskCreate':
      return [taskStep(asFields(result.task).id, input.subject, 'pending')];
    case 'TaskUpdate':
      return [taskStep(input.taskId ?? result.taskId, input.subject, input.status ?? asFields(result.statusChange).to)];
    default:
      return subagent(asText(result.agentId) || /agentId: ([\w-]+)/.exec(output)?.[1]);
  }
}
