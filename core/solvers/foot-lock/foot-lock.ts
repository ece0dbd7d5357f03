import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import type { FootLockReport } from '../../../schemas/generated/foot-lock-report.js';
import { Analysis, type AnalysisOverrides } from '../../analysis/analysis.js';
import type { Rig, Take } from '../../animation/take.js';
import { replacing, type ReplaceTracks, type Transaction } from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { SIDES, type Body } from '../../humanoid/body.js';
import { describeBody } from '../../humanoid/describe.js';
import { analysedBones } from '../../analysis/leg-bones.js';
import { lockUntilStill } from './passes.js';
import { reportLock } from './report.js';
import { resyncIkBones, thenSyncIk } from '../follow/resync.js';

export interface FootLockOptions extends AnalysisOverrides {
  /** Lets a leg stretch by up to 5% before the pelvis is lowered. */
  readonly stretch?: boolean;
  /** The speed at which the game moves the character. A clip that walks in place is fitted to it. */
  readonly speedCmPerSecond?: number;
  /** Whether the IK bones of what moved go along. They do unless the caller has more to do first. */
  readonly syncIk?: boolean;
  /** What each IK bone follows, in place of the mannequin's rules. */
  readonly rules?: readonly FollowRule[];
  /** The take's body, where the caller has it already. */
  readonly body?: Body;
}

/**
 * Holds each planted heel and ball still on its ground, by rotating the legs and lowering the pelvis where they
 * would overreach. The take's `contacts` are trusted where it has them. Feet that are still give no edits.
 */
export function footLock(
  take: Take,
  options: FootLockOptions = {},
  analysis = new Analysis(take, options, options.body),
): Transaction<FootLockReport, ReplaceTracks> {
  const { stretch = false, syncIk = true, speedCmPerSecond } = options;
  if (speedCmPerSecond !== undefined && !(speedCmPerSecond > 0 && Number.isFinite(speedCmPerSecond)))
    throw new TakeForgeError(
      'speed',
      `the speed is ${speedCmPerSecond}. Give it in centimetres a second, above 0.`,
    );
  const lock = lockUntilStill(analysis, { stretch, speedCmPerSecond });
  const { tracks } = lock;

  const synced = syncIk
    ? thenSyncIk(take, analysis.body, tracks, options.rules)
    : { tracks, bones: [], notes: [] };
  const report = reportLock(lock);
  const notes = [...report.notes, ...synced.notes];
  if (speedCmPerSecond !== undefined && !report.inPlace)
    notes.push('The clip does not walk in place, so the speed does not apply to it.');
  return {
    label: 'Foot Lock',
    fingerprint: take.fingerprint,
    report: { ...report, ikBones: synced.bones, notes },
    edits: replacing(synced.tracks),
  };
}

/** The bones that a host must export, and those of them that may be replaced. */
export function footLockBones(
  rig: Rig,
  options: FootLockOptions = {},
): { reads: number[]; writes: number[] } {
  const { syncIk = true, body = describeBody(rig, options.map) } = options;
  const ik = syncIk ? resyncIkBones(rig.skeleton, { body, rules: options.rules }) : { reads: [], writes: [] };
  const legs = SIDES.map((side) => body.legs[side]).flatMap(({ hip, knee, ankle }) => [hip, knee, ankle]);
  const sorted = (bones: number[]): number[] => [...new Set(bones)].sort((a, b) => a - b);
  return {
    reads: sorted([...analysedBones(rig.skeleton, body), ...ik.reads]),
    writes: sorted([body.hips, ...legs, ...ik.writes]),
  };
}
