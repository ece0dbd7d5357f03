import type { Analysis } from '../../analysis/analysis.js';
import { emptyPath, pointAt, setPoint } from '../../analysis/contacts/paths.js';
import { traceHeadings, turnAxis } from '../../analysis/heading.js';
import { isMoving } from '../../animation/clip.js';
import { positionAt } from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { SIDES } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';

/** A velocity counts as the distance that it covers in this long. */
const VELOCITY_SECONDS = 0.1;
/** A cycle whose seam is within this factor and margin of the best is as good, so one stride beats two. */
const AS_GOOD = { factor: 1.3, margin: 0.01 };
/** A cycle must move this share as much as the liveliest does, or the standing before a walk would always win. */
const LEAST_LIVELINESS = 0.5;
/** Lengths within this share of each other are the same number of strides. */
const SAME_LENGTH = 0.25;
/** A radian of turn costs as much as this share of the cycle's movement, so that a straight stride beats a bend. */
const TURN_COST = 0.3;
/** A take of more frames is searched at about this rate, and not on every frame. */
const [MOST_FRAMES, SEARCH_RATE] = [5000, 30];
/** More joints than this say no more about the pose of a rig that has no body. */
const MOST_JOINTS = 24;

export interface Cycle {
  readonly first: number;
  readonly last: number;
  /** How far apart its ends are, as a share of how far it gets from them. */
  readonly mismatch: number;
}

/** The range of frames whose ends are most alike in pose and velocity, for how much happens between them. */
export function findCycle(analysis: Analysis, shortest: number, longest: number): Cycle | undefined {
  const stride =
    analysis.playback.times.length > MOST_FRAMES ? Math.ceil(analysis.grid.rate / SEARCH_RATE) : 1;
  const times = Float64Array.from(analysis.playback.times).filter((_, frame) => frame % stride === 0);
  const { poses, headings } = describePoses(analysis, Playback.of(analysis.take, times), stride);
  const slack = 0.5 / analysis.grid.rate;
  const visit = (each: (first: number, last: number, gap: number, reach: number) => void): void => {
    for (let first = Number(analysis.referenceFrame.isPresent); first < times.length; first++) {
      for (let last = first + 1, reach = 0; times[last] - times[first] < longest + slack; last++) {
        const gap = measureDistance(poses[first], poses[last]);
        reach = Math.max(reach, gap);
        if (times[last] - times[first] > shortest - slack && last - first >= 4) each(first, last, gap, reach);
      }
    }
  };
  let liveliest = 0;
  visit((_first, _last, gap, reach) => (liveliest = Math.max(liveliest, reach - gap)));
  const bestOfLength: (Cycle & { cost: number })[] = [];
  visit((first, last, gap, reach) => {
    if (reach < LEAST_LIVELINESS * liveliest) return;
    const mismatch = reach > 0 ? gap / reach : 0;
    const cost = mismatch + TURN_COST * Math.abs(headings[last] - headings[first]);
    if (!(bestOfLength[last - first]?.cost <= cost))
      bestOfLength[last - first] = { first: first * stride, last: last * stride, mismatch, cost };
  });
  const cycles = bestOfLength.filter(Boolean);
  const least = Math.min(...cycles.map(({ cost }) => cost));
  const good = cycles.filter(({ cost }) => cost <= least * AS_GOOD.factor + AS_GOOD.margin);
  const length = ({ first, last }: Cycle): number => last - first;
  return good
    .filter((cycle) => length(cycle) <= length(good[0]) * (1 + SAME_LENGTH))
    .sort((a, b) => a.cost - b.cost)[0];
}

/** On each frame, the main joints' places and velocities as the body itself sees them. */
function describePoses(
  analysis: Analysis,
  playback: Playback,
  stride: number,
): { poses: Float64Array[]; headings: Float64Array } {
  const { humanoid: body, take, axes, referenceFrame } = analysis;
  const { times } = playback;
  const first = Number(referenceFrame.isPresent);
  const keyed = [...new Set(take.clip.tracks.filter(isMoving).map(({ bone }) => bone))].sort((a, b) => a - b);
  const joints = body
    ? [
        body.hips,
        body.head,
        ...SIDES.flatMap((side) => [
          body.legs[side].knee,
          body.legs[side].ankle,
          body.legs[side].ball,
          body.arms[side]?.elbow,
          body.arms[side]?.wrist,
        ]),
      ].filter((bone) => bone !== undefined)
    : keyed.filter((_, at) => at % Math.ceil(keyed.length / MOST_JOINTS) === 0);
  const parts = body && traceHeadings(playback, body, first);
  const headings = times.map((_, frame) =>
    parts ? (parts.hips[frame] + parts.shoulders[frame]) / 2 : 0,
  ) as Float64Array;
  const points = joints.map(() => emptyPath(times.length));
  for (const [window, firstFrame] of playback.windows())
    joints.forEach((bone, at) =>
      window.times.forEach((_, frame) =>
        setPoint(points[at], firstFrame + frame, positionAt(window.component(bone), frame)),
      ),
    );

  // Velocities are taken over a game's frame, whatever the capture's rate, so that its noise does not decide.
  const span = Math.max(Math.round(analysis.grid.rate / stride / SEARCH_RATE), 1);
  const poses = Array.from(times, (_, frame) => {
    const facing = body ? quat.fromAxisAngle(turnAxis(body), -headings[frame]) : quat.IDENTITY;
    const [before, after] = [
      Math.max(frame - span, Math.min(first, frame)),
      Math.min(frame + span, times.length - 1),
    ];
    const values = points.flatMap((path) => [
      vec3.subtract(pointAt(path, frame), vec3.reject(pointAt(points[0], frame), axes.up)),
      vec3.scale(
        vec3.subtract(pointAt(path, after), pointAt(path, before)),
        VELOCITY_SECONDS / (times[after] - times[before] || 1),
      ),
    ]);
    return Float64Array.from(values.flatMap((value) => quat.rotate(facing, value)));
  });
  return { poses, headings };
}

function measureDistance(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] - b[at]) * (a[at] - b[at]);
  return Math.sqrt(sum);
}
