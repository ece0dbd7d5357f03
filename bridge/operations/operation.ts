import type { FailedFile } from '../../schemas/generated/failed-file.js';
import { toFailure } from '../failure.js';
import type { Input, InputFilter } from '../workspace/inputs.js';

/** A tool at work on one file: read, run, write. It prints nothing. Options and results are plain data. */
export interface Operation<Options, Result> {
  /** As on the command line. */
  readonly name: string;
  /** Which files it takes from a folder. */
  filter(options: Options): InputFilter;
  /** Throws a TakeForgeError, without the input's name, if the file cannot be processed. */
  run(input: Input, options: Options): Promise<Result>;
  /** What one result adds to the run's summary. With no result, every count at zero. */
  count(result?: Result): Record<string, number>;
}

export type Outcome<Result> = (Result & { readonly file: string }) | FailedFile;

export function hasFailed<Result>(outcome: Outcome<Result>): outcome is FailedFile {
  return 'error' in outcome;
}

/** One bad file never stops a run. */
export async function attempt<Options, Result>(
  operation: Operation<Options, Result>,
  input: Input,
  options: Options,
): Promise<Outcome<Result>> {
  if (input.failure) return { file: input.path, error: input.failure };
  try {
    return { file: input.path, ...(await operation.run(input, options)) };
  } catch (error) {
    return { file: input.path, error: toFailure(error) };
  }
}
