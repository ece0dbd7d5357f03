import { availableParallelism } from 'node:os';
import { findInputs, type Input } from '../workspace/inputs.js';
import { isUndoStoreOutgrown } from '../workspace/undo-store.js';
import { VERSION } from '../package.js';
import { hasFailed, type Operation, type Outcome } from './operation.js';
import { runInOrder } from './pool.js';

const UNDO_OUTGROWN =
  'this run filled the undo store, so its earliest files may have no undo. TAKEFORGE_UNDO_MB raises the cap.';

export type Summary = { files: number; failed: number } & Record<string, number>;

/** What `--json` prints for a run. */
export interface RunDocument<Result> {
  readonly tool: string;
  readonly version: string;
  readonly files: readonly Outcome<Result>[];
  readonly summary: Summary;
}

export interface RunOptions<Result> {
  /** Threads to use at most. All cores by default. */
  readonly jobs?: number;
  /** Called in the inputs' order. Nothing else holds an outcome, so memory stays flat over a large folder. */
  readonly onOutcome: (outcome: Outcome<Result>) => void;
  readonly onWarning?: (message: string) => void;
}

export async function runOnInputs<Options, Result>(
  operation: Operation<Options, Result>,
  inputs: readonly Input[],
  options: Options,
  { jobs = availableParallelism(), onOutcome, onWarning }: RunOptions<Result>,
): Promise<Summary> {
  const writes = operation.filter(options).clearsLeftovers;
  const started = Date.now();
  const summary: Summary = { files: inputs.length, failed: 0, ...operation.count() };
  for await (const outcome of runInOrder(operation, inputs, options, jobs)) {
    const counts = hasFailed(outcome) ? { failed: 1 } : operation.count(outcome);
    for (const [name, count] of Object.entries(counts)) summary[name] += count;
    onOutcome(outcome);
  }
  if (writes && isUndoStoreOutgrown(started) && inputs.length > 1) onWarning?.(UNDO_OUTGROWN);
  return summary;
}

/** Runs an operation on files, folders and wildcards, on this thread, and gathers the whole document. */
export async function runOperation<Options, Result>(
  operation: Operation<Options, Result>,
  paths: readonly string[],
  options: Options,
): Promise<RunDocument<Result>> {
  const files: Outcome<Result>[] = [];
  const inputs = findInputs(paths, operation.filter(options));
  const summary = await runOnInputs(operation, inputs, options, {
    jobs: 1,
    onOutcome: (outcome) => files.push(outcome),
  });
  return { tool: operation.name, version: VERSION, files, summary };
}
