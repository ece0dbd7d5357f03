import type { FollowRule } from '../../schemas/generated/follow-rules.js';
import type { Analysis } from '../analysis/analysis.js';
import { toWholeFrames, type Retime } from '../animation/retime.js';
import { applyEdits, replacing, type ClipEdit } from '../animation/transaction.js';
import { resyncIk } from './follow/resync.js';

export interface RateOptions {
  /** False takes plain samples, where the rate goes down. */
  readonly filter?: boolean;
  readonly rules?: readonly FollowRule[];
}

/** The edits that put a take on whole frames at `frameRate`. IK bones that were in sync stay so. */
export function changeRate(
  analysis: Analysis,
  frameRate: number,
  { filter = true, rules }: RateOptions,
): { retime: Retime; edits: ClipEdit[]; ikBones: string[]; notes: string[] } {
  const { take } = analysis;
  // A leading reference pose is no part of the motion, and must not be smeared into it.
  const filterFrom = filter ? Number(analysis.referenceFrame.isPresent) : undefined;
  const retime = { ...toWholeFrames(take.clip, frameRate), filterFrom };
  const { tracks, bones, notes } = resyncIk(take, applyEdits(take, [retime]), { rules, isRetimed: true });
  return { retime, edits: [retime, ...replacing(tracks)], ikBones: [...bones], notes: [...notes] };
}

/** For a host that cannot store the take's own rate. */
export function conformRate(analysis: Analysis, frameRate: number, options: RateOptions): ClipEdit[] {
  return analysis.take.clip.frameRate === frameRate ? [] : changeRate(analysis, frameRate, options).edits;
}
