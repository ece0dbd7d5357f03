import type { CheckCode } from '../../schemas/generated/check-report.js';
import { findAttachmentDrift } from './attachments.js';
import { findControlBones, findNoClips, findScaledArmatures } from './export.js';
import type { Fault } from './fault.js';
import { findHeightFaults } from './foot-height.js';
import { findSlides } from './foot-slide.js';
import { findIkFaults, findNamingFaults } from './ik.js';
import { findJointFaults } from './joint-range.js';
import { findLoopSeams } from './loop-seam.js';
import { findPops } from './pop.js';
import { findRestPoseFault } from './rest-pose.js';
import { findRootScale } from './root-scale.js';
import type { ClipContext, Humanoid, RigContext } from './context.js';
import { findUnbakedLimbs } from './unbaked.js';

export type Check<Context> = { readonly codes: readonly CheckCode[] } & (
  | { readonly onAnyRig: (context: Context) => Fault[] }
  | { readonly onHumanoid: (context: Humanoid<Context>) => Fault[] }
);

/** Run once for a file. */
export const RIG_CHECKS: readonly Check<RigContext>[] = [
  { codes: ['ik-naming'], onAnyRig: findNamingFaults },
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
  { codes: ['foot-float', 'foot-sink'], onHumanoid: findHeightFaults },
  { codes: ['joint-range'], onHumanoid: findJointFaults },
  { codes: ['attachment-drift'], onHumanoid: findAttachmentDrift },
  { codes: ['pop'], onAnyRig: findPops },
  { codes: ['loop-seam'], onAnyRig: findLoopSeams },
];
