import type { GripReport, HandLockReport } from '../../../schemas/generated/hand-lock-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import type { Grip } from '../../analysis/grips.js';
import { findArms, OTHER_SIDE, traceArms, type ArmPoses, type Arms } from '../../analysis/hands.js';
import { type Numbers, type TimeRange, type Track } from '../../animation/clip.js';
import { emptyMotion, positionAt, rotationAt } from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { lineage } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { motionTimes } from '../../animation/timeline.js';
import { SIDES } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import { round, toDegrees } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { planHands, solveArms, type HandsGoal } from '../arms.js';
import { place } from '../place-bones.js';
import { framesIn, weighGrips } from './weights.js';

/** A grip that is off by less than this is not touched. */
const EXACT = { cm: 0.1, degrees: 0.2 };
/** A grip that is left further off than this was out of reach. */
const HELD_CM = 0.5;

/** A grip on the clock of the clip that is locked. */
export type TimedGrip = Pick<Grip, 'kind' | 'lead'> & TimeRange;

/** How the off hand must move and rotate in component space, with the lead hand where it is. */
export interface Correction {
  readonly shift: Vec3;
  readonly rotation: Quat;
}

/**
 * The correction on each frame of one window of the clip, in the grips and wherever they fade.
 * @param holding From 1 in a hold to 0 away from one.
 */
export type Corrector = (times: Numbers, poses: readonly ArmPoses[], holding: Float64Array) => Correction[];

export interface HandLock {
  readonly tracks: readonly Track[];
  readonly report: HandLockReport;
}

export function timeGrips(grips: readonly Grip[], times: Numbers): TimedGrip[] {
  return grips.map(({ kind, lead, first, end }) => ({
    kind,
    lead,
    start: times[first],
    end: times[end - 1],
  }));
}

/** Makes the corrections in each grip, and fades them out around it. With no grips, `correct` is never asked. */
export function lockHands(analysis: Analysis, grips: readonly TimedGrip[], correct: Corrector): HandLock {
  const { take, body } = analysis;
  const arms = findArms(body);
  const untouched = { clip: take.clip.name, grips: [], handShiftCm: 0, pullCm: 0, ikBones: [], notes: [] };
  if (!arms || grips.length === 0) return { tracks: [], report: { ...untouched, status: 'no-grips' } };

  const playback = Playback.of(take, armTimes(take, arms));
  const { times } = playback;
  const [{ lead }] = grips;
  const weights = weighGrips(analysis, times, grips);
  const holding = weighGrips(
    analysis,
    times,
    grips.filter(({ kind }) => kind === 'hold'),
  );
  // Each frame's correction, as a move and a rotation.
  const corrections = emptyMotion(times.length);
  const [gapBefore, degreesBefore, gapAfter, moved, pulled] = [0, 1, 2, 3, 4].map(
    () => new Float32Array(times.length),
  );
  for (const [window, first] of playback.windows()) {
    const own = correct(window.times, traceArms(window, body, arms), holding.subarray(first));
    own.forEach(({ shift, rotation }, at) => {
      place(corrections, first + at, shift, rotation);
      gapBefore[first + at] = gapAfter[first + at] = vec3.length(shift) * take.space.cmPerUnit;
      degreesBefore[first + at] = toDegrees(quat.angle(rotation, quat.IDENTITY));
    });
  }
  const goalAt = (frame: number): HandsGoal | undefined =>
    weights[frame] === 0
      ? undefined
      : {
          lead,
          shift: vec3.scale(positionAt(corrections, frame), weights[frame]),
          rotation: quat.slerp(quat.IDENTITY, rotationAt(corrections, frame), weights[frame]),
          // Hands that only touch meet half way.
          leadShare: (1 - holding[frame] / weights[frame]) / 2,
          firmness: weights[frame],
        };
  const largest = (values: Float32Array, grip?: TimeRange): number =>
    round(
      (grip ? values.subarray(...framesIn(times, grip)) : values).reduce((a, b) => Math.max(a, b), 0),
      2,
    );
  const isExact = grips.every(
    (grip) => largest(gapBefore, grip) < EXACT.cm && largest(degreesBefore, grip) < EXACT.degrees,
  );
  const tracks = isExact ? [] : solveArms(playback, body, arms, goalAt);

  // The figures are those of the keys as they play.
  for (const [window, first] of isExact ? [] : playback.windows()) {
    const after = traceArms(window.with(tracks), body, arms);
    traceArms(window, body, arms).forEach((pose, at) => {
      const [frame, goal] = [first + at, goalAt(first + at)];
      const [ofLead, ofOff] = [lead, OTHER_SIDE[lead]].map((side) =>
        vec3.subtract(after[at][side].wrist, pose[side].wrist),
      );
      gapAfter[frame] =
        vec3.distance(vec3.subtract(ofOff, ofLead), positionAt(corrections, frame)) * take.space.cmPerUnit;
      moved[frame] = Math.max(vec3.length(ofLead), vec3.length(ofOff)) * take.space.cmPerUnit;
      pulled[frame] = goal ? planHands(pose, goal).pull * take.space.cmPerUnit : 0;
    });
  }
  const reports = grips.map((grip): GripReport => ({
    ...grip,
    start: round(grip.start, 3),
    end: round(grip.end, 3),
    gapCm: { before: largest(gapBefore, grip), after: largest(gapAfter, grip) },
  }));
  const missed = reports.filter(({ gapCm }) => gapCm.after > HELD_CM);
  return {
    tracks,
    report: {
      ...untouched,
      status: missed.length > 0 ? 'partly-locked' : tracks.length > 0 ? 'locked' : 'held',
      grips: reports,
      handShiftCm: largest(moved),
      pullCm: largest(pulled),
      notes: missed.map(
        ({ start, end, gapCm }) =>
          `From ${start.toFixed(2)} s to ${end.toFixed(2)} s the grip is out of the arms' reach, by up to ${gapCm.after.toFixed(1)} cm.`,
      ),
    },
  };
}

/** The times at which the arms are baked. */
function armTimes({ skeleton, clip }: Take, arms: Arms): Numbers {
  const bones = new Set(SIDES.flatMap((side) => lineage(skeleton, arms[side].wrist)));
  return motionTimes(
    clip,
    clip.tracks.filter(({ bone }) => bones.has(bone)),
  );
}
