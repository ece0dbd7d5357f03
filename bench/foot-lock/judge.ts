import { MathUtils, Vector3 } from 'three';
import type { Numbers } from '../../core/animation/clip.js';
import type { Take } from '../../core/animation/take.js';
import { SIDES, type Body } from '../../core/humanoid/body.js';
import { quantile } from '../../core/math/scalar.js';
import { playWithThree } from './play.js';

/** One leg as three.js plays it, in centimetres and degrees. Nothing here shares code with the contact detector. */
export interface PlayedLeg {
  readonly times: Numbers;
  readonly up: Vector3;
  readonly legCm: number;
  readonly joints: Record<'hip' | 'knee' | 'ankle' | 'ball', Vector3[]>;
  readonly kneeDegrees: number[];
}

/** For each leg, the frames from which its ball is planted until the next. */
export type Labels = readonly (readonly number[])[];

/** Three ways to say when a ball is planted: under a speed in cm/s, and within a height in cm of its lowest. */
export const LABELLINGS = { strict: [15, 5], loose: [40, 5], byHeight: [120, 2] } as const;

export function playLegs(take: Take, body: Body, times: Numbers): PlayedLeg[] {
  return SIDES.map((side) => {
    const bones = body.legs[side];
    const [hip, knee, ankle, ball] = playWithThree(
      take,
      [bones.hip, bones.knee, bones.ankle, bones.ball ?? bones.ankle],
      times,
    );
    const kneeDegrees = knee.map((at, i) =>
      MathUtils.radToDeg(at.clone().sub(hip[i]).angleTo(ankle[i].clone().sub(at))),
    );
    const legCm = body.legLength * take.space.cmPerUnit;
    return { times, up: new Vector3(...body.up), legCm, joints: { hip, knee, ankle, ball }, kneeDegrees };
  });
}

/** The ball's level speed against the ground, from each frame to the next. */
function ballSpeeds({ times, up, joints: { ball } }: PlayedLeg, ground: Vector3): number[] {
  return ball.slice(1).map((to, i) =>
    to
      .clone()
      .sub(ball[i])
      .divideScalar(times[i + 1] - times[i])
      .sub(ground)
      .projectOnPlane(up)
      .length(),
  );
}

/** A ball is planted while it is under a speed and near its lowest. Both are stated for a leg of 85 cm. */
export function labelContacts(
  legs: PlayedLeg[],
  ground: Vector3,
  cmPerSecond: number,
  heightCm: number,
): Labels {
  return legs.map((leg) => {
    const size = leg.legCm / 85;
    const heights = leg.joints.ball.map((point) => point.dot(leg.up));
    const ceiling = quantile(heights, 0.03) + heightCm * size;
    const isPlanted = ballSpeeds(leg, ground).map(
      (speed, i) => speed < cmPerSecond * size && Math.max(heights[i], heights[i + 1]) < ceiling,
    );
    return isPlanted.flatMap((planted, i) => (planted ? [i] : []));
  });
}

/** The balls' mean level speed over the labelled frames. */
export function measureSlide(legs: PlayedLeg[], labels: Labels, ground: Vector3): number {
  return mean(
    legs.flatMap((leg, i) => {
      const speeds = ballSpeeds(leg, ground);
      return labels[i].map((frame) => speeds[frame]);
    }),
  );
}

/** The knee's peak angular acceleration, in degrees per frame squared. */
function peakKneeAcceleration({ kneeDegrees: bend }: PlayedLeg): number {
  return largest(bend.slice(2).map((next, i) => Math.abs(next - 2 * bend[i + 1] + bend[i])));
}

/** Ways in which a repair can harm a clip. Each is the worst over both legs. */
export interface Harm {
  /** How much lower the lowest point of a ball or an ankle is, in any half second. */
  readonly sinkCm: number;
  /** The change in a labelled contact's mean height. */
  readonly heightCm: number;
  /** The knee's peak angular acceleration as a share of what is allowed: 1.5 times the original's, plus 2°. */
  readonly kneeAccelerationShare: number;
  readonly lengthCm: number;
  readonly ankleShiftCm: number;
  /** How differently the first and last frames were moved, if the legs ended exactly as they began. */
  readonly seamCm: number;
}

export function measureHarm(before: PlayedLeg[], after: PlayedLeg[], labels: Labels): Harm {
  const worst = (measure: (was: PlayedLeg, now: PlayedLeg, leg: number) => number[]): number =>
    largest(before.flatMap((was, leg) => measure(was, after[leg], leg)));
  const heights = (leg: PlayedLeg, joint: 'ankle' | 'ball'): number[] =>
    leg.joints[joint].map((point) => point.dot(leg.up));
  const shifts = (was: PlayedLeg, now: PlayedLeg, joint: 'knee' | 'ankle'): Vector3[] =>
    now.joints[joint].map((point, i) => point.clone().sub(was.joints[joint][i]));
  const length = ({ joints: { hip, knee, ankle } }: PlayedLeg, i: number): number =>
    knee[i].distanceTo(hip[i]) + knee[i].distanceTo(ankle[i]);
  return {
    sinkCm: worst((was, now) =>
      (['ankle', 'ball'] as const).flatMap((joint) => {
        const [old, { times }] = [heights(was, joint), was];
        const near = Math.ceil((0.25 * times.length) / (times[times.length - 1] - times[0] || 1));
        return heights(now, joint).map(
          (height, i) => Math.min(...old.slice(Math.max(i - near, 0), i + near + 1)) - height,
        );
      }),
    ),
    heightCm: worst((was, now, leg) => {
      const [old, changed] = [heights(was, 'ball'), heights(now, 'ball')];
      return groupContacts(labels[leg]).map((frames) =>
        Math.abs(mean(frames.map((i) => changed[i] - old[i]))),
      );
    }),
    kneeAccelerationShare: worst((was, now) => [
      peakKneeAcceleration(now) / (1.5 * peakKneeAcceleration(was) + 2),
    ]),
    lengthCm: worst((was, now) => was.kneeDegrees.map((_, i) => Math.abs(length(now, i) - length(was, i)))),
    ankleShiftCm: worst((was, now) => shifts(was, now, 'ankle').map((shift) => shift.length())),
    seamCm: before.every(isClosed)
      ? worst((was, now) =>
          (['knee', 'ankle'] as const)
            .map((joint) => shifts(was, now, joint))
            .map((moved) => moved[0].distanceTo(moved[moved.length - 1])),
        )
      : 0,
  };
}

function isClosed({ joints: { hip, knee, ankle, ball } }: PlayedLeg): boolean {
  const travel = (path: Vector3[]): Vector3 => path[path.length - 1].clone().sub(path[0]);
  return [knee, ankle, ball].every((path) => travel(path).distanceTo(travel(hip)) < 0.05);
}

/** Labelled frames that lie close together are one contact. */
function groupContacts(frames: readonly number[]): number[][] {
  const spans: number[][] = [];
  frames.forEach((frame, i) =>
    i > 0 && frame - frames[i - 1] <= 6 ? spans[spans.length - 1].push(frame) : spans.push([frame]),
  );
  return spans;
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / Math.max(values.length, 1);
}

function largest(values: number[]): number {
  return values.reduce((a, b) => Math.max(a, b), 0);
}
