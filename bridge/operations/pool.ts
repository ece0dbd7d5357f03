import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Input } from '../workspace/inputs.js';
import { packageRoot } from '../package.js';
import { attempt, type Operation, type Outcome } from './operation.js';
import { THREADED_OPERATIONS } from './table.js';

/** A thread takes about this long to load and warm up, so it pays only when more work than this is left. */
const WORTH_A_THREAD_MS = 400;

/** What all the threads of a run share. Each claims its next file from `next`, so none waits for another. */
export interface Shift<Options> {
  readonly operation: string;
  readonly inputs: readonly Input[];
  readonly options: Options;
  readonly next: Int32Array;
}

export function claimNext(shift: Shift<unknown>): number {
  return Atomics.add(shift.next, 0, 1);
}

/** Runs the operation on up to `jobs` threads, this one included, and yields outcomes in the inputs' order. */
export async function* runInOrder<Options, Result>(
  operation: Operation<Options, Result>,
  inputs: readonly Input[],
  options: Options,
  jobs: number,
): AsyncGenerator<Outcome<Result>> {
  const shift = {
    operation: operation.name,
    inputs,
    options,
    next: new Int32Array(new SharedArrayBuffer(4)),
  };
  const finished = new Map<number, Outcome<Result>>();
  const workers = new Set<Worker>();
  let spareThreads = Object.hasOwn(THREADED_OPERATIONS, operation.name) ? jobs - 1 : 0;
  let wake = (): void => {};

  const hire = (): void => {
    const worker = new Worker(join(packageRoot(), 'dist', 'worker.js'), { workerData: shift });
    worker.on(
      'message',
      ([index, outcome]: [number, Outcome<Result>]) => (finished.set(index, outcome), wake()),
    );
    // A worker that dies leaves its file without an outcome, and this thread then does that file itself.
    worker.on('error', () => {});
    worker.on('exit', () => (workers.delete(worker), wake()));
    workers.add(worker);
  };

  const started = performance.now();
  try {
    for (let due = 0; due < inputs.length;) {
      const outcome = finished.get(due);
      if (outcome) {
        finished.delete(due++);
        yield outcome;
        continue;
      }
      const index = claimNext(shift);
      if (index >= inputs.length && workers.size > 0) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      const own = index < inputs.length ? index : due;
      finished.set(own, await attempt(operation, inputs[own], options));
      const left = inputs.length - index - 2;
      if (((performance.now() - started) / (index + 1)) * left > WORTH_A_THREAD_MS) {
        for (spareThreads = Math.min(spareThreads, left); spareThreads > 0; spareThreads--) hire();
      }
      if (workers.size > 0) await setImmediate();
    }
  } finally {
    // Workers finish the file in hand, so an early end never cuts a write short.
    Atomics.store(shift.next, 0, inputs.length);
  }
}
