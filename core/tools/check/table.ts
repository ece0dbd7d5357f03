import type { CheckCode } from '../../../schemas/generated/check-report.js';
import type { Fault } from './fault.js';
import { findIkFaults, findNamingFaults } from './ik.js';
import { findNoClips } from './no-clips.js';
import type { ClipSubject, Humanoid, RigSubject } from './subject.js';

export type Check<Subject> = { readonly codes: readonly CheckCode[] } & (
  | { readonly onAnyRig: (subject: Subject) => Fault[] }
  | { readonly onHumanoid: (subject: Humanoid<Subject>) => Fault[] }
);

/** Run once for a file. */
export const RIG_CHECKS: readonly Check<RigSubject>[] = [
  { codes: ['ik-naming'], onAnyRig: findNamingFaults },
  { codes: ['no-clips'], onAnyRig: findNoClips },
];

export const CLIP_CHECKS: readonly Check<ClipSubject>[] = [
  { codes: ['ik-parked', 'ik-drift'], onAnyRig: findIkFaults },
];
