import type { Track } from '../../../core/animation/clip.js';
import { positionAt, STRIDE } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import type { Skeleton } from '../../../core/animation/skeleton.js';
import type { Space } from '../../../core/animation/take.js';
import { median } from '../../../core/math/scalar.js';
import { minMax } from '../../../core/math/series.js';
import * as vec3 from '../../../core/math/vec3.js';

const USUAL_SPACE: Space = { up: 'y', handedness: 'right', cmPerUnit: 1, scaling: 'matrix' };
const AXIS_NAMES = ['x', 'y', 'z'] as const;
const POSES_MEASURED = 15;

/** Centimetres, metres, inches, millimetres, decimetres, feet, and the unit of the CMU motion library. */
const KNOWN_CM_PER_UNIT = [1, 100, 2.54, 0.1, 10, 30.48, 2.54 / 0.45];
const HUMAN_HEIGHT_CM = { least: 120, usual: 175, most: 225 };
/** From toe to toe or to fingertip along the bones, over standing height. Unlike height, no pose changes it. */
const REACH_OVER_HEIGHT = 1.35;
/** A link whose length varies by more than this factor is no bone. */
const MOST_BONE_STRETCH = 1.2;
/** A body rests on an axis's zero if its lowest joint is within this share of its extent from that. */
const FLOOR_SHARE = 0.15;
/** Outstretched arms span about the body's height, so another axis must clearly beat the usual Y. */
const UP_PRIOR = { x: 0.7, y: 1, z: 0.85 };

/** BVH states neither an up axis nor a unit, so both are measured from the body as it moves. */
export function measureSpace(skeleton: Skeleton, tracks: readonly Track[]): Space {
  const end = tracks[0]?.times.at(-1) ?? 0;
  const times = new Float64Array(POSES_MEASURED).map((_, pose) => (end * pose) / (POSES_MEASURED - 1));
  const playback = Playback.of({ space: USUAL_SPACE, skeleton, clip: { tracks } }, times);
  const height = longestReach(playback) / REACH_OVER_HEIGHT;
  if (!(height > 1e-6 && height < Infinity)) return USUAL_SPACE;
  return { ...USUAL_SPACE, up: upAxis(playback, height), cmPerUnit: cmPerUnit(height) };
}

/** The longest way along the bones from the end of one limb to the end of another. 0 for a single chain. */
function longestReach(playback: Playback): number {
  const { skeleton } = playback.rig;
  const longestLimb = new Float64Array(skeleton.length);
  let reach = 0;
  for (let bone = skeleton.length - 1; bone >= 0; bone--) {
    const { parent } = skeleton[bone];
    if (parent < 0) continue;
    const local = playback.local(bone);
    const lengths = new Float64Array(POSES_MEASURED).map((_, pose) => vec3.length(positionAt(local, pose)));
    const [shortest, longest] = minMax(lengths);
    // Hips or a prop that travel under a fixed root are not joined to it by a bone.
    if (longest > MOST_BONE_STRETCH * shortest) continue;
    const limb = longestLimb[bone] + median(lengths);
    if (longestLimb[parent] > 0) reach = Math.max(reach, longestLimb[parent] + limb);
    longestLimb[parent] = Math.max(longestLimb[parent], limb);
  }
  return reach;
}

/** Among the axes on which the body rests near zero, as on a floor, the one along which it is tallest. */
function upAxis(playback: Playback, height: number): Space['up'] {
  const { skeleton } = playback.rig;
  const motions = skeleton.map((_, bone) => playback.component(bone));
  const axes = AXIS_NAMES.map((name, axis) => {
    const ranges = Array.from(playback.times, (_, pose) =>
      minMax(new Float64Array(motions.map((motion) => motion[pose * STRIDE + axis]))),
    );
    const extent = median(ranges.map(([low, high]) => high - low));
    const isFloored = median(ranges.map(([low]) => Math.abs(low))) < FLOOR_SHARE * extent;
    const score = (extent / height) * UP_PRIOR[name];
    return { name, score: isFloored ? score + 1 : score };
  });
  return axes.reduce((best, axis) => (axis.score > best.score ? axis : best), axes[1]).name;
}

function cmPerUnit(height: number): number {
  const { least, usual, most } = HUMAN_HEIGHT_CM;
  const known = KNOWN_CM_PER_UNIT.find((unit) => height * unit >= least && height * unit <= most);
  return known ?? Number((usual / height).toPrecision(3));
}
