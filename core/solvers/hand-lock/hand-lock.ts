import type { GripReport, HandLockReport } from '../../../schemas/generated/hand-lock-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import { ease } from '../../analysis/contacts/series.js';
import type { Grip } from '../../analysis/grips.js';
import { findArms, OTHER_SIDE, traceArms, type ArmPoses, type Arms } from '../../analysis/hands.js';
import { areStepped, type Numbers, type Track } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import { lineage } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { bakeTimes, keyTimes } from '../../animation/timeline.js';
import { SIDES, type Side } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import { round, toDegrees } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { planHands, solveArms, type HandsGoal } from '../arms.js';

/** A hand takes and leaves a grip over this long. */
const FADE_SECONDS = 0.25;
/** A grip that is off by less than this is not touched. */
const EXACT = { cm: 0.1, degrees: 0.2 };
/** A grip that is left further off than this was out of reach. */
const HELD_CM = 0.5;

/** A grip on the clock of the clip that is locked. */
export interface TimedGrip extends Pick<Grip, 'kind' | 'lead'> {
  readonly start: number;
  readonly end: number;
}

/** How the off hand must move and rotate in component space, with the lead hand where it is. */
export interface Correction {
  readonly shift: Vec3;
  readonly rotation: Quat;
}

/**
 * The correction on each of these frames, in the grips and wherever they fade.
 * @param holding From 1 in a hold to 0 away from one.
 */
export type Corrector = (times: Numbers, poses: readonly ArmPoses[], holding: Float64Array) => Correction[];

export interface HandLock {
  readonly tracks: readonly Track[];
  readonly report: HandLockReport;
}

/** Makes the corrections in each grip, and fades them out around it. With no grips, `correct` is never asked. */
export function lockHands(analysis: Analysis, grips: readonly TimedGrip[], correct: Corrector): HandLock {
  const { take, body } = analysis;
  const arms = findArms(body);
  const untouched = { clip: take.clip.name, grips: [], handShiftCm: 0, pullCm: 0, ikBones: [], notes: [] };
  if (!arms || grips.length === 0) return { tracks: [], report: { ...untouched, status: 'no-grips' } };

  const playback = Playback.of(take, armTimes(take, arms));
  const { times } = playback;
  const poses = traceArms(playback, body, arms);
  const holding = weighGrips(
    analysis,
    times,
    grips.filter(({ kind }) => kind === 'hold'),
  );
  const corrections = correct(times, poses, holding);
  const { lead } = grips[0];
  const cm = (length: number): number => round(length * take.space.cmPerUnit, 2);
  const largest = (valueAt: (frame: number) => number, { start, end }: Span = ALWAYS): number =>
    poses.reduce(
      (most, _, frame) => (isIn(times[frame], start, end) ? Math.max(most, valueAt(frame)) : most),
      0,
    );

  const gapBefore = (frame: number): number => vec3.length(corrections[frame].shift);
  const degreesBefore = (frame: number): number =>
    toDegrees(quat.angle(corrections[frame].rotation, quat.IDENTITY));
  const isExact = grips.every(
    (grip) => cm(largest(gapBefore, grip)) < EXACT.cm && largest(degreesBefore, grip) < EXACT.degrees,
  );
  const goals = Array.from(
    weighGrips(analysis, times, isExact ? [] : grips),
    (weight, frame): HandsGoal | undefined => {
      if (weight === 0) return undefined;
      const { shift, rotation } = corrections[frame];
      return {
        lead,
        shift: vec3.scale(shift, weight),
        rotation: quat.slerp(quat.IDENTITY, rotation, weight),
        // Hands that only touch meet half way.
        leadShare: (1 - holding[frame] / weight) / 2,
        firmness: weight,
      };
    },
  );
  const solved = isExact ? [] : solveArms(playback, body, arms, goals);
  const after = traceArms(playback.with(solved), body, arms);

  const moved = (side: Side, frame: number): Vec3 =>
    vec3.subtract(after[frame][side].wrist, poses[frame][side].wrist);
  const gapAfter = (frame: number): number =>
    vec3.distance(
      vec3.subtract(moved(OTHER_SIDE[lead], frame), moved(lead, frame)),
      corrections[frame].shift,
    );
  const reports = grips.map((grip): GripReport => ({
    ...grip,
    start: round(grip.start, 3),
    end: round(grip.end, 3),
    gapCm: { before: cm(largest(gapBefore, grip)), after: cm(largest(gapAfter, grip)) },
  }));
  const missed = reports.filter(({ gapCm }) => gapCm.after > HELD_CM);
  return {
    tracks: solved,
    report: {
      ...untouched,
      status: missed.length > 0 ? 'partly-locked' : solved.length > 0 ? 'locked' : 'held',
      grips: reports,
      handShiftCm: cm(largest((frame) => Math.max(...SIDES.map((side) => vec3.length(moved(side, frame)))))),
      pullCm: cm(largest((frame) => (goals[frame] ? planHands(poses[frame], goals[frame]).pull : 0))),
      notes: missed.map(
        ({ start, end, gapCm }) =>
          `From ${start.toFixed(2)} s to ${end.toFixed(2)} s the grip is out of the arms' reach, by up to ${gapCm.after.toFixed(1)} cm.`,
      ),
    },
  };
}

type Span = Pick<TimedGrip, 'start' | 'end'>;
const ALWAYS: Span = { start: -Infinity, end: Infinity };

/** A key may be a rounding error outside the frame that it stands for. */
function isIn(time: number, start: number, end: number): boolean {
  return time > start - 1e-4 && time < end + 1e-4;
}

/** The times at which the arms are baked: their own keys, and the clip's frames between them unless they are stepped. */
function armTimes({ skeleton, clip }: Take, arms: Arms): Numbers {
  const bones = new Set(SIDES.flatMap((side) => lineage(skeleton, arms[side].wrist)));
  const tracks = clip.tracks.filter(({ bone }) => bones.has(bone));
  return areStepped(tracks) ? keyTimes(tracks) : bakeTimes(clip, tracks);
}

/** 1 in a grip, easing to 0 around it. In a loop a fade goes on across the seam. */
function weighGrips(analysis: Analysis, times: Numbers, grips: readonly Span[]): Float64Array {
  const { start: first, end: last } = analysis.grid;
  const isNearEnd = grips.some(({ start, end }) => Math.min(start - first, last - end) < FADE_SECONDS);
  const isWhole = grips.some(({ start, end }) => isIn(first, start, end) && isIn(last, start, end));
  const laps = isNearEnd && !isWhole && analysis.loop.loops ? [first - last, 0, last - first] : [0];
  const spans = laps.flatMap((lap) =>
    grips.map(({ start, end }) => ({ start: start + lap, end: end + lap })),
  );
  const weights = Float64Array.from(times, (time) => {
    const free = spans.reduce(
      (all, { start, end }) => all * ease(Math.max(start - time, time - end) / FADE_SECONDS),
      1,
    );
    return 1 - free;
  });
  if (weights[0] > 0 && times.length > 1 && analysis.referenceFrame.isPresent) weights[0] = 0;
  return weights;
}
