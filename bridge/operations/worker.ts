import { parentPort, workerData } from 'node:worker_threads';
import { attempt } from './operation.js';
import { claimNext, type Shift } from './pool.js';
import { THREADED_OPERATIONS } from './table.js';

const shift = workerData as Shift<never>;
const operation = await THREADED_OPERATIONS[shift.operation]();
for (let index = claimNext(shift); index < shift.inputs.length; index = claimNext(shift)) {
  parentPort!.postMessage([index, await attempt(operation, shift.inputs[index], shift.options)]);
}
