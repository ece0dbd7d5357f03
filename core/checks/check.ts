import type { CheckReport, Finding, SkippedChecks, Span } from '../../schemas/generated/check-report.js';
import type { CheckResult } from '../../schemas/generated/check-run.js';
import type { Analysis } from '../analysis/analysis.js';
import { explainGrid } from '../analysis/summary.js';
import type { Clip } from '../animation/clip.js';
import type { Rig } from '../animation/take.js';
import { round } from '../math/scalar.js';
import { markAccepted } from './accepted.js';
import { ALL_CODES, CODES } from './codes.js';
import type { Fault } from './fault.js';
import {
  createClipContext,
  createRigContext,
  type CheckOptions,
  type ClipContext,
  type RigContext,
} from './context.js';
import { noteIkConstraints } from './ik.js';
import { findUse } from './playing.js';
import { CLIP_CHECKS, RIG_CHECKS, type Check } from './table.js';

export type { CheckOptions } from './context.js';

/** Everything that is wrong with one take, its rig included. It changes nothing. */
export function check(
  take: ClipContext['take'],
  options: CheckOptions = {},
  analysis?: Analysis,
): CheckReport {
  const [rig, clip] = [checkRig(take, [take.clip], options), checkClip(take, options, analysis)];
  return {
    ...clip,
    findings: errorsFirst([...rig.findings, ...clip.findings]),
    skipped: [...rig.skipped, ...clip.skipped],
  };
}

/** The faults that all of a rig's clips share, and the checks that the rig rules out. */
export function checkRig(
  rig: Rig,
  clips: readonly Clip[],
  options: CheckOptions = {},
): Omit<CheckResult, 'clips'> {
  const context = createRigContext(rig, clips, options);
  const findings = runChecks(RIG_CHECKS, context, options).map((fault) => toFinding(fault, context, options));
  return {
    findings: errorsFirst(markAccepted(findings, options.accepted)),
    skipped: listSkipped(context, options),
  };
}

/** The faults of the motion alone. */
export function checkClip(
  take: ClipContext['take'],
  options: CheckOptions = {},
  analysis?: Analysis,
): CheckReport {
  const context = createClipContext(take, options, analysis);
  const { frameRate, playback } = context;
  const frameAt = (time: number): number => Math.round((time - playback.times[0]) * frameRate);
  const unplayed = findUse(context);
  const checks = CLIP_CHECKS.filter(({ alsoFor }) => !unplayed || alsoFor?.includes(unplayed.use));
  const findings = runChecks(checks, context, options).map((fault) =>
    toFinding(fault, context, options, {
      clip: take.clip.name,
      ...(fault.seconds && {
        frames: mapSpan(fault.seconds, frameAt),
        seconds: mapSpan(fault.seconds, (time) => round(time, 4)),
      }),
    }),
  );
  const notes = [
    ...context.analysis.doubts,
    ...explainGrid(context.analysis.grid),
    ...noteIkConstraints(context),
  ];
  return {
    clip: take.clip.name,
    frames: playback.times.length,
    frameRate: round(frameRate, 3),
    findings: errorsFirst(markAccepted(findings, options.accepted)),
    skipped: unplayed
      ? [
          {
            codes: CLIP_CHECKS.flatMap((each) => (checks.includes(each) ? [] : each.codes)),
            reason: unplayed.reason,
            isUnplayed: true,
          },
        ]
      : [],
    ...(notes.length > 0 && { notes }),
  };
}

function runChecks<Context extends RigContext>(
  checks: readonly Check<Context>[],
  context: Context,
  { ignore = [] }: CheckOptions,
): Fault[] {
  const { body } = context;
  return checks
    .filter(({ codes }) => codes.some((code) => !ignore.includes(code)))
    .flatMap((each) =>
      'onAnyRig' in each ? each.onAnyRig(context) : body ? each.onHumanoid({ ...context, body }) : [],
    )
    .filter(({ code }) => !ignore.includes(code));
}

function listSkipped({ refusal }: RigContext, { ignore = [] }: CheckOptions): SkippedChecks[] {
  const needBody = [...RIG_CHECKS, ...CLIP_CHECKS].flatMap((each) =>
    'onHumanoid' in each ? each.codes : [],
  );
  const codes = ALL_CODES.filter((code) => needBody.includes(code) && !ignore.includes(code));
  return refusal !== undefined && codes.length > 0 ? [{ codes, reason: refusal }] : [];
}

function toFinding(
  { code, bone, measured, says, isMinor, needsArtist, repair: ownRepair, repairOptions: own }: Fault,
  { skeleton }: Rig,
  { asError, asWarning, asNote }: CheckOptions,
  place: Partial<Finding> = {},
): Finding {
  const name = bone === undefined ? undefined : skeleton[bone].name || `node ${bone}`;
  const { severity: usual, repair: usualRepair, repairOptions: common } = CODES[code];
  const repair = ownRepair ?? usualRepair;
  const severity =
    isMinor || asNote?.includes(code)
      ? 'note'
      : asError?.includes(code)
        ? 'error'
        : asWarning?.includes(code)
          ? 'warning'
          : usual;
  const repairOptions = own ?? common;
  return {
    code,
    severity,
    ...(name && { bone: name }),
    ...place,
    measured,
    message: name ? `${name} ${says}` : says,
    ...(repair && !needsArtist && { repair, ...(repairOptions && { repairOptions }) }),
  };
}

function mapSpan({ first, last, worst }: Span, map: (time: number) => number): Span {
  return { first: map(first), last: map(last), worst: map(worst) };
}

export function errorsFirst(findings: readonly Finding[]): Finding[] {
  const rank = ({ severity }: Finding): number => ['error', 'warning', 'note'].indexOf(severity);
  return findings.toSorted((a, b) => rank(a) - rank(b));
}
