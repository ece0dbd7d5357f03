import type { Jobs } from './worker.js';

const worker = new Worker('worker.js', { type: 'module' });

/** Runs the tools off the main thread, so that a long take never stalls the viewport. */
export function inWorker<Job extends keyof Jobs>(
  job: Job,
  input: Parameters<Jobs[Job]>[0],
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage([job, input], [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({
      data,
    }: MessageEvent<{ result: Awaited<ReturnType<Jobs[Job]>>; error?: string }>) => {
      port1.close();
      if (data.error === undefined) resolve(data.result);
      else reject(new Error(data.error));
    };
  });
}
