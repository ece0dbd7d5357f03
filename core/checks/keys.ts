import { isMoving } from '../animation/clip.js';
import { sampleKeys } from '../animation/sampling.js';
import { isWithin } from '../animation/skeleton.js';
import { SIDES } from '../humanoid/body.js';
import { findBodyChain } from '../humanoid/parts.js';
import { round } from '../math/scalar.js';
import type { ClipContext } from './context.js';
import { atTime, type Fault } from './fault.js';

/** A length within this share of a frame of a whole number is whole. */
const WHOLE_FRAME = 0.05;
/** Exporters' noise in a scale is far below this share. */
const LEAST_SCALE = 0.01;
/** No more bones than this are listed for their scale. */
const MOST_LISTED = 3;

/** Unreal's import refuses a clip that does not end on a frame. */
export function findPartialFrame({ analysis: { grid }, take: { clip } }: ClipContext): Fault[] {
  const frames = (clip.settings?.statedSeconds ?? grid.end - grid.start) * grid.rate;
  if (frames < 1 || Math.abs(frames - Math.round(frames)) <= WHOLE_FRAME + grid.end * grid.rate * 2 ** -22)
    return [];
  const rate = round(grid.rate, 3);
  return [
    {
      code: 'partial-frame',
      seconds: atTime(grid.end),
      measured: { value: round(frames, 2), unit: 'frames' },
      says: `The clip is ${frames.toFixed(2)} frames long at ${rate} a second, and Unreal imports only whole frames.`,
      repairOptions: { fps: rate },
    },
  ];
}

/** Scale that is keyed away from the rig's own, or uneven. Engines compose it in different ways, and retargeters drop it. */
export function findScaleKeys({ take, skeleton, body, limits }: ClipContext): Fault[] {
  const chain = body && findBodyChain(skeleton, body);
  const carriesLegs = (bone: number): boolean =>
    SIDES.some((side) => body && isWithin(skeleton, body.legs[side].knee, bone));
  const faults = take.clip.tracks.flatMap((track): Fault[] => {
    if (track.channel !== 'scale') return [];
    const { bone, times } = track;
    const rest = skeleton[bone].rest.scale;
    const values = track.interpolation === 'cubic' ? sampleKeys(track, 3, times) : track.values;
    let worst = { share: LEAST_SCALE, key: -1, isUneven: false };
    for (let key = 0; key < times.length; key++) {
      const [x, y, z] = [
        values[3 * key] / rest[0],
        values[3 * key + 1] / rest[1],
        values[3 * key + 2] / rest[2],
      ];
      const [high, low] = [Math.max(x, y, z), Math.min(x, y, z)];
      const share = Math.max(high - 1, 1 - low, high - low);
      if (share > worst.share && share < Infinity) worst = { share, key, isUneven: high - low > LEAST_SCALE };
    }
    if (worst.key < 0) return [];
    // One even scale on every key is the character's build, unless it lifts the feet off the floor.
    const isBuild = !worst.isUneven && !isMoving(track) && !carriesLegs(bone);
    return [
      {
        code: 'bone-scale',
        bone,
        seconds: { first: times[0], last: times[times.length - 1], worst: times[worst.key] },
        measured: { value: round(worst.share, 3), unit: 'ratio' },
        says: `is scaled ${worst.isUneven ? 'unevenly, ' : ''}by up to ${round(100 * worst.share, 0)}%.`,
        // Correctives and props are scaled on purpose.
        isMinor: worst.share < limits.boneScale || isBuild || !chain?.has(bone),
      },
    ];
  });
  return faults
    .sort((a, b) => Number(a.isMinor) - Number(b.isMinor) || b.measured.value - a.measured.value)
    .slice(0, MOST_LISTED);
}
