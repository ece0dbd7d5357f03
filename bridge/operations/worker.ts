import { parentPort, workerData } from 'node:worker_threads';
import { attempt, type Operation } from './operation.js';
import { claimNext, type WorkQueue } from './pool.js';
import type { RecipeCall } from './recipe-operation.js';
import { toolOperation, type ToolCall } from './tool-operation.js';

async function work(queue: WorkQueue): Promise<void> {
  const call = queue.shared as ToolCall | RecipeCall;
  const operation: Operation<unknown> =
    call.kind === 'tool'
      ? await toolOperation(call)
      : await (await import('./recipe-operation.js')).recipeOperation(call);
  for (let index = claimNext(queue); index < queue.jobs.length; index = claimNext(queue)) {
    parentPort!.postMessage([index, await attempt(operation, queue.jobs[index])]);
  }
}

void work(workerData as WorkQueue);
