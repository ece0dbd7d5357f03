import type { Finding } from '../../../schemas/generated/check-report.js';
import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import { findBones, isWithin, type Skeleton } from '../../animation/skeleton.js';
import { checkOptions, type Options } from '../../options.js';
import { withSettings } from '../../pipeline/settings.js';
import type { AnyToolCode, Tool } from '../../pipeline/tool.js';
import { MANNEQUIN_RULES } from '../../solvers/follow/mannequin.js';
import * as closeLoop from '../close-loop/run.js';
import { CLOSE_LOOP } from '../close-loop/tool.js';
import * as curves from '../curves/run.js';
import { CURVES } from '../curves/tool.js';
import * as despike from '../despike/run.js';
import { DESPIKE } from '../despike/tool.js';
import * as footLock from '../foot-lock/run.js';
import { FOOT_LOCK } from '../foot-lock/tool.js';
import * as ground from '../ground/run.js';
import { GROUND } from '../ground/tool.js';
import * as handLock from '../hand-lock/run.js';
import { HAND_LOCK } from '../hand-lock/tool.js';
import * as resample from '../resample/run.js';
import { RESAMPLE } from '../resample/tool.js';
import * as rootMotion from '../root-motion/run.js';
import { ROOT_MOTION } from '../root-motion/tool.js';
import * as syncIk from '../sync-ik/run.js';
import { SYNC_IK } from '../sync-ik/tool.js';
import * as trim from '../trim/run.js';
import { TRIM } from '../trim/tool.js';
import type { Examined, FixOptions } from './examine.js';

/** Causes before their effects: the frames, the root, single keys, the seam, the feet, and last what follows the body. */
export const REPAIR_TOOLS: readonly (readonly [Tool, AnyToolCode])[] = [
  [TRIM, trim],
  [RESAMPLE, resample],
  [ROOT_MOTION, rootMotion],
  [DESPIKE, despike],
  [CLOSE_LOOP, closeLoop],
  [GROUND, ground],
  [FOOT_LOCK, footLock],
  [HAND_LOCK, handLock],
  [SYNC_IK, syncIk],
  [CURVES, curves],
];

/** One run of a tool, for the findings that name it with the same options. */
export interface Repair {
  readonly tool: Tool;
  readonly code: AnyToolCode;
  /** All that the tool is run with. */
  readonly all: Options;
  /** Those of them that the findings give. */
  readonly own?: Finding['repairOptions'];
  readonly targets: readonly Finding[];
}

/** The repair to try first, of those that these findings name. */
export function chooseRepair(
  findings: readonly Finding[],
  state: Examined,
  options: FixOptions,
): Repair | undefined {
  const first = REPAIR_TOOLS.find(([{ id }]) => findings.some(({ repair }) => repair === id));
  if (!first) return undefined;
  const [tool, code] = first;
  const named = findings.filter(({ repair }) => repair === tool.id);
  const own = chooseOptions(named[0], state);
  const variant = JSON.stringify(own);
  const targets = named.filter((finding) => JSON.stringify(chooseOptions(finding, state)) === variant);
  // What the user states of the clip, such as its floor, holds for each tool.
  const stated = withSettings(tool.options, checkOptions(tool.options, own ?? {}), { ...options });
  const thresholds = { ...options.thresholds, ...(own?.thresholds as object) };
  const all = { ...options, ...stated, thresholds, ...scopeIkBones(tool, targets, state, options.rules) };
  return { tool, code, all, own, targets };
}

/** Beside an accepted pop, each other one is removed by itself. */
function chooseOptions(
  { repair, repairOptions, frames }: Finding,
  { accepted }: Examined,
): Finding['repairOptions'] {
  const isNarrowed = repair === DESPIKE.id && frames && accepted.some((each) => each.repair === repair);
  return isNarrowed ? { ...repairOptions, frames: `${frames.first}-${frames.last}` } : repairOptions;
}

/** Sync IK Bones gets only the bones at fault and those that they carry. No tool gets one whose fault is accepted. */
function scopeIkBones(
  tool: Tool,
  targets: readonly Finding[],
  { take: { skeleton }, accepted }: Examined,
  rules: readonly FollowRule[] = MANNEQUIN_RULES,
): Options {
  const without = (findings: readonly Finding[]): FollowRule[] => {
    const bones = listBones(skeleton, findings);
    return rules.filter((rule) => !findBones(skeleton, rule.bone).some((bone) => bones.includes(bone)));
  };
  if (tool !== SYNC_IK) {
    // A drifting bone keeps its offset through any tool, but a parked one may be baked.
    const parked = accepted.filter(({ code }) => code === 'ik-parked');
    return parked.length > 0 ? { rules: without(parked) } : {};
  }
  const atFault = listBones(skeleton, targets);
  return {
    onlyParked: targets.every(({ code }) => code === 'ik-parked'),
    rules: without(accepted.filter(({ repair }) => repair === tool.id)).filter((rule) =>
      findBones(skeleton, rule.bone).some((bone) => atFault.some((above) => isWithin(skeleton, bone, above))),
    ),
  };
}

function listBones(skeleton: Skeleton, findings: readonly Finding[]): number[] {
  return skeleton.flatMap(({ name }, bone) =>
    findings.some((finding) => finding.bone === name) ? bone : [],
  );
}
