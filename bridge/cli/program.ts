import { Command, CommanderError } from 'commander';
import { toFailure } from '../failure.js';
import { VERSION } from '../../core/version.js';
import { printError, printLines } from './terminal.js';

/** Adds one command. Its action imports what it needs, so that no command pays for another's start. */
export type Declare = (program: Command) => void;

/** A new command, of one word or of two, such as `leg bake`. */
export function subcommand(program: Command, words: string): Command {
  const [first, second] = words.split(' ');
  if (second === undefined) return program.command(first);
  return (program.commands.find((command) => command.name() === first) ?? program.command(first)).command(
    second,
  );
}

/** No failed print stops a run half-way. A reader may stop early, as `head` does, but a report that is lost fails the run. */
function watchOutput(): void {
  let lost: Error | undefined;
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (!/^(EPIPE|EOF|ERR_STREAM_DESTROYED)$/.test(error.code ?? '')) lost ??= error;
  });
  process.on('exit', () => {
    if (!lost) return;
    printError(`the report could not be written (${lost.message}). Free some space, or send it elsewhere.`);
    process.exitCode = 2;
  });
}

/** Parses the command line and runs it. A wrong call or a failure sets exit status 2. */
export async function runProgram(commands: readonly Declare[], args = process.argv.slice(2)): Promise<void> {
  const program = new Command('takeforge')
    .description('Finds and repairs what retargeting breaks in game animation.')
    .version(VERSION)
    .showHelpAfterError('Add --help to see how to call it.')
    .exitOverride();
  for (const declare of commands) declare(program);
  watchOutput();

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    const isWrongCall = error instanceof CommanderError;
    if (isWrongCall && error.exitCode === 0) return;
    const failure = isWrongCall
      ? { code: 'usage', message: error.message.replace(/^error: /, '') }
      : toFailure(error);
    if (!isWrongCall) printError(failure.message);
    if (args.includes('--json')) printLines([JSON.stringify({ error: failure })]);
    process.exitCode = 2;
  }
}
