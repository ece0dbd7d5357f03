import type { ControlsFile } from '../../../schemas/generated/leg-controls.js';
import { emptyMotion, positionAt, rotationAt, type Motion } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import { findBones, isWithin } from '../../animation/skeleton.js';
import type { Rig } from '../../animation/take.js';
import { TakeForgeError } from '../../errors.js';
import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import { toEuler, fromEuler } from '../../humanoid/side-axes.js';
import { place, type Placements } from '../place-bones.js';
import { NEUTRAL, type LegControls, type PelvisControls } from './controls.js';
import { buildLegRig, type Joint, type LegRig } from './leg-rig.js';
import { matchLeg } from './match.js';
import { poseLeg, type LegPose } from './pose.js';
import { withReferencePose } from './saved-pose.js';

/** Every control at one moment. */
export interface Controls extends Readonly<Record<Side, LegControls>> {
  readonly pelvis: PelvisControls;
}

export interface LegsPose extends Readonly<Record<Side, LegPose>> {
  readonly pelvis: Joint;
}

const HELPERS = ['hipUnroll', 'ankleUnroll'] as const;

/** Both legs and the pelvis that they share, tied to a skeleton's bones. */
export class Legs {
  readonly left: LegRig;
  readonly right: LegRig;
  private readonly body: Body;
  private readonly helpers: { side: Side; output: (typeof HELPERS)[number]; bone: number }[];

  /** @param setUp The reference pose, pivots and helper bones of a controls file. Its curves are not read. */
  constructor(
    private readonly rig: Rig,
    found: Body,
    setUp: Pick<ControlsFile, Side | 'stance'> = {},
  ) {
    const body = (this.body = setUp.stance ? withReferencePose(rig, found, setUp.stance) : found);
    this.left = buildLegRig(rig, body, 'left', { ...setUp.right?.pivots, ...setUp.left?.pivots });
    this.right = buildLegRig(rig, body, 'right', { ...setUp.left?.pivots, ...setUp.right?.pivots });
    this.helpers = SIDES.flatMap((side) =>
      HELPERS.flatMap((output) => {
        const name = setUp[side]?.[`${output}Bone`];
        return name === undefined ? [] : [{ side, output, bone: this.helper(name, `${side}.${output}Bone`) }];
      }),
    );
  }

  /** The controls that give one frame of a playback, in FK and in IK alike. */
  match(playback: Playback, frame: number): Controls {
    const jointAt = (bone: number): Joint => ({
      position: positionAt(playback.component(bone), frame),
      rotation: quat.multiply(
        rotationAt(playback.component(bone), frame),
        quat.invert(this.body.referencePose[bone].rotation),
      ),
    });
    const pelvis = jointAt(this.body.hips);
    const [left, right] = SIDES.map((side) => {
      const { bones, foot } = this[side];
      const ankle = jointAt(bones.ankle);
      const ball =
        bones.ball === undefined
          ? { ...ankle, position: vec3.add(ankle.position, quat.rotate(ankle.rotation, foot)) }
          : jointAt(bones.ball);
      return matchLeg(this[side], pelvis, {
        hip: jointAt(bones.hip),
        knee: jointAt(bones.knee),
        ankle,
        ball,
      });
    });
    const position = vec3.scale(pelvis.position, this.rig.space.cmPerUnit);
    const rotation = toEuler(this.left.axes, pelvis.rotation);
    const { offset, offsetRotation } = NEUTRAL;
    return { pelvis: { offset, offsetRotation, position, rotation }, left, right };
  }

  pelvis({ position, rotation, offset, offsetRotation }: PelvisControls): Joint {
    return {
      position: vec3.scale(vec3.add(position, offset), 1 / this.rig.space.cmPerUnit),
      rotation: quat.multiply(fromEuler(this.left.axes, rotation), fromEuler(this.left.axes, offsetRotation)),
    };
  }

  pose(controls: Controls): LegsPose {
    const pelvis = this.pelvis(controls.pelvis);
    return {
      pelvis,
      left: poseLeg(this.left, pelvis, controls.left),
      right: poseLeg(this.right, pelvis, controls.right),
    };
  }

  /** Where the bones go, with one pose for each frame. */
  placements(poses: readonly LegsPose[]): Placements {
    const buildPlacement = (bone: number, jointIn: (pose: LegsPose) => Joint): [number, Motion] => {
      const motion = emptyMotion(poses.length);
      poses.forEach((pose, frame) => {
        const { position, rotation } = jointIn(pose);
        place(motion, frame, position, quat.multiply(rotation, this.body.referencePose[bone].rotation));
      });
      return [bone, motion];
    };
    const limbs = SIDES.flatMap((side) =>
      (['hip', 'knee', 'ankle', 'ball'] as const).flatMap((joint) => {
        const bone = this[side].bones[joint];
        return bone === undefined ? [] : [buildPlacement(bone, (pose) => pose[side][joint])];
      }),
    );
    const helpers = this.helpers.map(({ side, output, bone }) =>
      buildPlacement(bone, (pose) => pose[side][output]),
    );
    return new Map([buildPlacement(this.body.hips, (pose) => pose.pelvis), ...limbs, ...helpers]);
  }

  /** The helper bones, which are rotated but not moved. */
  get rotatedOnly(): number[] {
    return this.helpers.map(({ bone }) => bone);
  }

  private helper(name: string, field: string): number {
    const { skeleton } = this.rig;
    const bone = findBones(skeleton, name).at(0);
    if (bone === undefined)
      throw new TakeForgeError(
        'controls',
        `${field} names "${name}", which the rig lacks. Correct the name.`,
      );
    const ends = SIDES.map((side) => this[side].bones.ball ?? this[side].bones.ankle);
    if (!ends.some((end) => isWithin(skeleton, end, bone))) return bone;
    throw new TakeForgeError(
      'controls',
      `${field} names "${name}", which carries the leg. Name a helper bone that hangs beside the chain.`,
    );
  }
}
