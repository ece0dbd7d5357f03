import type { Transform } from '../math/transform.js';
import type { Vec3 } from '../math/vec3.js';
import type { Roles } from './roles.js';
import type { Side } from './side.js';

export { SIDES, type Side } from './side.js';

/** Bone indices, each named for the joint at which the bone starts. Twist bones may lie between them. */
export interface LegBones {
  readonly hip: number;
  readonly knee: number;
  readonly ankle: number;
  readonly ball?: number;
  /** An end bone at the tip of the toes. */
  readonly tip?: number;
}

export interface ArmBones {
  readonly clavicle?: number;
  readonly shoulder: number;
  readonly elbow?: number;
  readonly wrist?: number;
}

/** A humanoid's parts and measures. Directions are unit vectors, and lengths are units, of component space. */
export interface Body {
  /** The bone on the ground that carries root motion, where the rig has one. */
  readonly root?: number;
  /** The bone that carries both legs and the spine. */
  readonly hips: number;
  /** From the hips upward, the hips left out. */
  readonly spine: readonly number[];
  readonly neck: readonly number[];
  readonly head?: number;
  readonly legs: Readonly<Record<Side, LegBones>>;
  readonly arms: Readonly<Partial<Record<Side, ArmBones>>>;
  /**
   * Every bone in component space with the body standing, its soles flat on the ground. This is the rest
   * pose where that stands, else the bind pose, else a pose rebuilt from the bones and the clip.
   */
  readonly referencePose: readonly Transform[];
  readonly up: Vec3;
  readonly forward: Vec3;
  /** Toward the body's own left, whatever the handedness of the space. */
  readonly left: Vec3;
  /** The height along `up` of the floor that the reference pose stands on. */
  readonly ground: number;
  /** Thigh plus shin. */
  readonly legLength: number;
  /** The same bones by the words of a bone map, fingers included. */
  readonly roles: Roles;
  readonly referencePoseFrom: 'rest' | 'bind' | 'rebuilt';
  /** Whether the rig itself stands on the origin, so that its clips can be trusted to use `ground` as their floor. */
  readonly isGrounded: boolean;
  /** What was guessed on weak evidence, and how a user can overrule it. */
  readonly notes: readonly string[];
}

/** A body's bones, before anything is measured. */
export type BodyBones = Pick<
  Body,
  'root' | 'hips' | 'spine' | 'neck' | 'head' | 'legs' | 'arms' | 'roles' | 'notes'
>;

export type Axes = Pick<Body, 'up' | 'forward' | 'left'>;
