import { commandBody, PROGRAM, SIGNATURE, type SlashCommand } from '../slash-commands.ts';

/** From the root, or from a session that was started up to four folders down. */
const SAVING_HANDOFFS = [0, 1, 2, 3, 4].map(
  (depth) => `Bash(${PROGRAM.replace(' ', ` ${'../'.repeat(depth)}`)} handoff:*)`,
);

/** The arguments are left to the hook: `$ARGUMENTS` would be pasted into a shell unquoted. */
export function commandFile(command: SlashCommand, signature = SIGNATURE, program = PROGRAM): string {
  const { name, description, hint } = command;
  return [
    '---',
    `description: ${description}`,
    // A hint must be quoted, and projects differ on the kind of quotes.
    '# prettier-ignore',
    `argument-hint: ${JSON.stringify(hint)}`,
    'disable-model-invocation: true',
    ...(name === 'handoff' ? [`allowed-tools: ${SAVING_HANDOFFS.join(', ')}`] : []),
    '---\n',
    ...(signature ? [`${signature}\n`] : []),
    commandBody(command, program),
  ].join('\n');
}
