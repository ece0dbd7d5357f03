import { findInputs } from '../workspace/inputs.js';
import { hasFailed, type Operation, type Outcome } from '../operations/operation.js';
import { runOnInputs, type Summary } from '../operations/run.js';
import { VERSION } from '../package.js';
import { Progress } from './progress.js';
import { indent, printError, printLines, printWarning, styled } from './terminal.js';

export interface RunFlags {
  readonly json?: boolean;
  readonly jobs?: number;
}

/** How a run reads on a terminal. Both return lines that are already safe to print. */
export interface Presenter<Result> {
  /** Goes under the file's name. No lines leaves the file out. */
  file(result: Result): string[];
  summary(summary: Summary): string[];
}

/** Runs an operation and prints each file's outcome as it arrives. A failed file sets exit status 2. */
export async function reportRun<Options, Result>(
  operation: Operation<Options, Result>,
  paths: readonly string[],
  options: Options,
  { json, jobs }: RunFlags,
  presenter: Presenter<Result>,
): Promise<Summary> {
  const filter = operation.filter(options);
  const inputs = findInputs(paths, filter);
  let separator = '';
  const print = (outcome: Outcome<Result>): void => {
    if (json) process.stdout.write(`${separator}\n${JSON.stringify(outcome)}`);
    separator = ',';
    if (hasFailed(outcome)) return printError(`${outcome.file}: ${outcome.error.message}`);
    const lines = json ? [] : presenter.file(outcome);
    if (lines.length > 0) printLines([styled(outcome.file, 'bold'), ...indent(lines), '']);
  };

  if (json) process.stdout.write(`{"tool":"${operation.name}","version":"${VERSION}","files":[`);
  const progress = new Progress(inputs.length);
  const summary = await runOnInputs(operation, inputs, options, {
    jobs,
    onWarning: printWarning,
    onOutcome: (outcome) => progress.advance(() => print(outcome)),
  });
  if (json) printLines([`\n],"summary":${JSON.stringify(summary)}}`]);
  else if (inputs.length === 0)
    printLines([`Nothing to do: found no ${filter.extensions.join(', ')} files.`]);
  else if (summary.failed < inputs.length || inputs.length > 1) printLines(presenter.summary(summary));
  if (summary.failed > 0) process.exitCode = 2;
  return summary;
}
