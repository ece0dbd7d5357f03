import { messageOf } from '../ui/words.js';
import { study, trial } from './study.js';

const JOBS = { study, trial };

export type Jobs = typeof JOBS;

addEventListener('message', ({ data: [job, input], ports: [reply] }: MessageEvent<[keyof Jobs, never]>) => {
  try {
    reply.postMessage({ result: JOBS[job](input) });
  } catch (error) {
    reply.postMessage({ error: messageOf(error) });
  }
});
