import { holdsRest } from '../../animation/at-rest.js';
import type { Playback } from '../../animation/playback.js';
import { lineage } from '../../animation/skeleton.js';
import { SIDES, type Side } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import type { Drive, RetargetPlan } from './plan.js';

/** The share of the upper arm's rotation that a clavicle takes when the source gives it none of its own. */
const SHOULDER_FOLLOW = 0.14;
/** A key whose numbers are all this near the rest pose's was not posed. */
const REST_TOLERANCE = 1e-3;
/** Radians. A bind pose and a rest pose that differ by less differ by an exporter's rounding. */
const SAME_ROTATION = 1e-3;

/** The plan's drives as this clip needs them. */
export function drivesFor(plan: RetargetPlan, source: Playback): Map<number, Drive> {
  const drives = new Map([...plan.drives].filter(([, drive]) => isActive(plan, drive, source)));
  if (!plan.isSameBuild) for (const side of SIDES) relaxShoulder(drives, plan, source, side);
  return drives;
}

/** A root, a prop or a control is left as it is unless the clip keys its counterpart. */
function isActive(plan: RetargetPlan, { role, source: bone }: Drive, source: Playback): boolean {
  const isKeyed = (each: number): boolean => source.tracksOn(each).length > 0;
  if (role === 'root') return lineage(plan.source.skeleton, bone).some(isKeyed);
  // On its own skeleton a bone holds its rest, which the reference pose would otherwise replace.
  const keepsRest = plan.isSameSkeleton && plan.source.body.referencePoseFrom !== 'rest';
  return role !== undefined || keepsRest || isKeyed(bone) || (plan.isSameBuild && restsPosed(plan, bone));
}

/** Exporters drop keys that equal the rest pose. Where that is not the reference pose, such a bone is posed all the same. */
function restsPosed({ source, sourceLocals }: RetargetPlan, bone: number): boolean {
  return quat.angle(source.skeleton[bone].rest.rotation, sourceLocals[bone].rotation) > SAME_ROTATION;
}

/** Some captures and rigs have no working clavicles. Left where a T pose has them, they would shrug all along. */
function relaxShoulder(drives: Map<number, Drive>, plan: RetargetPlan, source: Playback, side: Side): void {
  const { skeleton, body } = plan.target;
  const { clavicle, shoulder } = body.arms[side] ?? {};
  if (clavicle === undefined || shoulder === undefined) return;
  const [own, chest, arm] = [clavicle, skeleton[clavicle].parent, shoulder].map((bone) => drives.get(bone));
  if (!chest || !arm || (own && !isAtRest(source, own.source))) return;
  const offsetVia = (bone: number, { offset }: Drive): quat.Quat =>
    quat.multiply(
      offset,
      quat.relative(body.referencePose[bone].rotation, body.referencePose[clavicle].rotation),
    );
  drives.set(clavicle, {
    ...(own ?? { ...chest, role: `${side}Clavicle`, offset: offsetVia(skeleton[clavicle].parent, chest) }),
    toward: { source: arm.source, weight: SHOULDER_FOLLOW },
    towardOffset: offsetVia(shoulder, arm),
  });
}

function isAtRest(source: Playback, bone: number): boolean {
  const { rest } = source.rig.skeleton[bone];
  return source.tracksOn(bone).every((track) => holdsRest(track, rest, REST_TOLERANCE));
}
