import { largestGap } from '../../core/animation/gaps.js';
import { transformAt } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import { findBones, lineage } from '../../core/animation/skeleton.js';
import { SIDES } from '../../core/humanoid/body.js';
import { between } from '../../core/humanoid/pose.js';
import * as quat from '../../core/math/quat.js';
import { toRadians } from '../../core/math/scalar.js';
import { IDENTITY } from '../../core/math/transform.js';
import * as vec3 from '../../core/math/vec3.js';
import { Fixture, swell, type Injector } from './fixture.js';

/** The fixture with one of the mannequin's IK bones, which is added in sync if it has none, and the bone that drives it. */
function withIkBone(original: Fixture): { fixture: Fixture; bone: number; driver: number } | undefined {
  const { root = -1, legs, arms } = original.body;
  const [side, part] = [original.pick(SIDES), original.pick(['foot', 'hand'])];
  const driver = part === 'foot' ? legs[side].ankle : arms[side]?.wrist;
  if (driver === undefined) return undefined;
  const name = `${part}_${side[0]}`;
  const renamed = new Fixture(original.withBone(driver, { name }), original.random);
  const [own] = findBones(renamed.take.skeleton, `ik_${name}`);
  if (own !== undefined) return { fixture: renamed, bone: own, driver };
  return {
    fixture: renamed.withFollower(`ik_${name}`, root, driver),
    bone: original.take.skeleton.length,
    driver,
  };
}

/** An IK bone loses its keys, or holds its first, where that leaves it at least 12 cm off. */
export const parkIkBone: Injector = (original) => {
  const synced = withIkBone(original);
  if (!synced) return undefined;
  const { fixture, bone, driver } = synced;
  const frozen = fixture.playback.window(0, 1).local(bone);
  const take = fixture.pick([
    fixture.without([bone]),
    fixture.keyed(
      bone,
      fixture.playback.local(bone).map((_, at) => frozen[at % frozen.length]),
    ),
  ]);
  const played = Playback.of(take, fixture.playback.times);
  const cm = largestGap(played.component(bone), played.component(driver)).distance / fixture.cm;
  return cm < 12
    ? undefined
    : { take, bones: [bone], frames: [0, fixture.last], note: `${cm.toFixed(0)} cm` };
};

/** An IK bone strays by 7 to 28 cm, or 30° to 60°, for a while. */
export const driftIkBone: Injector = (original) => {
  const synced = withIkBone(original);
  if (!synced) return undefined;
  const { fixture, bone } = synced;
  const [frames, direction, size] = [fixture.span(0.2, 1.5), fixture.direction(), fixture.random()];
  const [cm, degrees] = [7 * 4 ** size, 30 * 2 ** size];
  const take =
    fixture.random() < 0.7
      ? fixture.shifted(bone, (frame) => vec3.scale(direction, cm * fixture.cm * swell(frame, frames)))
      : fixture.rotated(bone, direction, (frame) => degrees * swell(frame, frames));
  return { take, bones: [bone], frames, note: `${cm.toFixed(0)} cm or ${degrees.toFixed(0)}°` };
};

/** The skeleton tells the game to ignore an IK bone's keyed position. */
export const hideBake: Injector = (original) => {
  const { fixture, bone } = withIkBone(original) ?? {};
  return (
    fixture && {
      take: fixture.withBone(bone!, { translationRetargeting: 'skeleton' }),
      bones: [bone!],
      note: 'skeleton',
    }
  );
};

/** A moving bone of the body has another name than in the project's skeleton. */
export const leaveProjectSkeleton: Injector = (fixture) => {
  const { take, body } = fixture;
  const bone = fixture.pick([body.hips, ...body.spine, body.legs.left.knee, body.legs.right.ankle]);
  const options = { projectSkeleton: take };
  return {
    take: fixture.withBone(bone, { name: `${take.skeleton[bone].name}_old` }),
    bones: [],
    options,
    note: take.skeleton[bone].name,
  };
};

