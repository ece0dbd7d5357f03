import { restPose } from '../animation/playback.js';
import { SIDES, type Axes, type Body, type Side } from '../humanoid/body.js';
import { between, measureTrunk, type Pose } from '../humanoid/pose.js';
import { measureAxes, measureRise } from '../humanoid/reference-pose.js';
import { OUTWARD } from '../humanoid/side.js';
import { clamp, toDegrees, toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { inDegrees, spoken, type Fault } from './fault.js';
import type { Humanoid, RigContext } from './context.js';

/** Degrees. Arms run from level in a T to this far below it in an A, and legs from straight down to this far apart. */
const POSES = { armDrop: 50, legSpread: 10 };
/** How many degrees each part may be from the nearest such pose. */
const SLACK = { trunk: 25, upperArm: 20, elbow: 55, thigh: 20, knee: 40, mirror: 10 };

interface Departure {
  readonly bone: number;
  readonly degrees: number;
  readonly slack: number;
  readonly how: string;
}

export function findRestPoseFault(context: Humanoid<RigContext>): Fault[] {
  const { body } = context;
  const rest = restPose(context);
  const axes = measureAxes(context, rest, body, measureRise(rest, body));
  const lean = {
    bone: body.spine[0] ?? body.hips,
    degrees: toDegrees(vec3.angle(measureTrunk(rest, body), axes.up)),
    slack: SLACK.trunk,
    how: 'leans',
  };
  const departures = [
    ...(body.spine.length > 0 ? [lean] : []),
    ...limbDepartures(rest, body, axes, 'leg'),
    ...limbDepartures(rest, body, axes, 'arm'),
  ];
  const worst = departures.reduce((a, b) => (b.degrees - b.slack > a.degrees - a.slack ? b : a));
  if (worst.degrees <= worst.slack) return [];
  const measured = inDegrees(worst.degrees);
  const says = `${worst.how} by ${spoken(measured)} at rest, so the rest pose is neither a T nor an A. Export the rig in its bind pose.`;
  return [{ code: 'export-rest-pose', bone: worst.bone, measured, says }];
}

function limbDepartures(rest: Pose, body: Body, axes: Axes, kind: 'leg' | 'arm'): Departure[] {
  const isLeg = kind === 'leg';
  const limbs = SIDES.flatMap((side) => {
    const { hip, knee, ankle } = body.legs[side];
    const { shoulder, elbow, wrist } = body.arms[side] ?? {};
    const [top, middle, end] = isLeg ? [hip, knee, ankle] : [shoulder, elbow, wrist];
    if (top === undefined || middle === undefined || end === undefined) return [];
    const [upper, lower] = [between(rest, top, middle), between(rest, middle, end)].map((v) =>
      onSide(axes, side, v),
    );
    const astray = isLeg ? offFan(upper, 90 - POSES.legSpread, 90) : offFan(upper, 0, POSES.armDrop);
    return [{ top, middle, upper, lower, astray, bend: toDegrees(vec3.angle(upper, lower)) }];
  });
  const departures = limbs.flatMap(({ top, middle, astray, bend }) => [
    { bone: top, degrees: astray, slack: isLeg ? SLACK.thigh : SLACK.upperArm, how: 'points astray' },
    { bone: middle, degrees: bend, slack: isLeg ? SLACK.knee : SLACK.elbow, how: 'is bent' },
  ]);
  if (limbs.length < 2) return departures;

  const [left, right] = limbs;
  const [uppers, lowers] = (['upper', 'lower'] as const).map((part) =>
    toDegrees(vec3.angle(left[part], right[part])),
  );
  const strayed = ({ astray, upper }: typeof left): number =>
    astray + (isLeg ? 0 : 0.1 * offFan(upper, 0, 0));
  const [bone, degrees] =
    uppers > SLACK.mirror
      ? [(strayed(left) > strayed(right) ? left : right).top, uppers]
      : [(left.bend > right.bend ? left : right).middle, lowers];
  return [...departures, { bone, degrees, slack: SLACK.mirror, how: 'differs from the other side' }];
}

/** Outward, up and forward, so that mirrored limbs are equal. */
function onSide({ left, up, forward }: Axes, side: Side, v: Vec3): Vec3 {
  return [vec3.dot(v, left) * OUTWARD[side], vec3.dot(v, up), vec3.dot(v, forward)];
}

/** Degrees from the fan of directions that point outward, between two angles below level. */
function offFan(direction: Vec3, leastDrop: number, mostDrop: number): number {
  const drop = clamp(Math.atan2(-direction[1], direction[0]), toRadians(leastDrop), toRadians(mostDrop));
  return toDegrees(vec3.angle(direction, [Math.cos(drop), -Math.sin(drop), 0]));
}
