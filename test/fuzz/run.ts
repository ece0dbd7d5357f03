// npm run fuzz -- [--cases 1000] [--seed 1] [--from 0] [--only <target>] [--keep] [<real file>...]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';

/** A case takes milliseconds. The margin is for a busy machine. */
const HANG_SECONDS = 60;
const HEAP_MB = 1024;

const { values: options, positionals: realFiles } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: 'string', default: '1000' },
    seed: { type: 'string', default: '1' },
    from: { type: 'string', default: '0' },
    only: { type: 'string', default: '' },
    keep: { type: 'boolean', default: false },
  },
});
const end = Number(options.from) + Number(options.cases);
const scratch = mkdtempSync(join(tmpdir(), 'takeforge-fuzz-'));
const tally = {};
const causesShown = new Set();
let slowest = { seconds: 0, index: 0 };

function record({ index, target, ending, cause = '' }) {
  (tally[target] ??= { done: 0, refused: 0, fault: 0 })[ending]++;
  const kind = cause.replace(/\d+/g, '').slice(0, 300);
  if (ending !== 'fault' || causesShown.has(kind)) return;
  causesShown.add(kind);
  console.log(
    `FAULT in ${target}. To run it alone, add --from ${index} --cases 1 --keep\n${cause.slice(0, 1200)}\n`,
  );
}

/** Runs cases until one hangs or exhausts the heap, and gives the case to go on from. */
function runFrom(first) {
  const worker = new Worker(new URL('./cases.ts', import.meta.url), {
    workerData: { ...options, first, end, realFiles, scratch },
    env: { ...process.env, TAKEFORGE_HOME: join(scratch, 'home'), TAKEFORGE_DEBUG: '1' },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  return new Promise((resolve, reject) => {
    let running, started, watch;
    let cause = `no end after ${HANG_SECONDS} s`;
    worker.on('message', (message) => {
      clearTimeout(watch);
      if (message.ending) {
        const seconds = (performance.now() - started) / 1000;
        if (seconds > slowest.seconds) slowest = { seconds, index: message.index };
        running = undefined;
        return record(message);
      }
      [running, started] = [message, performance.now()];
      watch = setTimeout(() => worker.terminate(), HANG_SECONDS * 1000);
    });
    worker.on('error', (error) => (running ? (cause = error.stack) : reject(error)));
    worker.on('exit', () => {
      clearTimeout(watch);
      if (running) record({ ...running, ending: 'fault', cause });
      resolve(running ? running.index + 1 : end);
    });
  });
}

try {
  for (let next = Number(options.from); next < end;) next = await runFrom(next);
} finally {
  if (options.keep) console.log(`The last case is in ${join(scratch, 'case')}`);
  else rmSync(scratch, { recursive: true });
}
for (const [target, { done, refused, fault }] of Object.entries<any>(tally)) {
  console.log(`${target}: ${done} done, ${refused} refused, ${fault} faults`);
}
console.log(
  `Seed ${options.seed}. The slowest was case ${slowest.index}, at ${slowest.seconds.toFixed(1)} s.`,
);
process.exitCode = causesShown.size > 0 ? 1 : 0;
