import { findRuns } from '../math/series.js';
import type { Analysis } from './analysis.js';
import type { Grip, Grips } from './grips.js';
import { compareOffsets, measureOffset, usualOffset, type HandOffset } from './hands.js';

/** The off hand keeps its grasp while it stays within this angle of its usual rotation, for this long, or less if that is the whole clip. */
const GRASP = { degrees: 15, seconds: 0.7, ifWhole: 0.4 };
/**
 * In body sizes. An animator's off hand shifts as it turns, by up to `perDegree`. One that goes `least` further without
 * turning is no longer on the thing that it holds: that is what other proportions do to a grip.
 */
const DRIFT = { least: 0.02, perDegree: 0.006 };

/** A part of a hold in which the off hand wanders. */
export interface GripDrift extends Grip {
  /** Where it mostly is. */
  readonly usual: HandOffset;
  /** The frame on which it is furthest from there, and how far. */
  readonly worst: number;
  readonly cm: number;
}

export function findGripDrift({ sizeCm, take }: Analysis, { grips, times, poses }: Grips): GripDrift[] {
  return grips
    .filter(({ kind }) => kind === 'hold')
    .flatMap((grip) => {
      const offsets = poses.slice(grip.first, grip.end).map((pose) => measureOffset(pose, grip.lead));
      const overall = usualOffset(offsets);
      const grasps = Uint8Array.from(offsets, (offset) =>
        Number(compareOffsets(offset, overall).degrees < GRASP.degrees),
      );
      return findRuns(grasps).flatMap((run): GripDrift[] => {
        const [first, end] = [grip.first + run.first, grip.first + run.end];
        if (times[end - 1] - times[first] < (end - first < times.length ? GRASP.seconds : GRASP.ifWhole))
          return [];
        const own = offsets.slice(run.first, run.end);
        const usual = usualOffset(own);
        const gaps = own.map((offset) => compareOffsets(offset, usual));
        const cms = gaps.map(({ distance }) => distance * take.space.cmPerUnit);
        const turned = gaps.reduce((most, { degrees }) => Math.max(most, degrees), 0);
        const worst = cms.reduce((at, cm, frame) => (cm > cms[at] ? frame : at), 0);
        if (cms[worst] <= (DRIFT.least + DRIFT.perDegree * turned) * sizeCm) return [];
        return [{ ...grip, first, end, usual, worst: first + worst, cm: cms[worst] }];
      });
    });
}
