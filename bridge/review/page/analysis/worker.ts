import { errorMessage } from '../ui/words.js';
import { measureTake } from './metrics.js';
import { previewTool } from './preview.js';

const JOBS = { measureTake, previewTool };

export type Jobs = typeof JOBS;

addEventListener(
  'message',
  async ({ data: [job, input], ports: [reply] }: MessageEvent<[keyof Jobs, never]>) => {
    try {
      reply.postMessage({ result: await JOBS[job](input) });
    } catch (error) {
      reply.postMessage({ error: errorMessage(error) });
    }
  },
);
