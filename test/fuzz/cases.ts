// The thread that runs the cases, so that run.ts can stop one that hangs.
import assert from 'node:assert';
import { mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { inspect } from 'node:util';
import { parentPort, workerData } from 'node:worker_threads';
import { startBridge } from '../../bridge/http/server.js';
import { Reviews } from '../../bridge/review/server/reviews.js';
import { reviewRouters } from '../../bridge/review/server/routers.js';
import { fbxWriterTarget } from './fbx-writer-target.js';
import { fileTargets, realFileTarget } from './file-targets.js';
import { randomFor } from './random.js';
import { requester } from './requests.js';
import { reviewTargets } from './review-targets.js';
import { requestSamples } from './samples.js';
import { uassetTarget } from './uasset-target.js';

const { seed, first, end, only, realFiles, scratch } = workerData;
const reviews = new Reviews();
const bridge = await startBridge(reviewRouters(reviews));
const [requests, samples] = [requester(bridge.greeting), requestSamples()];
const targets = Object.entries({
  ...(await fileTargets()),
  uasset: uassetTarget(),
  'fbx-writer': fbxWriterTarget(),
  bridge: (_folder, random?) => requests.runCase(samples, random),
  ...(await reviewTargets(reviews, requests)),
  ...Object.fromEntries(realFiles.map((path) => [basename(path), realFileTarget(path)])),
}).filter(([name]) => name.includes(only));

function emptyFolder(name) {
  const folder = join(scratch, name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  return folder;
}

for (const [name, run] of targets)
  assert.equal(await run(emptyFolder('case')), 'done', `the sound ${name} is refused`);

for (let index = first; index < end; index++) {
  const [target, run] = targets[index % targets.length];
  parentPort.postMessage({ index, target });
  const folder = emptyFolder('case');
  if (index % 100 === 0) emptyFolder('home');
  try {
    parentPort.postMessage({ index, target, ending: await run(folder, randomFor(seed, index)) });
  } catch (error) {
    parentPort.postMessage({ index, target, ending: 'fault', cause: inspect(error) });
  }
}
await bridge.close();
