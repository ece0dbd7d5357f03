import type { Take } from '../../core/animation/take.js';
import { check } from '../../core/checks/check.js';
import { ALL_CODES, CODES } from '../../core/checks/codes.js';
import type { CheckCode, Finding } from '../../schemas/generated/check-report.js';
import { seeded } from '../random.js';
import { foldToes, moveOffGround, scaleTravel, slideFoot } from './foot-faults.js';
import { loosenGrip } from './grip-faults.js';
import { dropMarkers, misnameMarkers } from './marker-faults.js';
import { displaceRoot, flipRootMotion, liftRoot, swayRoot, tiltRoot } from './root-faults.js';
import { dropProp, endOffFrame, jump, kinkLoop, openLoop, overbend, scaleBone } from './motion-faults.js';
import { Fixture, type Injected, type Injector } from './fixture.js';
import {
  addControl,
  bendRestPose,
  driftIkBone,
  hideBake,
  leaveProjectSkeleton,
  parkIkBone,
  removeKeys,
  renameDriver,
  scaleArmature,
  unbake,
} from './rig-faults.js';

export const INJECTORS: Record<CheckCode, Injector> = {
  'ik-parked': parkIkBone,
  'ik-drift': driftIkBone,
  'ik-naming': renameDriver,
  'ik-retargeting': hideBake,
  'foot-slide': slideFoot,
  'foot-float': moveOffGround(1),
  'foot-sink': moveOffGround(-1),
  'toe-sink': foldToes,
  'joint-range': overbend,
  pop: jump,
  'loop-seam': openLoop,
  'loop-velocity': kinkLoop,
  'attachment-drift': dropProp,
  'grip-drift': loosenGrip,
  'root-scale': scaleTravel,
  'root-tilt': tiltRoot,
  'root-height': liftRoot,
  'root-offset': displaceRoot,
  'root-sway': swayRoot,
  'root-motion-setting': flipRootMotion,
  'partial-frame': endOffFrame,
  'bone-scale': scaleBone,
  'skeleton-mismatch': leaveProjectSkeleton,
  'markers-missing': dropMarkers,
  'marker-order': misnameMarkers,
  'export-scale': scaleArmature,
  'export-bones': addControl,
  'export-unbaked': unbake,
  'export-rest-pose': bendRestPose,
  'no-clips': removeKeys,
};

export interface Trial {
  /** With its code's full severity. */
  readonly isFound: boolean;
  /** As that, or as a note. */
  readonly isMeasured: boolean;
  readonly description: string;
}

/** Too few frames leave no room for a fault and its surroundings. */
const LEAST_FRAMES = 10;

/** Injects faults of one code into takes chosen by chance, until `count` have been placed. The takes are humanoids'. */
export function runTrials(code: CheckCode, takes: readonly Take[], count: number, seed: number): Trial[] {
  const random = seeded(seed);
  const options = { ignore: ALL_CODES.filter((other) => other !== code) };
  const trials: Trial[] = [];
  for (let tries = 0; trials.length < count && tries < 50 * count; tries++) {
    const take = takes[Math.floor(random() * takes.length)];
    const fixture = new Fixture(take, random);
    const injected = fixture.last >= LEAST_FRAMES ? INJECTORS[code](fixture) : undefined;
    if (!injected) continue;
    const isAtFault = (finding: Finding): boolean => isRightPlace(finding, injected);
    const before = check(take, options);
    // No fault is seen in a clip that is not played as it stands.
    if (before.skipped.some(({ isUnplayed }) => isUnplayed)) continue;
    // Where the artist's clip has that finding already, finding it again would prove nothing.
    if (before.findings.some(isAtFault)) continue;
    const where = `${injected.take.skeleton[injected.bones[0]]?.name ?? ''} ${injected.frames?.join('-') ?? ''}`;
    const findings = check(injected.take, { ...options, ...injected.options }).findings.filter(isAtFault);
    trials.push({
      isFound: findings.some(({ severity }) => severity === CODES[code].severity),
      isMeasured: findings.length > 0,
      description: `${take.clip.name}: ${where}, ${injected.note}`,
    });
  }
  return trials;
}

export function isRightPlace({ bone, frames }: Finding, injected: Injected): boolean {
  const names = injected.bones.map((index) => injected.take.skeleton[index].name);
  const [first, last] = injected.frames ?? [];
  const isRightBone = bone === undefined ? names.length === 0 : names.includes(bone);
  return (
    isRightBone &&
    (first === undefined || (frames !== undefined && frames.first <= last! && frames.last >= first))
  );
}
