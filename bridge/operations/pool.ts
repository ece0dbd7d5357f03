import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { packageRoot } from '../package.js';
import { attempt, type Job, type Operation, type Outcome, type Skipped } from './operation.js';

/** A thread takes about this long to load and warm up, so it pays only when more work than this is left. */
const WORTH_A_THREAD_MS = 400;

/** What all the threads of a run share. Each claims its next file from `next`, so none waits for another. */
export interface WorkQueue {
  readonly shared: unknown;
  readonly jobs: readonly Job[];
  readonly next: Int32Array;
}

export function claimNext(queue: WorkQueue): number {
  return Atomics.add(queue.next, 0, 1);
}

/** Runs the operation on up to `threads` threads, this one included, and yields outcomes in the inputs' order. */
export async function* runInOrder<Result>(
  operation: Operation<Result>,
  jobs: readonly Job[],
  threads: number,
): AsyncGenerator<Outcome<Result> | Skipped> {
  const queue = {
    shared: operation.shared,
    jobs,
    next: new Int32Array(new SharedArrayBuffer(4)),
  };
  const finished = new Map<number, Outcome<Result> | Skipped>();
  const workers = new Set<Worker>();
  let spareThreads = operation.shared ? threads - 1 : 0;
  let wake = (): void => {};

  const spawn = async (): Promise<void> => {
    const { Worker } = await import('node:worker_threads');
    const worker = new Worker(join(packageRoot(), 'dist', 'worker.cjs'), { workerData: queue });
    worker.on(
      'message',
      ([index, outcome]: [number, Outcome<Result> | Skipped]) => (finished.set(index, outcome), wake()),
    );
    // A worker that dies leaves its file without an outcome, and this thread then does that file itself.
    worker.on('error', () => {});
    worker.on('exit', () => (workers.delete(worker), wake()));
    workers.add(worker);
  };

  const started = Date.now();
  try {
    for (let due = 0; due < jobs.length;) {
      const outcome = finished.get(due);
      if (outcome) {
        finished.delete(due++);
        yield outcome;
        continue;
      }
      const index = claimNext(queue);
      if (index >= jobs.length && workers.size > 0) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      const own = index < jobs.length ? index : due;
      finished.set(own, await attempt(operation, jobs[own]));
      const left = jobs.length - index - 2;
      if (((Date.now() - started) / (index + 1)) * left > WORTH_A_THREAD_MS) {
        for (spareThreads = Math.min(spareThreads, left); spareThreads > 0; spareThreads--) await spawn();
      }
      if (workers.size > 0) await setImmediate();
    }
  } finally {
    // Workers finish the file in hand, so an early end never cuts a write short.
    Atomics.store(queue.next, 0, jobs.length);
  }
}
