import { parentPort, workerData } from 'node:worker_threads';
import { attempt } from './operation.js';
import { claimNext, type WorkQueue } from './pool.js';
import { toolOperation, type ToolCall } from './tool-operation.js';

const queue = workerData as WorkQueue;
const operation = await toolOperation(queue.shared as ToolCall);
for (let index = claimNext(queue); index < queue.jobs.length; index = claimNext(queue)) {
  parentPort!.postMessage([index, await attempt(operation, queue.jobs[index])]);
}
