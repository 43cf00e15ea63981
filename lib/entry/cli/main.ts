// The `carryover` command. Each subcommand is a file of its own, loaded only when it is called.
import { Command, CommanderError } from 'commander';
import { VERSION } from '../../core/store/program.ts';
import { asProblem, errorCode, UsageProblem } from '../../core/text/problem.ts';
import { defineCommands } from './commands.ts';
import { printProblem } from './output.ts';

const program = new Command('carryover')
  .description('Session memory for coding agents, kept as Markdown in your project')
  .version(VERSION)
  .showHelpAfterError('Run `carryover help [command]` for the usage.')
  .exitOverride();
defineCommands(program);

// A reader such as `head` may stop listening.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

export const finished = program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    printProblem(asProblem(error));
    process.exitCode = error instanceof UsageProblem ? 2 : 1;
  }
});
