import type { Rig, Take } from '../../core/animation/take.js';
import { keyTimes } from '../../core/animation/timeline.js';
import { describeBody } from '../../core/humanoid/describe.js';
import { median } from '../../core/math/scalar.js';
import { retarget } from '../../core/tools/retarget/retarget.js';
import { cpuMicroseconds } from '../cpu-time.js';
import type { Row } from '../row.js';
import { prepareThree } from './three.js';

/** Processor time, in memory. TakeForge's includes working out both rigs; three.js's leaves out its set-up. */
export function measureSpeed(name: string, clips: readonly Take[], target: Rig): Row[] {
  const takes = clips.filter(({ clip }) => keyTimes(clip.tracks).length > 2);
  const times = takes.map(({ clip }) => keyTimes(clip.tracks));
  const frames = times.reduce((sum, keys) => sum + keys.length, 0);
  const seconds = times.reduce((sum, keys) => sum + keys[keys.length - 1] - keys[0], 0);
  const peers = takes.map((take) =>
    prepareThree({ take, body: describeBody(take) }, target, describeBody(target)),
  );

  const ours =
    timeMicroseconds(9, () => takes.forEach((take) => retarget(take, target, { then: [] }))) / frames;
  const theirs = timeMicroseconds(3, () => peers.forEach((peer) => peer())) / frames;
  const pace = (1e6 * seconds) / timeMicroseconds(9, () => takes.forEach((take) => retarget(take, target)));
  return [
    {
      measure: `${name}: transfer, a frame`,
      value: `${ours.toFixed(1)} µs, ${(theirs / ours).toFixed(1)}× as fast`,
      beside: `three.js ${theirs.toFixed(0)} µs`,
      target: { text: '10×', met: theirs / ours >= 10 },
    },
    {
      measure: `${name}: default`,
      value: `${pace.toFixed(0)}× real time`,
      target: { text: '1,000×', met: pace >= 1000 },
    },
  ];
}

/** The median run. */
function timeMicroseconds(runs: number, work: () => void): number {
  return median(Array.from({ length: runs }, () => cpuMicroseconds(work)));
}
