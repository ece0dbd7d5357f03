import type { Analysis } from '../../analysis/analysis.js';
import { inComponentSpace, inPathSpace } from '../../analysis/contacts/paths.js';
import { findGrips, type GripOverrides } from '../../analysis/grips.js';
import { findArms, OTHER_SIDE, traceArms, type ArmPoses } from '../../analysis/hands.js';
import { Playback } from '../../animation/playback.js';
import * as quat from '../../math/quat.js';
import { lerp, round } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { lockHands, timeGrips, type HandLock } from './hand-lock.js';

/** Bodies that differ in size by more than this factor cannot hold the same thing, or their files' units differ. */
const SAME_PROPS = 1.8;

export interface CarryOptions extends GripOverrides {
  /** The size of what the target holds, over that of what the source holds. */
  readonly propScale?: number;
}

/**
 * Gives a retargeted clip the grips of its source, which is on the same clock. It goes frame by frame, so that the hands
 * also shift as they did there. A hold keeps its size, since both characters hold the same weapon. A touch is
 * scaled with the body.
 */
export function carryGrips(source: Analysis, target: Analysis, options: CarryOptions = {}): HandLock {
  const { grips, times: sampled } = findGrips(source, options);
  const bodyScale = target.sizeCm / source.sizeCm;
  const isOtherSize = Math.max(bodyScale, 1 / bodyScale) > SAME_PROPS;
  const { propScale = isOtherSize ? bodyScale : 1 } = options;

  const lock = lockHands(target, timeGrips(grips, sampled), (times, poses, holding) => {
    const [{ lead }] = grips;
    const across = (pose: ArmPoses): Vec3 => vec3.subtract(pose[OTHER_SIDE[lead]].wrist, pose[lead].wrist);
    return traceArms(Playback.of(source.take, times), source.body, findArms(source.body)!).map(
      (pose, frame) => {
        // A retarget keeps the way that each hand faces, so the offset need only go from one body's axes to the other's.
        const inLegs = inComponentSpace(target.body, inPathSpace(source.body, across(pose)));
        const scale = (lerp(bodyScale, propScale, holding[frame]) * source.legCm) / target.legCm;
        return {
          shift: vec3.subtract(vec3.scale(inLegs, scale), across(poses[frame])),
          rotation: quat.IDENTITY,
        };
      },
    );
  });
  if (
    !isOtherSize ||
    options.propScale !== undefined ||
    !lock.report.grips.some(({ kind }) => kind === 'hold')
  )
    return lock;
  const note = `The target is ${round(bodyScale, 2)} times the source's size, so the grip was scaled with it. --prop-scale 1 keeps its size.`;
  return { ...lock, report: { ...lock.report, notes: [...lock.report.notes, note] } };
}
