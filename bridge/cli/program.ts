import { Command, CommanderError } from 'commander';
import { toFailure } from '../failure.js';
import { VERSION } from '../package.js';
import { printError, printLines } from './terminal.js';

/** Adds one command. Its action imports what it needs, so that no command pays for another's start. */
export type Declare = (program: Command) => void;

/** Parses the command line and runs it. A wrong call or a failure sets exit status 2. */
export async function runProgram(commands: readonly Declare[]): Promise<void> {
  const program = new Command('takeforge')
    .description('Finds and repairs what retargeting breaks in game animation.')
    .version(VERSION)
    .showHelpAfterError('Add --help to see how to call it.')
    .exitOverride();
  for (const declare of commands) declare(program);
  // A reader that stops early, as `head` does, must not stop a run half-way.
  process.stdout.on('error', () => {});

  try {
    await program.parseAsync();
  } catch (error) {
    const isWrongCall = error instanceof CommanderError;
    if (isWrongCall && error.exitCode === 0) return;
    const failure = isWrongCall
      ? { code: 'usage', message: error.message.replace(/^error: /, '') }
      : toFailure(error);
    if (!isWrongCall) printError(failure.message);
    if (process.argv.includes('--json')) printLines([JSON.stringify({ error: failure })]);
    process.exitCode = 2;
  }
}
