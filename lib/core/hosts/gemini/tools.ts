// What each of Gemini CLI's tools did, going by its finished call.

import { asFields, asList, asText, type Fields, parseJson, passedOver } from '../fields.ts';
import type { TranscriptEvent } from '../turn-builder.ts';

const REPORT_LINE = /^(?:Exit Code|Signal|Background PIDs|Process Group PGID): /;

/** A command that fails is still a successful call: the exit code is among the lines that follow its output. */
function commandEvent(args: Fields, result: string): TranscriptEvent {
  const lines = result
    .replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '')
    .replace(/^Output: (?:\(empty\)$)?/m, '')
    .split('\n');
  const report = lines.splice(lines.findLastIndex((line) => !REPORT_LINE.test(line)) + 1);
  const failed = report.some((line) => /^Exit Code: -?[1-9]/.test(line));
  return {
    kind: 'command',
    command: asText(args.command),
    output: lines.join('\n'),
    failed,
    folder: asText(args.dir_path),
  };
}

function answerEvents(args: Fields, result: string): TranscriptEvent[] {
  const answers = asFields(asFields(parseJson(Buffer.from(result))).answers);
  return asList(args.questions).flatMap(({ question, options }, index) => {
    const answer = asText(answers[index]);
    const labels = asList(options).map(({ label }) => asText(label));
    return answer ? { kind: 'answer', question: asText(question), answer, passedOver: passedOver(answer, labels) } : [];
  });
}

export function toolEvents(call: Fields): TranscriptEvent[] {
  const args = asFields(call.args);
  const { output, error } = asFields(asFields(asList(call.result)[0]?.functionResponse).response);
  if (call.status !== 'success' || error || args.is_background) return [{ kind: 'tool' }];
  switch (call.name) {
    case 'run_shell_command':
      return [commandEvent(args, asText(output))];
    case 'replace':
    case 'write_file':
      return [{ kind: 'edit', path: asText(args.file_path) }];
    case 'write_todos':
      return asList(args.todos).map(({ description, status }) => ({
        kind: 'task',
        id: asText(description),
        subject: asText(description),
        isDone: status === 'completed' || status === 'cancelled',
      }));
    case 'ask_user':
      return [{ kind: 'tool' }, ...answerEvents(args, asText(output))];
    case 'exit_plan_mode': {
      const feedback = /^Plan rejected\. User feedback: (.+)/.exec(asText(output))?.[1];
      return [feedback ? { kind: 'remark', text: feedback } : { kind: 'tool' }];
    }
    default:
      return [{ kind: 'tool' }];
  }
}
