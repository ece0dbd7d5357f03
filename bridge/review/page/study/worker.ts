import { messageOf } from '../ui/words.js';
import { open, trial } from './study.js';

const JOBS = { open, trial };

export type Jobs = typeof JOBS;

addEventListener('message', ({ data: [job, input], ports: [reply] }: MessageEvent<[keyof Jobs, never]>) => {
  try {
    reply.postMessage({ result: JOBS[job](input) });
  } catch (error) {
    reply.postMessage({ error: messageOf(error) });
  }
});
