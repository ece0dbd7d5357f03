import { TakeForgeError } from '../../core/errors.js';
import type { Counts } from '../../core/pipeline/tool.js';
import type { FailedFile } from '../../schemas/generated/failed-file.js';
import type { FileOutcome } from '../../schemas/generated/run.js';
import { toFailure } from '../failure.js';
import type { Input } from '../workspace/inputs.js';
import type { PassOverCode } from '../workspace/passed-over.js';

/** An input, and where its result goes. Without `output`, an edit is made in place. */
export interface Job extends Input {
  readonly output?: string;
}

export type FileResult = Omit<FileOutcome, 'file' | 'steps'>;

/** The files that were written for one input. */
export function listOutputs({ output, outputs }: FileResult = {}): readonly string[] {
  return outputs ?? (output === undefined ? [] : [output]);
}

/** Work on one file: read, run, write. It prints nothing, and its results are plain data. */
export interface Operation<Result> {
  /** As on the command line. */
  readonly name: string;
  /** Throws a TakeForgeError, without the input's name, if the file cannot be processed. */
  run(job: Job): Promise<Result | Skipped>;
  /** What one result adds to the run's summary. With no result, every count at zero. */
  count(result?: Result): Counts;
  /** What another thread makes the same operation from. Without it, the operation runs on this thread alone. */
  readonly shared?: unknown;
}

/** A file that turned out not to be for this run. */
export interface Skipped {
  readonly passedOver: PassOverCode;
}

export type Outcome<Result> = (Result & FileOutcome) | FailedFile;

export function hasFailed<Result>(outcome: Outcome<Result>): outcome is FailedFile {
  return 'error' in outcome;
}

export function isSkipped(outcome: unknown): outcome is Skipped {
  return 'passedOver' in (outcome as object);
}

/** One bad file never stops a run. */
export async function attempt<Result>(
  operation: Operation<Result>,
  job: Job,
): Promise<Outcome<Result> | Skipped> {
  if (job.failure) return { file: job.path, error: job.failure };
  try {
    return { file: job.path, ...(await operation.run(job)) };
  } catch (error) {
    const isOneOfMany = job.mirror !== undefined;
    if (isOneOfMany && error instanceof TakeForgeError && error.code === 'not-a-clip')
      return { passedOver: error.code };
    return { file: job.path, error: toFailure(error) };
  }
}
