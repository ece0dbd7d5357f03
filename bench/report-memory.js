// Loaded into a measured process. At its end, this writes its peak memory in kilobytes to descriptor 3.
import { existsSync, readFileSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const STATUS = '/proc/self/status';

// On Linux, `maxRSS` is never under that of the process that started this one.
const readPeak = () =>
  existsSync(STATUS)
    ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))[1]
    : String(process.resourceUsage().maxRSS);

if (isMainThread) process.on('exit', () => writeSync(3, readPeak()));
