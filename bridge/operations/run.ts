import { availableParallelism } from 'node:os';
import { isAbsolute, relative } from 'node:path';
import type { Failure } from '../../schemas/generated/error-reply.js';
import type { BaselineOutcome, FileOutcome, PassedOver } from '../../schemas/generated/run.js';
import type { PassedOverCounts } from '../workspace/passed-over.js';
import { realPathOf } from '../workspace/paths.js';
import { closeRun } from '../workspace/undo.js';
import { commandLine } from './command-line.js';
import { hasFailed, isSkipped, type Job, type Operation, type Outcome } from './operation.js';
import { runInOrder } from './pool.js';

export type Summary = { files: number; failed: number } & Record<string, number>;

/** A run that is ready to start: every input is found, and every output named. */
export interface Run<Result> {
  readonly operation: Operation<Result>;
  readonly jobs: readonly Job[];
  readonly passedOver: PassedOverCounts;
  /** The id under which it keeps undo copies. */
  readonly id?: string;
  /** Sees each outcome in order, and may amend it. */
  readonly observe?: (outcome: Outcome<Result>) => Outcome<Result>;
  /** Adds to the end of the run. */
  readonly finish?: (end: RunEnd) => Promise<RunEnd> | RunEnd;
}

/** The fields of a run's --json document that follow `files`. */
export interface RunEnd {
  readonly summary: Summary;
  readonly passedOver: readonly PassedOver[];
  readonly warnings: readonly string[];
  readonly undo?: string;
  readonly editorCommands?: readonly string[];
  readonly baselines?: readonly BaselineOutcome[];
  readonly reports?: readonly string[];
  /** Why the run as a whole failed. */
  readonly error?: Failure;
}

export interface RunOptions<Result> {
  /** Threads to use at most. All cores by default. */
  readonly threads?: number;
  /** Called in the inputs' order, with no outcome for a file that was passed over. Nothing else holds an outcome, so memory stays flat. */
  readonly onOutcome: (outcome?: Outcome<Result>) => void;
  /** Ends the run after the file in hand. */
  readonly signal?: AbortSignal;
}

export async function execute<Result>(run: Run<Result>, options: RunOptions<Result>): Promise<RunEnd> {
  const { operation, jobs, passedOver, id, observe = (outcome) => outcome, finish = (end) => end } = run;
  const { threads = availableParallelism(), onOutcome, signal } = options;
  const summary: Summary = { files: 0, failed: 0, ...operation.count() };
  for await (const result of runInOrder(operation, jobs, threads)) {
    if (isSkipped(result)) {
      passedOver.add(result.passedOver);
      onOutcome();
    } else {
      const outcome = observe(result);
      const counts = hasFailed(outcome) ? { failed: 1 } : operation.count(outcome as Result & FileOutcome);
      for (const [name, count] of Object.entries({ files: 1, ...counts }))
        summary[name] = (summary[name] ?? 0) + count;
      onOutcome(outcome);
    }
    if (signal?.aborted) break;
  }
  const { replaced, warnings = [] } = id === undefined ? {} : closeRun(id);
  return finish({
    summary,
    passedOver: passedOver.list(),
    warnings,
    undo: replaced && undoCommand(replaced, jobs[0].path),
  });
}

/** The path is spelled as the user spelled the inputs. */
function undoCommand({ mark, path }: { mark: string; path: string }, input: string): string {
  const command = `takeforge undo --run ${mark}`;
  const shown = isAbsolute(input) ? path : relative(realPathOf('.'), path).replace(/^(?=-)/, './') || '.';
  return `${command} ${commandLine([shown]) ?? ''}`.trim();
}
