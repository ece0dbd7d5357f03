import { Playback } from '../../../../core/animation/playback.js';
import { isWithin, lineage, splitName, type Skeleton } from '../../../../core/animation/skeleton.js';
import type { Take } from '../../../../core/animation/take.js';
import { TakeForgeError } from '../../../../core/errors.js';
import { SIDES, type Body, type Side } from '../../../../core/humanoid/body.js';
import { describeBody } from '../../../../core/humanoid/describe.js';
import { quantile } from '../../../../core/math/scalar.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import { soleHeights, tracePaths } from '../../../../core/analysis/contacts/paths.js';
import { MANNEQUIN_RULES } from '../../../../core/solvers/follow/mannequin.js';
import { matchRules } from '../../../../core/solvers/follow/matching.js';
import { legTimes } from '../../../../core/analysis/leg-bones.js';
import type { Subject } from '../../shared/messages.js';

export type Part = Side | 'hands';

export interface IkBone {
  readonly bone: number;
  readonly driver: number;
  readonly part: Part;
}

/** Which bones of a take play which part on screen, and which way it stands. */
export interface Cast extends Pick<Body, 'left' | 'up' | 'forward' | 'ground'> {
  readonly body?: Body;
  /** Why there is no body. */
  readonly refusal?: string;
  readonly ikBones: readonly IkBone[];
  /** The bones of the skeleton as it is drawn. */
  readonly drawn: readonly number[];
}

const AXES: Readonly<Record<'x' | 'y' | 'z', readonly [left: Vec3, up: Vec3]>> = {
  x: [vec3.Z, vec3.X],
  y: [vec3.X, vec3.Y],
  z: [vec3.X, vec3.Z],
};

const HELPER_NAMES = /^(ik_|vb )|twist|corrective|footsteps$/;

export function castOf({ take, map }: Subject): Cast {
  const ikBones = ikBonesOf(take.skeleton);
  try {
    const body = describeBody(take, map);
    const { left, up, forward } = body;
    return { body, left, up, forward, ground: groundOf(take, body), ikBones, drawn: drawnBones(take, body) };
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    const [left, up] = AXES[take.space.up];
    const forward = vec3.scale(vec3.cross(left, up), take.space.handedness === 'left' ? -1 : 1);
    return { refusal: error.message, left, up, forward, ground: 0, ikBones, drawn: drawnBones(take) };
  }
}

/** The IK bone that the game solves this leg toward. */
export function ikFootOf({ body, ikBones }: Cast, side: Side): number | undefined {
  return ikBones.find(({ driver }) => driver === body?.legs[side].ankle)?.bone;
}

export function hasIkFeet(cast: Cast): boolean {
  return SIDES.some((side) => ikFootOf(cast, side) !== undefined);
}

/** Motion capture often has no floor of its own, and then the feet show where it is. */
function groundOf(take: Take, body: Body): number {
  if (body.isGrounded) return body.ground;
  const paths = tracePaths(Playback.of(take, legTimes(take, body)), body);
  const soles = SIDES.flatMap((side) => Array.from(soleHeights(paths[side])));
  return body.ground + quantile(soles, 0.1) * body.legLength;
}

function ikBonesOf(skeleton: Skeleton): IkBone[] {
  const sides: Partial<Record<string, Side>> = { ik_foot_l: 'left', ik_foot_r: 'right' };
  try {
    return matchRules(skeleton, MANNEQUIN_RULES).flatMap(({ bone, driver, rule }) =>
      driver === undefined ? [] : { bone, driver, part: sides[rule.bone] ?? ('hands' as const) },
    );
  } catch (error) {
    // The findings say which names are ambiguous.
    if (error instanceof TakeForgeError) return [];
    throw error;
  }
}

/** Without the roots, IK bones and skinning helpers, whose links would cross the body or hide its limbs. */
function drawnBones({ skeleton }: Take, body?: Body): number[] {
  const hasJoints = skeleton.some(({ kind }) => kind === 'joint');
  const carriers = new Set(skeleton.flatMap(({ kind, parent }) => (kind === 'object' ? parent : [])));
  const limbEnds = body ? SIDES.flatMap((side) => [body.legs[side].ankle, body.arms[side]?.wrist ?? -1]) : [];
  const spanning = new Set([...limbEnds, body?.head ?? -1].flatMap((end) => lineage(skeleton, end)));
  const helpers = new Set<number>();
  return skeleton.flatMap(({ kind, name, parent }, bone) => {
    const isNamedHelper = body && !spanning.has(bone) && HELPER_NAMES.test(splitName(name).base);
    if (isNamedHelper || helpers.has(parent)) helpers.add(bone);
    const isEnd = !kind && skeleton[parent]?.kind === 'joint';
    const isBone = hasJoints ? kind === 'joint' || isEnd : kind !== 'object' && !carriers.has(bone);
    return isBone && !helpers.has(bone) && (!body || isWithin(skeleton, bone, body.hips)) ? bone : [];
  });
}