export const renameDriver: Injector = (original) => {
  const synced = withIkBone(original);
  if (!synced) return undefined;
  const name = original.pick(['LeftFoot', 'Bip01 R Hand', 'foot.L', 'joint12']);
  return { take: synced.fixture.withBone(synced.driver, { name }), bones: [synced.bone], note: name };
};

export const scaleArmature: Injector = (fixture) => {
  const bone = lineage(fixture.take.skeleton, fixture.body.hips).at(-1)!;
  const { rest } = fixture.take.skeleton[bone];
  const factor = fixture.pick([0.01, 100, 2.54, 1.05, 0.9]);
  const scale = fixture.pick([vec3.scale(vec3.ONE, factor), [1, factor, 1] as const]);
  return { take: fixture.withBone(bone, { rest: { ...rest, scale } }), bones: [bone], note: scale.join(' ') };
};

const CONTROLS = [
  'CTRL_foot_#',
  'foot_ik.#',
  'MCH-foot_roll.#',
  'Foot_#_Ctl',
  'leg_IK_target_#',
  'rig:#_foot_ctrl',
];

export const addControl: Injector = (fixture) => {
  const name = fixture
    .pick([...CONTROLS, 'knee_pole.#', 'ORG-thigh.#', 'hand_fk.#', 'PoleTarget.#'])
    .replace('#', 'L');
  const { skeleton } = fixture.take;
  const control = {
    name,
    parent: fixture.body.root ?? fixture.body.hips,
    rest: IDENTITY,
    kind: 'joint',
  } as const;
  return {
    take: { ...fixture.take, skeleton: [...skeleton, control] },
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
  const fixture = original.withFollower(name, root, end);
  const { skeleton } = fixture.take;
  const reach = (from: number): number => {
    const seen = fixture.playback.relativeTo(from, fixture.playback.component(end));
    const size = Math.abs(transformAt(fixture.playback.component(from), 0).scale[0]);
    return (
      (largestGap(seen, seen.subarray(0, seen.length / (fixture.last + 1))).distance * size) / fixture.cm
    );
  };
  if (Math.min(reach(root), reach(skeleton[top].parent)) < 10) return undefined;
  const limb = lineage(skeleton, end).filter((bone) => bone >= top);
  // Where the rig has controls of its own for that limb, they are as guilty.
  const own = skeleton.flatMap((bone, index) =>
    new RegExp(`(ik|ctrl|control).*\\.${side[0]}$|^${side}.*(ik|ctrl)|^ik_(foot|hand)_${side[0]}$`, 'i').test(
      bone.name,
    )
      ? [index]
      : [],
  );
  return {
    take: fixture.without(limb),
    bones: [skeleton.length - 1, ...own],
    frames: [0, fixture.last],
    note: name,
  };
};

/** A rig that rests standing has one limb's joint rotated by 45° to 100°. */
export const bendRestPose: Injector = (fixture) => {
  const { legs, arms, referencePose, referencePoseFrom } = fixture.body;
  const side = fixture.pick(SIDES);
  const { hip, knee, ankle } = legs[side];
  const { shoulder, elbow, wrist } = arms[side] ?? {};
  const [bone, end] = fixture.pick([
    [hip, knee],
    [knee, ankle],
    [shoulder, elbow],
    [elbow, wrist],
  ]);
  if (referencePoseFrom !== 'rest' || bone === undefined || end === undefined) return undefined;
  const across = vec3.normalize(vec3.cross(between(referencePose, bone, end), fixture.direction()));
  const degrees = fixture.between(45, 100);
  const rotation = quat.fromAxisAngle(
    quat.rotate(quat.invert(referencePose[bone].rotation), across),
    toRadians(degrees),
  );
  const { rest } = fixture.take.skeleton[bone];
  const take = fixture.withBone(bone, {
    rest: { ...rest, rotation: quat.multiply(rest.rotation, rotation) },
  });
  return { take, bones: [bone], note: `${degrees.toFixed(0)}°` };
};

export const removeKeys: Injector = (fixture) => ({
  take: fixture.withClip({ tracks: [] }),
  bones: [],
  note: 'no keys',
});
