import { largestGap } from '../../core/animation/gaps.js';
import { transformAt } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import { lineage } from '../../core/animation/skeleton.js';
import { SIDES } from '../../core/humanoid/body.js';
import { between } from '../../core/humanoid/pose.js';
import * as quat from '../../core/math/quat.js';
import { toRadians } from '../../core/math/scalar.js';
import { IDENTITY } from '../../core/math/transform.js';
import * as vec3 from '../../core/math/vec3.js';
import { Patient, swell, type Injector } from './patient.js';

/** The patient with one of the mannequin's IK bones in sync, as its last bone, and the bone that drives it. */
function withIkBone(original: Patient): { patient: Patient; bone: number; driver: number } | undefined {
  const { root = -1, legs, arms } = original.body;
  const [side, part] = [original.pick(SIDES), original.pick(['foot', 'hand'])];
  const driver = part === 'foot' ? legs[side].ankle : arms[side]?.wrist;
  if (driver === undefined) return undefined;
  const name = `${part}_${side[0]}`;
  const renamed = new Patient(original.withBone(driver, { name }), original.random);
  return {
    patient: renamed.withFollower(`ik_${name}`, root, driver),
    bone: original.take.skeleton.length,
    driver,
  };
}

/** An IK bone loses its keys, or holds its first, where that leaves it at least 2 cm off. */
export const parkIkBone: Injector = (original) => {
  const synced = withIkBone(original);
  if (!synced) return undefined;
  const { patient, bone, driver } = synced;
  const frozen = patient.playback.window(0, 1).local(bone);
  const take = patient.pick([
    patient.without([bone]),
    patient.keyed(
      bone,
      patient.playback.local(bone).map((_, at) => frozen[at % frozen.length]),
    ),
  ]);
  const played = Playback.of(take, patient.playback.times);
  const cm = largestGap(played.component(bone), played.component(driver)).distance / patient.cm;
  return cm < 2 ? undefined : { take, bones: [bone], frames: [0, patient.last], note: `${cm.toFixed(0)} cm` };
};

/** An IK bone strays by 2 to 30 cm, or 5° to 60°, for a while. */
export const driftIkBone: Injector = (original) => {
  const synced = withIkBone(original);
  if (!synced) return undefined;
  const { patient, bone } = synced;
  const [frames, direction, size] = [patient.span(0.2, 1.5), patient.direction(), patient.random()];
  const [cm, degrees] = [2 * 15 ** size, 5 * 12 ** size];
  const take =
    patient.random() < 0.7
      ? patient.shifted(bone, (frame) => vec3.scale(direction, cm * patient.cm * swell(frame, frames)))
      : patient.turned(bone, direction, (frame) => degrees * swell(frame, frames));
  return { take, bones: [bone], frames, note: `${cm.toFixed(0)} cm or ${degrees.toFixed(0)}°` };
};

export const renameDriver: Injector = (original) => {
  const synced = withIkBone(original);
  if (!synced) return undefined;
  const name = original.pick(['LeftFoot', 'Bip01 R Hand', 'foot.L', 'joint12']);
  return { take: synced.patient.withBone(synced.driver, { name }), bones: [synced.bone], note: name };
};

export const scaleArmature: Injector = (patient) => {
  const bone = lineage(patient.take.skeleton, patient.body.hips).at(-1)!;
  const { rest } = patient.take.skeleton[bone];
  const factor = patient.pick([0.01, 100, 2.54, 1.05, 0.9]);
  const scale = patient.pick([vec3.scale(vec3.ONE, factor), [1, factor, 1] as const]);
  return { take: patient.withBone(bone, { rest: { ...rest, scale } }), bones: [bone], note: scale.join(' ') };
};

const CONTROLS = [
  'CTRL_foot_#',
  'foot_ik.#',
  'MCH-foot_roll.#',
  'Foot_#_Ctl',
  'leg_IK_target_#',
  'rig:#_foot_ctrl',
];

export const addControl: Injector = (patient) => {
  const name = patient
    .pick([...CONTROLS, 'knee_pole.#', 'ORG-thigh.#', 'hand_fk.#', 'PoleTarget.#'])
    .replace('#', 'L');
  const { skeleton } = patient.take;
  const control = {
    name,
    parent: patient.body.root ?? patient.body.hips,
    rest: IDENTITY,
    kind: 'joint',
  } as const;
  return {
    take: { ...patient.take, skeleton: [...skeleton, control] },
    bones: [skeleton.length],
    note: name,
  };
};

/** A control takes over a limb's motion of 10 cm or more, and the limb loses its keys. */
export const unbake: Injector = (original) => {
  const { root = -1, legs, arms } = original.body;
  const [side, isLeg] = [original.pick(SIDES), original.random() < 0.5];
  const [top, end] = isLeg ? [legs[side].hip, legs[side].ankle] : [arms[side]?.shoulder, arms[side]?.wrist];
  if (top === undefined || end === undefined) return undefined;
  const name = original
    .pick(CONTROLS)
    .replace('#', side[0].toUpperCase())
    .replace(/foot|leg/i, (word) => (isLeg ? word : 'hand'));
  const patient = original.withFollower(name, root, end);
  const { skeleton } = patient.take;
  const reach = (from: number): number => {
    const seen = patient.playback.relativeTo(from, patient.playback.component(end));
    const size = Math.abs(transformAt(patient.playback.component(from), 0).scale[0]);
    return (
      (largestGap(seen, seen.subarray(0, seen.length / (patient.last + 1))).distance * size) / patient.cm
    );
  };
  if (Math.min(reach(root), reach(skeleton[top].parent)) < 10) return undefined;
  const limb = lineage(skeleton, end).filter((bone) => bone >= top);
  // Where the rig has controls of its own for that limb, they are as guilty.
  const own = skeleton.flatMap((bone, index) =>
    new RegExp(`(ik|ctrl|control).*\\.${side[0]}$|^${side}.*(ik|ctrl)`, 'i').test(bone.name) ? [index] : [],
  );
  return {
    take: patient.without(limb),
    bones: [skeleton.length - 1, ...own],
    frames: [0, patient.last],
    note: name,
  };
};

/** A rig that rests standing has one limb's joint turned by 45° to 100°. */
export const bendRestPose: Injector = (patient) => {
  const { legs, arms, referencePose: stance, referencePoseFrom: stanceFrom } = patient.body;
  const side = patient.pick(SIDES);
  const { hip, knee, ankle } = legs[side];
  const { shoulder, elbow, wrist } = arms[side] ?? {};
  const [bone, end] = patient.pick([
    [hip, knee],
    [knee, ankle],
    [shoulder, elbow],
    [elbow, wrist],
  ]);
  if (stanceFrom !== 'rest' || bone === undefined || end === undefined) return undefined;
  const across = vec3.normalize(vec3.cross(between(stance, bone, end), patient.direction()));
  const degrees = patient.between(45, 100);
  const turn = quat.fromAxisAngle(
    quat.rotate(quat.invert(stance[bone].rotation), across),
    toRadians(degrees),
  );
  const { rest } = patient.take.skeleton[bone];
  const take = patient.withBone(bone, { rest: { ...rest, rotation: quat.multiply(rest.rotation, turn) } });
  return { take, bones: [bone], note: `${degrees.toFixed(0)}°` };
};

export const removeKeys: Injector = ({ take }) => ({
  take: { ...take, clip: { ...take.clip, tracks: [] } },
  bones: [],
  note: 'no keys',
});
