import type { Analysis } from '../../analysis/analysis.js';
import type { Keys, Numbers } from '../../animation/clip.js';
import { listPlanted } from './footsteps.js';
import type { Quantity } from './presets.js';
import type { Trajectory } from './trajectory.js';

/** A root that ends less than this many degrees from its first heading makes no turn. */
const LEAST_TURN_DEGREES = 10;
/** A turn is over with this many degrees left. */
const TURN_DONE_DEGREES = 0.1;
/** In degrees a second. A root that turns more slowly goes straight. */
const STRAIGHT_YAW_SPEED = 20;
/** ALS 4 gives its yaw for each 1/30 s, whatever the clip's rate. */
const ALS_TICKS_PER_SECOND = 30;
/** ALS's value for the foot that is about to land. */
const NEXT_FOOT = 0.25;

/** The quantity's keys, or undefined where the clip has none of it, as a straight walk has no turn. */
export function measureQuantity(
  quantity: Quantity,
  analysis: Analysis,
  trajectory: Trajectory,
  zeroFrame: number,
): Keys | undefined {
  const { times } = analysis.playback;
  const { source, distances, speeds, yaws } = trajectory;
  const netYaw = yaws[yaws.length - 1];
  const turns = yaws.some((yaw) => Math.abs(yaw) >= LEAST_TURN_DEGREES);
  const yawSpeeds = yaws.map((yaw, frame) =>
    frame === 0 ? 0 : (yaw - yaws[frame - 1]) / (times[frame] - times[frame - 1]),
  );
  const linear = (values: Float64Array, exists = true): Keys | undefined =>
    exists
      ? { interpolation: 'linear', times: Float32Array.from(times), values: Float32Array.from(values) }
      : undefined;
  switch (quantity) {
    case 'leftContact':
    case 'rightContact':
      return stepped(
        analysis.gait.clip.times,
        listPlanted(analysis, quantity === 'leftContact' ? 'left' : 'right'),
      );
    case 'plantedFoot':
      return measurePlantedFoot(analysis);
    case 'distance':
      return linear(
        distances.map((distance) => distance - distances[zeroFrame]),
        source !== 'none',
      );
    case 'speed':
      return linear(speeds);
    case 'straightness':
      return stepped(
        times,
        yawSpeeds.map((_, frame) => Number(Math.abs(yawSpeeds[frame || 1] ?? 0) < STRAIGHT_YAW_SPEED)),
      );
    case 'yaw':
      return linear(yaws);
    case 'remainingYaw':
      return linear(
        yaws.map((yaw) => netYaw - yaw),
        turns,
      );
    case 'isTurning': {
      const lastTurning = yaws.findLastIndex((yaw) => Math.abs(yaw - netYaw) > TURN_DONE_DEGREES);
      return turns
        ? stepped(
            times,
            yaws.map((_, frame) => Number(frame <= lastTurning + 1)),
          )
        : undefined;
    }
    case 'yawSpeed':
      return linear(yawSpeeds, turns);
    case 'yawPerTick':
      return linear(
        yawSpeeds.map((speed) => speed / ALS_TICKS_PER_SECOND),
        turns,
      );
  }
}

/** -1 on the left foot alone and 1 on the right. Between those it has the sign of the next one. */
function measurePlantedFoot(analysis: Analysis): Keys | undefined {
  const [left, right] = [listPlanted(analysis, 'left'), listPlanted(analysis, 'right')];
  const sides = right.map((isDown, frame) => isDown - left[frame]);
  const [first, last] = [sides.find(Boolean), sides.findLast(Boolean)];
  if (first === undefined || last === undefined) return undefined;
  const values = new Float64Array(sides.length);
  for (let frame = sides.length - 1, next = analysis.loop.loops ? first : -last; frame >= 0; frame--) {
    values[frame] = sides[frame] || NEXT_FOOT * next;
    next = sides[frame] || next;
  }
  return stepped(analysis.gait.clip.times, values);
}

/** A key at each end, and where the value changes. */
function stepped(times: Numbers, values: Float64Array): Keys {
  const frames = [...values.keys()].filter(
    (frame) => frame === 0 || frame === values.length - 1 || values[frame] !== values[frame - 1],
  );
  return {
    interpolation: 'step',
    times: Float32Array.from(frames, (frame) => times[frame]),
    values: Float32Array.from(frames, (frame) => values[frame]),
  };
}
