import { Analysis } from '../../../../core/analysis/analysis.js';
import { positionAt, rotationAt } from '../../../../core/animation/motion.js';
import type { Playback } from '../../../../core/animation/playback.js';
import type { Contact, Take } from '../../../../core/animation/take.js';
import { SIDES, type Body, type Side } from '../../../../core/humanoid/body.js';
import * as quat from '../../../../core/math/quat.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import type { Finding, SkippedChecks } from '../../../../schemas/generated/check-report.js';
import { checkTake, toCheckOptions } from '../../shared/findings.js';
import type { ReviewTake } from '../../shared/messages.js';
import type { Clock } from './clock.js';
import { measureHeights, type FootHeights } from './foot-heights.js';
import { describeRig, type IkBone, type RigInfo, type Series } from './rig-info.js';

/** All that the page shows of a take over time. Positions and directions are in component space. */
export interface Metrics extends Clock, FootHeights {
  readonly findings: readonly Finding[];
  readonly skipped: readonly SkippedChecks[];
  readonly contacts: readonly Contact[];
  /** In units a second, for a clip that walks in place. */
  readonly groundVelocity: Vec3;
  /** From each IK bone to its driver. For the hands it is the largest of their bones'. */
  readonly gaps: Series;
  /** Of the ankles and the hips. Only a humanoid has them. */
  readonly paths?: Readonly<Record<Side | 'hips', readonly Vec3[]>>;
  /** Where the root bone is, and the way that it faces. Only a rig with a root bone has it. */
  readonly trajectory?: readonly { readonly position: Vec3; readonly heading: Vec3 }[];
}

export interface MeasuredTake {
  readonly take: Take;
  readonly rig: RigInfo;
  readonly metrics: Metrics;
}

/** Everything here comes from one Analysis, so the lanes and the viewport agree with the findings. */
export function measureTake(reviewed: ReviewTake): Omit<MeasuredTake, 'take'> {
  const options = toCheckOptions(reviewed.stated);
  const analysis = new Analysis(reviewed.take, options);
  const { playback, humanoid: body } = analysis;
  const { start, end, rate, frameCount } = analysis.grid;
  const rig = describeRig(analysis, options.rules);
  const report = checkTake(reviewed, analysis);
  const common = {
    grid: { start, end, rate, frameCount },
    times: Float64Array.from(playback.times),
    ...report,
    gaps: measureGaps(playback, rig.ikBones),
  };
  if (!body)
    return { rig, metrics: { ...common, contacts: [], groundVelocity: vec3.ZERO, heights: {}, tips: {} } };

  const [left, right] = SIDES.map((side) => traceBone(playback, body.legs[side].ankle));
  const metrics = {
    ...common,
    contacts: analysis.contacts,
    groundVelocity: analysis.groundVelocity,
    ...measureHeights(analysis, report.findings),
    paths: { left, right, hips: traceBone(playback, body.hips) },
    trajectory: traceRoot(playback, body),
  };
  return { rig, metrics };
}

function mapFrames<Value>(playback: Playback, read: (window: Playback, frame: number) => Value): Value[] {
  const values: Value[] = [];
  for (const [window] of playback.windows())
    window.times.forEach((_, frame) => values.push(read(window, frame)));
  return values;
}

function traceBone(playback: Playback, bone: number): Vec3[] {
  return mapFrames(playback, (window, frame) => positionAt(window.component(bone), frame));
}

function traceRoot(playback: Playback, { root, referencePose, forward }: Body): Metrics['trajectory'] {
  if (root === undefined) return undefined;
  const forwardLocal = quat.rotate(quat.invert(referencePose[root].rotation), forward);
  return mapFrames(playback, (window, frame) => ({
    position: positionAt(window.component(root), frame),
    heading: quat.rotate(rotationAt(window.component(root), frame), forwardLocal),
  }));
}

function measureGaps(playback: Playback, ikBones: readonly IkBone[]): Series {
  const gaps: Series = {};
  for (const { bone, driver, part } of ikBones) {
    const [own, wanted] = [traceBone(playback, bone), traceBone(playback, driver)];
    gaps[part] = Float64Array.from(own, (point, frame) =>
      Math.max(gaps[part]?.[frame] ?? 0, vec3.distance(point, wanted[frame]) * playback.rig.space.cmPerUnit),
    );
  }
  return gaps;
}
