import { basename } from 'node:path';
import { selectTakes, type Asset } from '../../bridge/workspace/asset.js';
import { keyTimes } from '../../core/animation/timeline.js';
import { median } from '../../core/math/scalar.js';
import { retarget } from '../../core/tools/retarget/retarget.js';
import { describeRigs } from '../../core/tools/retarget/describe-rigs.js';
import { planRetarget } from '../../core/tools/retarget/plan.js';
import { transfer } from '../../core/tools/retarget/transfer.js';
import type { Row } from '../row.js';
import { threeRetarget } from './three.js';

/** In memory, with the rigs already described: the work that grows with the frames. */
export function speedRows(source: Asset, target: Asset): Row[] {
  const takes = selectTakes(source).filter(({ clip }) => keyTimes(clip.tracks).length > 2);
  const plans = takes.map((take) => planRetarget(...describeRigs(take, target, undefined)));
  const times = takes.map(({ clip }) => keyTimes(clip.tracks));
  const peers = takes.map(({ clip }, at) => threeRetarget(plans[at], clip));
  const sum = (values: number[]): number => values.reduce((a, b) => a + b);

  const ours =
    medianMicroseconds(30, () => takes.forEach(({ clip }, at) => transfer(plans[at], clip))) /
    sum(times.map(({ length }) => length));
  const theirs =
    medianMicroseconds(5, () => peers.forEach((peer) => peer.run())) / sum(peers.map(({ frames }) => frames));
  const whole = medianMicroseconds(30, () => takes.forEach((take) => retarget(take, target)));
  const pace = (1e6 * sum(times.map((keys) => keys[keys.length - 1] - keys[0]))) / whole;
  const name = basename(source.path);
  return [
    {
      measure: `${name}: transfer, a frame`,
      value: `${ours.toFixed(1)} µs, ${(theirs / ours).toFixed(0)}× faster`,
      beside: `three.js ${theirs.toFixed(0)} µs`,
      target: { text: '10× faster', met: theirs / ours >= 10 },
    },
    {
      measure: `${name}: with Then run`,
      value: `${pace.toFixed(0)}× real time`,
      target: { text: '1,000×', met: pace >= 1000 },
    },
  ];
}

function medianMicroseconds(runs: number, work: () => void): number {
  return median(
    Array.from({ length: runs }, () => {
      const start = performance.now();
      work();
      return 1000 * (performance.now() - start);
    }),
  );
}
