import type { Analysis } from '../../analysis/analysis.js';
import { emptyPath, inComponentSpace, pointAt, setPoint } from '../../analysis/contacts/paths.js';
import { turnAxis } from '../../analysis/heading.js';
import { rotateAboutUp, type RootPath } from '../../analysis/root.js';
import { isMoving, type Track } from '../../animation/clip.js';
import {
  buildMotion,
  composeMotion,
  positionAt,
  relativeMotion,
  type Motion,
} from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { lineage } from '../../animation/skeleton.js';
import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import { findBodyChain } from '../../humanoid/parts.js';
import * as quat from '../../math/quat.js';
import { toRadians } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import { findParkedBones } from '../follow/resync.js';
import { placeBones } from '../place-bones.js';

/** A root that is this near its wanted place, in leg lengths and radians, is left as it is. */
const SAME = { distance: 3e-4, angle: toRadians(0.03) };
/** A bone that stays this near the root, in leg lengths, is one of its helpers, such as `ik_foot_root`. */
const ON_ROOT = 0.002;

export interface RootMove {
  /** The level root that the body stands on as the clip is now. */
  readonly from: RootPath;
  /** Where that root goes, taking the body along. Without it, the body stays where it is. */
  readonly to?: RootPath;
  readonly rules?: readonly FollowRule[];
}

/**
 * The tracks that put the root on a path and hold the nodes above it still. No joint moves relative to another, but for
 * the root's helpers and parked IK bones, which stay with the root.
 */
export function placeRoot(analysis: Analysis, { from, to = from, rules }: RootMove): Track[] {
  const { body, legPlayback: playback, take } = analysis;
  const root = body.root!;
  const { rootPath } = analysis;
  const above = lineage(take.skeleton, root).filter(
    (bone) => bone !== root && playback.tracksOn(bone).some(isMoving),
  );
  const isLevel = rootPath!.tilts.every((degrees) => toRadians(degrees) < SAME.angle);
  if (isLevel && above.length === 0 && isSamePath(from, to) && isSamePath(to, rootPath!)) return [];

  const carried = findCarried(analysis, rules);
  const { translation, rotation } = body.referencePose[root];
  const onGround = {
    translation: vec3.scale(body.up, vec3.dot(translation, body.up)),
    rotation,
    scale: vec3.ONE,
  };
  const axis = turnAxis(body);
  return placeBones(playback, (window, firstFrame) => {
    const frames = window.times.length;
    const [before, after] = [from, to].map(({ path, yaws }) =>
      buildMotion(frames, (frame) => ({
        translation: inComponentSpace(body, pointAt(path, firstFrame + frame)),
        rotation: quat.fromAxisAngle(axis, yaws[firstFrame + frame]),
        scale: vec3.ONE,
      })),
    );
    return new Map<number, Motion>([
      ...above.map((bone) => [bone, buildMotion(frames, () => body.referencePose[bone])] as const),
      [
        root,
        composeMotion(
          after,
          buildMotion(frames, () => onGround),
        ),
      ],
      ...carried.map(
        (bone) => [bone, composeMotion(after, relativeMotion(before, window.component(bone)))] as const,
      ),
    ]);
  });
}

/** The same motion, from the origin and facing forward. A root that keeps one height is set down. */
export function startAtOrigin({ path, yaws }: RootPath): RootPath {
  const [left, height, forward] = pointAt(path, 0);
  const start = [left, path[1].every((each) => each === height) ? height : 0, forward] as const;
  const moved = emptyPath(yaws.length);
  yaws.forEach((_, frame) =>
    setPoint(moved, frame, rotateAboutUp(vec3.subtract(pointAt(path, frame), start), -yaws[0])),
  );
  return { path: moved, yaws: yaws.map((yaw) => yaw - yaws[0]) };
}

function isSamePath(a: RootPath, b: RootPath): boolean {
  return a.yaws.every(
    (yaw, frame) =>
      Math.abs(yaw - b.yaws[frame]) < SAME.angle &&
      vec3.distance(pointAt(a.path, frame), pointAt(b.path, frame)) < SAME.distance,
  );
}

/** The highest bones under the root that go with the body. */
function findCarried({ take, body, legPlayback }: Analysis, rules?: readonly FollowRule[]): number[] {
  const { skeleton } = take;
  const root = body.root!;
  const chain = findBodyChain(skeleton, body);
  const parked = findParkedBones(take, { body, rules });
  const start = Playback.of(take, legPlayback.times.subarray(0, 1));
  const isHelper = (bone: number): boolean =>
    !legPlayback.tracksOn(bone).some(isMoving) &&
    vec3.distance(positionAt(start.component(bone), 0), positionAt(start.component(root), 0)) <
      ON_ROOT * body.legLength;
  const staysWithRoot = new Set([root]);
  return skeleton.flatMap(({ parent }, bone) => {
    if (!staysWithRoot.has(parent)) return [];
    if (chain.has(bone) || !(parked.includes(bone) || isHelper(bone))) return bone;
    staysWithRoot.add(bone);
    return [];
  });
}
