import type { Analysis } from '../../core/analysis/analysis.js';
import { transformAt } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import { canBeBone, findBones, lineage } from '../../core/animation/skeleton.js';
import { SIDES, type Body, type Side } from '../../core/humanoid/body.js';
import { estimateSole } from '../../core/humanoid/sole.js';
import * as quat from '../../core/math/quat.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import { MANNEQUIN_RULES } from '../../core/solvers/follow/mannequin.js';
import type { Finding } from '../../schemas/generated/check-report.js';
import type { FollowRule } from '../../schemas/generated/follow-rules.js';

/** A finding's worst frame. Points are in centimetres: to the body's left, up from the floor, and forward. */
export interface Snapshot {
  readonly pose: Pose;
  /** The frame that it is at fault against, where there is one. */
  readonly ghost?: Pose;
  /** For an IK bone: where it should be. */
  readonly driver?: Vec3;
  readonly hasFloor: boolean;
  readonly sizeCm: number;
}

export interface Pose {
  readonly frame: number;
  readonly bones: readonly Segment[];
  /** The joint at fault. */
  readonly joint?: Vec3;
}

export interface Segment {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly part: Side | 'middle' | 'fault' | 'axis';
}

/** Of a rig with no body, at most this many bones are drawn. */
const MOST_BONES = 300;
/** In body sizes. */
const [AXIS_LENGTH, HEAD_HEIGHT] = [0.14, 0.2];

/** @param finding It has frames. */
export function captureSnapshot(
  analysis: Analysis,
  finding: Finding,
  rules: readonly FollowRule[] = MANNEQUIN_RULES,
): Snapshot {
  const { take, humanoid: body, axes, grid, sizeCm } = analysis;
  const { skeleton, space } = take;
  const culprit = skeleton.findIndex(({ name }) => name === finding.bone);
  const { worst } = finding.seconds!;
  const other = findGhostTime(finding, analysis);
  const playback = Playback.of(take, Float64Array.from([worst, other ?? worst].sort((a, b) => a - b)));
  const floor = body ? analysis.floor.level : 0;
  /** @param offset In the bone's own axes. */
  const locate = (bone: number, time: number, offset = vec3.ZERO): Vec3 => {
    const { translation, rotation } = transformAt(playback.component(bone), playback.times.indexOf(time));
    const at = vec3.add(translation, quat.rotate(rotation, offset));
    return vec3.scale(
      [vec3.dot(at, axes.left), vec3.dot(at, axes.up) - floor, vec3.dot(at, axes.forward)],
      space.cmPerUnit,
    );
  };

  const parts = listParts(analysis, culprit);
  const hasAxes = culprit >= 0 && finding.measured.unit === 'degrees';
  const axisLength = (AXIS_LENGTH * sizeCm) / space.cmPerUnit;
  const pose = (time: number, shift = vec3.ZERO): Pose => {
    const place = (bone: number, offset?: Vec3): Vec3 => vec3.add(locate(bone, time, offset), shift);
    const segment = (from: number, to: Vec3, part = parts.get(from)!): Segment => ({
      from: place(from),
      to,
      part: from === culprit ? 'fault' : part,
    });
    const bones = [...parts].flatMap(([bone, part]) => {
      const parent = lineage(skeleton, bone).find((above) => above !== bone && parts.has(above));
      return parent === undefined ? [] : segment(parent, place(bone), part);
    });
    const ends = body ? listEnds(body).map(([bone, offset]) => segment(bone, place(bone, offset))) : [];
    // A twist moves no joint, so only the bone's axes show it.
    const ownAxes = (hasAxes ? [vec3.X, vec3.Y, vec3.Z] : []).map((axis): Segment => ({
      from: place(culprit),
      to: place(culprit, vec3.scale(axis, axisLength)),
      part: 'axis',
    }));
    const frame = Math.round((time - grid.start) * grid.rate);
    return { frame, bones: [...bones, ...ends, ...ownAxes], joint: culprit < 0 ? undefined : place(culprit) };
  };
  // The two ends of a loop that travels are compared on one spot.
  const travel = (time: number): Vec3 => {
    const root = body?.root ?? body?.hips;
    if (root === undefined || !finding.code.startsWith('loop-')) return vec3.ZERO;
    return vec3.reject(vec3.subtract(locate(root, worst), locate(root, time)), vec3.Y);
  };
  const rule =
    finding.code.startsWith('ik-') && rules.find(({ bone }) => findBones(skeleton, bone).includes(culprit));
  const [driver] = rule ? findBones(skeleton, rule.driver) : [];
  return {
    pose: pose(worst),
    ghost: other === undefined ? undefined : pose(other, travel(other)),
    driver: driver === undefined ? undefined : locate(driver, worst),
    hasFloor: body !== undefined,
    sizeCm,
  };
}

function findGhostTime({ code, seconds }: Finding, { grid }: Analysis): number | undefined {
  const { first, last, worst } = seconds!;
  if (code === 'foot-slide') return worst - first >= last - worst ? first : last;
  if (code === 'pop')
    return worst - grid.start > 0.5 / grid.rate ? worst - 1 / grid.rate : worst + 1 / grid.rate;
  if (code === 'loop-seam') return worst - grid.start > grid.end - worst ? grid.start : grid.end;
  return undefined;
}

/** The bones to draw. A body is drawn by its roles, which leaves out twist bones, IK bones and other helpers. */
function listParts(
  { take: { skeleton }, humanoid: body }: Analysis,
  culprit: number,
): Map<number, Segment['part']> {
  if (!body) {
    const joints = skeleton.flatMap((node, bone) => (canBeBone(node) ? bone : []));
    return new Map(
      [...joints.slice(0, MOST_BONES), ...lineage(skeleton, culprit)].map((bone) => [bone, 'middle']),
    );
  }
  const parts = new Map<number, Segment['part']>();
  for (const [role, bones] of Object.entries(body.roles))
    for (const bone of bones)
      parts.set(bone, role.startsWith('left') ? 'left' : role.startsWith('right') ? 'right' : 'middle');
  parts.delete(body.root ?? -1);
  if (!parts.has(culprit) && lineage(skeleton, culprit).includes(body.hips)) parts.set(culprit, 'fault');
  return parts;
}

/** The tips of the toes and the crown of the head, where rigs seldom have joints, each in its bone's own axes. */
function listEnds(body: Body): [bone: number, offset: Vec3][] {
  const { referencePose: pose, head, up, legLength } = body;
  const toes = SIDES.map((side): [number, Vec3] => {
    const { ankle, ball = ankle } = body.legs[side];
    const tip = vec3.add(pose[ankle].translation, estimateSole(body, side).tip);
    return [ball, vec3.subtract(tip, pose[ball].translation)];
  });
  const crown: [number, Vec3][] = head === undefined ? [] : [[head, vec3.scale(up, HEAD_HEIGHT * legLength)]];
  return [...toes, ...crown].map(([bone, offset]) => [
    bone,
    quat.rotate(quat.invert(pose[bone].rotation), offset),
  ]);
}
