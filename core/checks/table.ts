import type { CheckCode } from '../../schemas/generated/check-report.js';
import { findAttachmentDrift } from './attachments.js';
import { findControlBones, findNoClips, findScaledArmatures } from './export.js';
import type { Fault } from './fault.js';
import { findHeightFaults } from './foot-height.js';
import { findSlides } from './foot-slide.js';
import { findGripFaults } from './grip.js';
import { findIkFaults, findNamingFaults } from './ik.js';
import { findJointFaults } from './joint-range.js';
import { findPartialFrame, findScaleKeys } from './keys.js';
import { findLoopSeams, findSeamKinks } from './loop-seam.js';
import { findMarkerFaults } from './markers.js';
import type { Use } from './playing.js';
import { findPopFaults } from './pop.js';
import { findRestPoseFault } from './rest-pose.js';
import { findRootScale } from './root-scale.js';
import { findRootFaults } from './root.js';
import { findHiddenBakes, findSkeletonMismatch, findUnknownBones } from './skeleton.js';
import type { ClipContext, Humanoid, RigContext } from './context.js';
import { findUnbakedLimbs } from './unbaked.js';

export type Check<Context> = {
  readonly codes: readonly CheckCode[];
  /** It also applies to clips that are not played as they stand, if they are used so. */
  readonly alsoFor?: readonly Use[];
} & (
  | { readonly onAnyRig: (context: Context) => Fault[] }
  | { readonly onHumanoid: (context: Humanoid<Context>) => Fault[] }
);

/** Run once for a file. */
export const RIG_CHECKS: readonly Check<RigContext>[] = [
  { codes: ['ik-naming'], onAnyRig: findNamingFaults },
  { codes: ['ik-retargeting'], onAnyRig: findHiddenBakes },
  { codes: ['skeleton-mismatch'], onAnyRig: findSkeletonMismatch },
  { codes: ['export-scale'], onAnyRig: findScaledArmatures },
  { codes: ['export-bones'], onAnyRig: findControlBones },
  { codes: ['export-rest-pose'], onHumanoid: findRestPoseFault },
  { codes: ['no-clips'], onAnyRig: findNoClips },
];

export const CLIP_CHECKS: readonly Check<ClipContext>[] = [
  { codes: ['ik-parked', 'ik-drift'], onAnyRig: findIkFaults },
  { codes: ['export-unbaked'], onHumanoid: findUnbakedLimbs },
  { codes: ['root-scale'], onHumanoid: findRootScale },
  { codes: ['foot-slide'], onHumanoid: findSlides },
  { codes: ['foot-float', 'foot-sink', 'toe-sink'], onHumanoid: findHeightFaults },
  { codes: ['joint-range'], onHumanoid: findJointFaults },
  { codes: ['attachment-drift'], onHumanoid: findAttachmentDrift },
  { codes: ['grip-drift'], onHumanoid: findGripFaults },
  {
    codes: ['root-tilt', 'root-height', 'root-offset', 'root-sway', 'root-motion-setting'],
    onHumanoid: findRootFaults,
  },
  { codes: ['markers-missing', 'marker-order'], onHumanoid: findMarkerFaults },
  { codes: ['pop'], onAnyRig: findPopFaults, alsoFor: ['additive'] },
  { codes: ['loop-seam'], onAnyRig: findLoopSeams, alsoFor: ['additive'] },
  { codes: ['loop-velocity'], onAnyRig: findSeamKinks, alsoFor: ['additive'] },
  { codes: ['bone-scale'], onAnyRig: findScaleKeys, alsoFor: ['additive'] },
  { codes: ['partial-frame'], onAnyRig: findPartialFrame, alsoFor: ['additive', 'poses'] },
  { codes: ['skeleton-mismatch'], onAnyRig: findUnknownBones, alsoFor: ['additive', 'poses'] },
];
