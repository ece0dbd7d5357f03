import { withoutDetails, type Block } from '../../core/pipeline/blocks.js';
import { VERSION } from '../../core/version.js';
import type { FileOutcome } from '../../schemas/generated/run.js';
import { hasFailed, type Outcome } from '../operations/operation.js';
import { execute, type Run, type RunEnd, type Summary } from '../operations/run.js';
import { BlockPrinter } from './blocks.js';
import { findingsLines } from './findings.js';
import { Progress } from './progress.js';
import { indent, plain, printError, printLines, printWarning, styled } from './terminal.js';

export interface RunFlags {
  readonly json?: boolean;
  readonly jobs?: number;
  readonly verbose?: boolean;
}

/** How a run reads on a terminal. */
export interface Presenter<Result> {
  /** Goes under the file's name. No blocks leaves the file out. */
  file(result: Result & FileOutcome): Block[];
  summary(summary: Summary): Block[];
}

/** Carries out a run and prints each file's outcome as it arrives. A failure sets exit status 2. */
export async function reportRun<Result>(
  run: Run<Result>,
  { json, jobs, verbose }: RunFlags,
  presenter: Presenter<Result>,
): Promise<RunEnd> {
  const printer = new BlockPrinter();
  let separator = '';
  const print = (outcome: Outcome<Result>): void => {
    if (json) process.stdout.write(`${separator}\n${JSON.stringify(outcome)}`);
    separator = ',';
    if (hasFailed(outcome)) return printError(`${outcome.file}: ${outcome.error.message}`);
    const blocks = json ? [] : presenter.file(outcome);
    const lines = printer.lines(verbose ? blocks : withoutDetails(blocks));
    if (lines.length > 0) printLines([styled(outcome.asset ?? outcome.file, 'bold'), ...indent(lines), '']);
  };

  if (json) process.stdout.write(`{"tool":"${run.operation.name}","version":"${VERSION}","files":[`);
  const progress = new Progress(run.jobs.length);
  const end = await execute(run, {
    threads: jobs,
    onOutcome: (outcome) => progress.advance(() => outcome && print(outcome)),
  });
  const { summary, warnings, error } = end;
  if (json) {
    process.stdout.write(`\n],${JSON.stringify(end).slice(1)}`);
    // A write that a full disk cuts short reports nothing. The next one does.
    process.stdout.write('\n');
  } else {
    const isLoneFailure = summary.files === 1 && summary.failed === 1;
    const closing =
      summary.files === 0
        ? ['Found no file to work on.']
        : isLoneFailure
          ? []
          : printer.lines(presenter.summary(summary));
    printLines([...closing, ...findingsLines(end, verbose), ...closingLines(end)]);
  }
  warnings.forEach(printWarning);
  if (error) printError(error.message);
  if (summary.failed > 0 || error) process.exitCode = 2;
  return end;
}

function closingLines({ passedOver, undo, editorCommands = [] }: RunEnd): string[] {
  const total = passedOver.reduce((sum, { count }) => sum + count, 0);
  const reasons = passedOver.map(({ count, reason }) => `${count} ${reason}`).join('; ');
  return [
    ...(total > 0 ? [styled(`Passed over ${total}: ${reasons}.`, 'dim')] : []),
    ...(undo ? [`To undo this run: ${undo}`] : []),
    ...(editorCommands.length > 0
      ? [
          'TakeForge never writes a package. With its plugin installed (takeforge install-plugin), the editor repairs them:',
        ]
      : []),
    ...indent(editorCommands.map(plain)),
  ];
}
