import { emptyMotion, positionAt, rotationAt, type Motion } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import { inComponentSpace, pointAt } from '../../rig/contacts/paths.js';
import { kneeFacing } from '../../rig/knee.js';
import { place, type Placements } from '../../rig/place-bones.js';
import { solveTwoBone } from '../../rig/two-bone.js';
import type { FootOffsets } from './offsets.js';
import { easyReach, MOST_STRETCH } from './reach.js';

/** What to do to a clip, in leg lengths, along its gait's timeline. */
export interface Correction {
  readonly feet: Readonly<Record<Side, FootOffsets>>;
  readonly drop: Float64Array;
  readonly stretch: boolean;
}

/** The corrected pelvis and legs, for a playback whose first frame is at `start` on the timeline. */
export function solveLegs(playback: Playback, start: number, body: Body, correction: Correction): Placements {
  const hips = playback.component(body.hips);
  const lowered = emptyMotion(playback.times.length);
  for (let frame = 0; frame < playback.times.length; frame++) {
    const drop = start + frame < 0 ? 0 : correction.drop[start + frame] * body.legLength;
    place(lowered, frame, vec3.addScaled(positionAt(hips, frame), body.up, -drop), rotationAt(hips, frame));
  }
  return new Map([
    [body.hips, lowered],
    ...SIDES.flatMap((side) => solveLeg(playback, start, body, side, correction)),
  ]);
}

function solveLeg(
  playback: Playback,
  start: number,
  body: Body,
  side: Side,
  { feet, drop, stretch }: Correction,
): [bone: number, placement: Motion][] {
  const { hip, knee, ankle } = body.legs[side];
  const [hipWas, kneeWas, ankleWas] = [hip, knee, ankle].map((bone) => playback.component(bone));
  const [hipNow, kneeNow, ankleNow] = [hip, knee, ankle].map(() => emptyMotion(playback.times.length));
  const facingLocal = quat.rotate(quat.invert(body.stance[hip].rotation), kneeFacing(body, side));

  for (let frame = 0; frame < playback.times.length; frame++) {
    const at = start + frame;
    const sink = vec3.scale(body.up, at < 0 ? 0 : -drop[at] * body.legLength);
    const root = vec3.add(positionAt(hipWas, frame), sink);
    const middle = vec3.add(positionAt(kneeWas, frame), sink);
    const end = vec3.add(positionAt(ankleWas, frame), sink);
    const offset = at < 0 ? vec3.ZERO : inComponentSpace(body, pointAt(feet[side].offset, at));
    const target = vec3.add(positionAt(ankleWas, frame), offset);

    const length = vec3.distance(root, middle) + vec3.distance(middle, end);
    const reach = easyReach(length, vec3.distance(root, end));
    const over = vec3.distance(root, target) / reach - 1;
    const thigh = rotationAt(hipWas, frame);
    const solution = solveTwoBone(
      { root, middle, end, facing: quat.rotate(thigh, facingLocal) },
      {
        target,
        softBand: length - reach,
        stretch: stretch && over > 0 ? Math.min(MOST_STRETCH / over, 1) : 0,
      },
    );
    place(hipNow, frame, root, quat.multiply(solution.upperTurn, thigh));
    place(kneeNow, frame, solution.middle, quat.multiply(solution.lowerTurn, rotationAt(kneeWas, frame)));
    place(ankleNow, frame, solution.end, rotationAt(ankleWas, frame));
  }
  return [
    [hip, hipNow],
    [knee, kneeNow],
    [ankle, ankleNow],
  ];
}
