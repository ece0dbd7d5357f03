import type { Analysis } from '../../analysis/analysis.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import type { Track } from '../../animation/clip.js';
import { moveAlong, positionAt, rotationAt, STRIDE, type Motion } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import { inComponentSpace, pointAt } from '../../analysis/contacts/paths.js';
import { kneeFacing } from '../../humanoid/knee.js';
import { place, placeBones, type Placements } from '../place-bones.js';
import { solveTwoBone } from '../two-bone.js';
import { aimLeg } from './locked-knee.js';
import type { LockPlan } from './plan.js';

/** The tracks that carry out a plan, which is on the gait's timeline. */
export function placeLegs({ legPlayback, body }: Analysis, { start }: Gait, plan: LockPlan): Track[] {
  return placeBones(legPlayback, (window, firstFrame) => solveLegs(window, start + firstFrame, body, plan));
}

/** The pelvis and the legs as planned, for a playback whose first frame is at `start` on the plan's timeline. */
function solveLegs(playback: Playback, start: number, body: Body, plan: LockPlan): Placements {
  const lowered = playback.component(body.hips).slice();
  const first = Math.max(-start, 0);
  moveAlong(
    lowered.subarray(first * STRIDE),
    vec3.scale(body.up, -body.legLength),
    plan.drop.subarray(start + first),
  );
  return new Map([
    [body.hips, lowered],
    ...SIDES.flatMap((side) => solveLeg(playback, start, body, side, plan)),
  ]);
}

function solveLeg(
  playback: Playback,
  start: number,
  body: Body,
  side: Side,
  plan: LockPlan,
): [bone: number, placement: Motion][] {
  const { hip, knee, ankle } = body.legs[side];
  const { offset, stretch, unlocked } = plan[side];
  const was = [hip, knee, ankle].map((bone) => playback.component(bone));
  const [hipWas, kneeWas, ankleWas] = was;
  const [hipNow, kneeNow, ankleNow] = was.map((motion) => motion.slice());
  const facingLocal = quat.rotate(quat.invert(body.referencePose[hip].rotation), kneeFacing(body, side));

  const solveFrame = (frame: number): void => {
    const at = start + frame;
    const sink = vec3.scale(body.up, -plan.drop[at] * body.legLength);
    const root = vec3.add(positionAt(hipWas, frame), sink);
    const end = positionAt(ankleWas, frame);
    const thigh = rotationAt(hipWas, frame);
    const limb = {
      root,
      middle: vec3.lerp(root, vec3.add(positionAt(kneeWas, frame), sink), stretch[at]),
      end: vec3.lerp(root, vec3.add(end, sink), stretch[at]),
      facing: quat.rotate(thigh, facingLocal),
    };
    const solution = solveTwoBone(
      limb,
      aimLeg(limb, vec3.add(end, inComponentSpace(body, pointAt(offset, at))), unlocked[at]),
    );
    place(hipNow, frame, root, quat.multiply(solution.upperRotation, thigh));
    place(kneeNow, frame, solution.middle, quat.multiply(solution.lowerRotation, rotationAt(kneeWas, frame)));
    place(ankleNow, frame, solution.end, rotationAt(ankleWas, frame));
  };
  for (let frame = Math.max(-start, 0); frame < playback.times.length; frame++) solveFrame(frame);
  return [
    [hip, hipNow],
    [knee, kneeNow],
    [ankle, ankleNow],
  ];
}
