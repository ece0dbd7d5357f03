import type { CheckCode } from '../../schemas/generated/check-report.js';
import type { FollowRule } from '../../schemas/generated/follow-rules.js';
import { Analysis, type AnalysisOverrides } from '../analysis/analysis.js';
import { analyseJoined } from '../analysis/joined-run.js';
import type { Thresholds } from '../analysis/thresholds.js';
import type { Clip } from '../animation/clip.js';
import type { Playback } from '../animation/playback.js';
import type { Rig, Take } from '../animation/take.js';
import type { Body } from '../humanoid/body.js';
import { resolveNumbers } from '../options.js';
import type { Surroundings } from './surroundings.js';
import { CHECK_THRESHOLDS, type CheckThresholds } from './thresholds.js';

export interface CheckOptions extends AnalysisOverrides, Surroundings {
  readonly thresholds?: Partial<Thresholds & CheckThresholds>;
  readonly asError?: readonly CheckCode[];
  readonly asWarning?: readonly CheckCode[];
  readonly asNote?: readonly CheckCode[];
  /** Codes to leave out. */
  readonly ignore?: readonly CheckCode[];
  /** What each IK bone follows, in place of the mannequin's rules. */
  readonly rules?: readonly FollowRule[];
}

/** A rig, as every check is given it. */
export interface RigContext extends Rig, Surroundings {
  readonly limits: CheckThresholds;
  readonly clips: readonly Clip[];
  readonly rules?: readonly FollowRule[];
  readonly body?: Body;
  /** Why there is no body. */
  readonly refusal?: string;
  /** What lengths are judged against: about the length of an adult's leg, scaled to this rig. */
  readonly sizeCm: number;
}

export interface ClipContext extends RigContext {
  readonly take: Omit<Take, 'fingerprint'>;
  readonly analysis: Analysis;
  readonly frameRate: number;
  /** On the frames of the clip's grid. */
  readonly playback: Playback;
}

export type Humanoid<Context> = Context & { readonly body: Body };

export function createRigContext(
  { space, skeleton }: Rig,
  clips: readonly Clip[],
  options: CheckOptions,
): RigContext {
  const take = { space, skeleton, clip: clips[0] ?? { name: '', tracks: [] }, fingerprint: '' };
  return { ...describeRig(new Analysis(take, options), options), clips };
}

export function createClipContext(
  take: ClipContext['take'],
  options: CheckOptions,
  given = new Analysis({ fingerprint: '', ...take }, options),
): ClipContext {
  // A foot that hangs from the root moves with its leg all the same, and is judged against its shin.
  const analysis = analyseJoined(given);
  const { grid, playback } = analysis;
  return { ...describeRig(analysis, options), take: analysis.take, analysis, frameRate: grid.rate, playback };
}

function describeRig({ take, humanoid, refusal, sizeCm }: Analysis, options: CheckOptions): RigContext {
  const { rules, projectSkeleton, neighbours } = options;
  return {
    projectSkeleton,
    neighbours,
    limits: resolveNumbers(CHECK_THRESHOLDS, options.thresholds),
    space: take.space,
    skeleton: take.skeleton,
    clips: [take.clip],
    rules,
    body: humanoid,
    refusal,
    sizeCm,
  };
}
