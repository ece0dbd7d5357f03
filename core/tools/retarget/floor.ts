import { SIDES, type Body } from '../../humanoid/body.js';
import { median, quantile } from '../../math/scalar.js';
import { extentOf, type Paths } from '../../analysis/contacts/paths.js';

// Lengths here are leg lengths, as in the paths.

/** Both feet count while their heights are about this close, so that the hips do not jolt as the weight shifts. */
const SHARED = 0.015;
/** A sole that rises or falls slower than this, a second, may be on the floor. */
const SETTLED = 0.25;
/** Soles this near the lowest stand on the floor, which a capture never has quite level. Higher ones are on steps. */
const ONE_LEVEL = 0.06;
/** A lean is believed over this much travel, up to this slope (2°), where it explains this share of the heights. */
const LEAN = { travel: 2, slope: 0.035, explains: 0.6 };

/** What a clip walks on. */
export interface Floor {
  /** How far it lies above the floor that the source's stance stands on. */
  readonly height: number;
  /** On each frame, how much higher than that it is under the hips, where a capture's floor leans. */
  readonly lean?: Float64Array;
}

export function floorUnder({ isGrounded }: Body, paths: Paths, loops: boolean): Floor {
  if (isGrounded) return { height: 0 };
  const { times } = paths;
  const lowest = lowestSole(paths);
  const settled: number[] = [];
  for (let frame = 2; frame < times.length; frame++) {
    if (Math.abs(lowest[frame] - lowest[frame - 1]) < SETTLED * (times[frame] - times[frame - 1]))
      settled.push(frame);
  }
  // Taking a lean out of a loop would open its seam.
  const lean = loops ? undefined : leanOf(paths, lowest, settled);
  const level = lean ? lowest.map((height, frame) => height - lean[frame]) : lowest;
  const heights = settled.length > 0 ? settled.map((frame) => level[frame]) : [...level];
  const bottom = quantile(heights, 0.05);
  return { height: median(heights.filter((height) => height < bottom + ONE_LEVEL)), lean };
}

/** The lower foot's heel or ball. The tips are left out: captured toes often dip through the floor. */
export function lowestSole(paths: Paths): Float64Array {
  const [left, right] = SIDES.map((side) => {
    const [heel, ball] = [paths[side].heel[1], paths[side].ball[1]];
    return heel.map((height, frame) => Math.min(height, ball[frame]));
  });
  return left.map((height, frame) => {
    const share = 1 / (1 + Math.exp((height - right[frame]) / SHARED));
    return share * height + (1 - share) * right[frame];
  });
}

/** The least-squares plane through the settled soles, if it is a slight lean and no stairs, ramp or noise. */
function leanOf({ hips }: Paths, lowest: Float64Array, settled: readonly number[]): Float64Array | undefined {
  const mean = (valueAt: (frame: number) => number): number =>
    settled.reduce((sum, frame) => sum + valueAt(frame), 0) / settled.length;
  const [x, z, y] = [hips[0], hips[2], lowest].map((values) => {
    const middle = mean((frame) => values[frame]);
    return values.map((value) => value - middle);
  });
  if (!(extentOf([x, y, z]) > LEAN.travel)) return undefined;

  const spread = (a: Float64Array, b: Float64Array): number => mean((frame) => a[frame] * b[frame]);
  // A straight walk says nothing of the slope across it. The added spread keeps that one at zero.
  const [xx, zz, xz, xy, zy] = [
    spread(x, x) + 0.05,
    spread(z, z) + 0.05,
    spread(x, z),
    spread(x, y),
    spread(z, y),
  ];
  const [alongX, alongZ] = [xy * zz - zy * xz, zy * xx - xy * xz].map((slope) => slope / (xx * zz - xz * xz));
  const isLean =
    Math.hypot(alongX, alongZ) < LEAN.slope && alongX * xy + alongZ * zy > LEAN.explains * spread(y, y);
  return isLean ? x.map((value, frame) => alongX * value + alongZ * z[frame]) : undefined;
}
