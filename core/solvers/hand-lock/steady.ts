import type { Analysis } from '../../analysis/analysis.js';
import { findGripDrift } from '../../analysis/grip-drift.js';
import { findGrips, type GripOverrides } from '../../analysis/grips.js';
import { measureOffset, usualOffset, type ArmPoses, type HandOffset } from '../../analysis/hands.js';
import type { Side } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import { ease } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import { lockHands, timeGrips, type Correction, type HandLock } from './hand-lock.js';
import { carryProps } from './props.js';

/**
 * Holds the off hand at its usual place in the lead hand's space, wherever it wanders. That is all that one clip can
 * show: only its source knows whether that place is the right one. A grip that the user states is held in any case.
 */
export function steadyGrips(analysis: Analysis, overrides: GripOverrides): HandLock {
  const found = findGrips(analysis, overrides);
  const steadied =
    overrides.grip === 'whole-clip'
      ? found.grips.map((grip) => ({
          ...grip,
          usual: usualOffset(
            found.poses.slice(grip.first, grip.end).map((pose) => measureOffset(pose, grip.lead)),
          ),
        }))
      : findGripDrift(analysis, found);
  const grips = timeGrips(steadied, found.times);

  const lock = lockHands(analysis, grips, (times, poses) => {
    const [{ lead }] = grips;
    // Outside a grip the hand is free, and only the correction at the grip's edge fades from it.
    const atEdge = (at: number, frame: number): HandOffset =>
      correctInHand(found.poses[frame], lead, steadied[at].usual);
    let next = 0;
    return poses.map((pose, frame) => {
      const time = times[frame];
      while (next < grips.length && time > grips[next].end) next++;
      if (time >= grips[next]?.start)
        return toComponentSpace(pose, lead, correctInHand(pose, lead, steadied[next].usual));
      const [before, after] = [Math.max(next - 1, 0), Math.min(next, grips.length - 1)];
      const from = next > 0 ? atEdge(before, steadied[before].end - 1) : atEdge(after, steadied[after].first);
      const to = before === after ? from : atEdge(after, steadied[after].first);
      const share =
        before === after ? 0 : ease((time - grips[before].end) / (grips[after].start - grips[before].end));
      return toComponentSpace(pose, lead, {
        position: vec3.lerp(from.position, to.position, share),
        rotation: quat.slerp(from.rotation, to.rotation, share),
      });
    });
  });
  const isSteady = grips.length === 0 && found.grips.some(({ kind }) => kind === 'hold');
  return {
    tracks: [...lock.tracks, ...carryProps(analysis, lock.tracks)],
    report: isSteady ? { ...lock.report, status: 'held' } : lock.report,
  };
}

/** From where the off hand is to `wanted`, in the lead hand's space. */
function correctInHand(pose: ArmPoses, lead: Side, wanted: HandOffset): HandOffset {
  const { position, rotation } = measureOffset(pose, lead);
  return {
    position: vec3.subtract(wanted.position, position),
    rotation: quat.multiply(wanted.rotation, quat.invert(rotation)),
  };
}

function toComponentSpace(pose: ArmPoses, lead: Side, { position, rotation }: HandOffset): Correction {
  const hand = pose[lead].rotation;
  return {
    shift: quat.rotate(hand, position),
    rotation: quat.multiply(quat.multiply(hand, rotation), quat.invert(hand)),
  };
}
