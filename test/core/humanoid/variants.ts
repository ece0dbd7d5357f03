// One motion on rigs that are built otherwise, and measures of whether a retarget kept it. three.js does the geometry.
import { Matrix4, Quaternion, Vector3 } from 'three';
import { Playback } from '../../../core/animation/playback.js';
import { transformAt } from '../../../core/animation/motion.js';
import { keyTimes } from '../../../core/animation/timeline.js';
import { IDENTITY } from '../../../core/math/transform.js';
import { boneOf } from '../../support/clips.js';
import { retargeted, runner, standing } from '../../support/takes.js';

export const [X, Y, Z] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
export const about = (axis, degrees) => new Quaternion().setFromAxisAngle(axis, (degrees * Math.PI) / 180);

const toMatrix = ({ translation, rotation, scale }) =>
  new Matrix4().compose(new Vector3(...translation), new Quaternion(...rotation), new Vector3(...scale));

function toTransform(matrix) {
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, rotation, scale);
  return { translation: position.toArray(), rotation: rotation.normalize().toArray(), scale: [1, 1, 1] };
}

function compose(skeleton, localOf): Matrix4[] {
  const pose = [];
  skeleton.forEach(({ parent }, bone) =>
    pose.push((pose[parent] ?? new Matrix4()).clone().multiply(toMatrix(localOf(bone)))),
  );
  return pose;
}

export const restOf = ({ skeleton }) => compose(skeleton, (bone) => skeleton[bone].rest);

/** Every bone's matrix at each of the times. */
export function play(take, times = keyTimes(take.clip.tracks)): Matrix4[][] {
  const playback = Playback.of(take, times);
  return Array.from(times, (_, frame) =>
    compose(take.skeleton, (bone) => transformAt(playback.local(bone), frame)),
  );
}

/** The pose with each named bone rotated about its joint, in component space, and all below it. */
export function bend({ skeleton }, start: Matrix4[], rotations: Record<string, Quaternion>): Matrix4[] {
  const pose = start.map((matrix) => matrix.clone());
  for (const [name, rotation] of Object.entries(rotations)) {
    const branch = new Set([boneOf({ skeleton }, name)]);
    const pivot = new Vector3().setFromMatrixPosition(pose[[...branch][0]]);
    const turn = new Matrix4().compose(
      pivot.clone().sub(pivot.clone().applyQuaternion(rotation)),
      rotation,
      new Vector3(1, 1, 1),
    );
    skeleton.forEach(({ parent }, bone) => branch.has(parent) && branch.add(bone));
    for (const bone of branch) pose[bone].premultiply(turn);
  }
  return pose;
}

/** The figure at rest with its legs spread, on flat feet that are still on the floor. */
export function spreadLegs(take, degrees): Matrix4[] {
  const spread = bend(
    take,
    restOf(take),
    onBothSides({ foot: about(Z, -degrees), thigh: about(Z, degrees) }),
  );
  const drop = new Matrix4().makeTranslation(0, 0.85 * (Math.cos((degrees * Math.PI) / 180) - 1), 0);
  return spread.map((matrix, bone) => (bone === boneOf(take, 'root') ? matrix : matrix.premultiply(drop)));
}

/** A rotation of a left bone, with its mirror image on the right one. */
export const onBothSides = (rotations: Record<string, Quaternion>) =>
  Object.fromEntries(
    Object.entries(rotations).flatMap(([name, { x, y, z, w }]) => [
      [`${name}_l`, new Quaternion(x, y, z, w)],
      [`${name}_r`, new Quaternion(x, -y, -z, w)],
    ]),
  );

/**
 * The same joints on the same paths, in a skinless rig with another `rest` pose, other `parents` (by name; null
 * removes the bone), other `axes` for each bone and other `names`, all rotated by `turn` and scaled by `size`.
 */
export function remake(
  take,
  { rest = restOf(take), parents = {}, axes, names, turn, size = 1 }: any = {},
): any {
  const parentOf = (bone) => {
    const wanted = parents[take.skeleton[bone].name];
    return wanted === undefined ? take.skeleton[bone].parent : wanted === '' ? -1 : boneOf(take, wanted);
  };
  const isKept = (bone) => bone < 0 || (parents[take.skeleton[bone].name] !== null && isKept(parentOf(bone)));
  const depth = (bone) => (bone < 0 ? 0 : 1 + depth(parentOf(bone)));
  const order = [...take.skeleton.keys()].filter(isKept).sort((a, b) => depth(a) - depth(b));
  const toLocals = (pose) => {
    const placed = pose.map((matrix, bone) => {
      const own = matrix
        .clone()
        .multiply(new Matrix4().makeRotationFromQuaternion(axes?.(bone) ?? new Quaternion()));
      if (turn) own.premultiply(new Matrix4().makeRotationFromQuaternion(turn));
      return own.setPosition(new Vector3().setFromMatrixPosition(own).multiplyScalar(size));
    });
    return order.map((bone) =>
      toTransform((placed[parentOf(bone)] ?? new Matrix4()).clone().invert().multiply(placed[bone])),
    );
  };
  const skeleton = toLocals(rest).map((local, at) => {
    const { name } = take.skeleton[order[at]];
    return {
      name: names?.(name, order[at]) ?? name,
      parent: order.indexOf(parentOf(order[at])),
      rest: local,
    };
  });
  if (!take.clip) return { space: take.space, skeleton };
  const [times, frames] = [keyTimes(take.clip.tracks), play(take).map(toLocals)];
  const tracks = order.flatMap((_, bone) =>
    ['translation', 'rotation'].map((channel) => ({
      bone,
      channel,
      interpolation: 'linear',
      times,
      values: Float32Array.from(frames.flatMap((locals) => locals[bone][channel])),
    })),
  );
  return { ...take, skeleton, clip: { ...take.clip, tracks } };
}

/** As a BVH file has it: the hips are on the origin at rest, and no bone is rotated there. */
export function asZeroPose(take, pose: Matrix4[]) {
  const hips = new Vector3().setFromMatrixPosition(pose[boneOf(take, 'pelvis')]).negate();
  return remake(take, {
    rest: pose.map((matrix) => matrix.clone().premultiply(new Matrix4().makeTranslation(hips))),
    axes: (bone) => new Quaternion().setFromRotationMatrix(pose[bone]).invert(),
    parents: { pelvis: '', root: null },
  });
}

const KNUCKLES = {
  thumb: [0.02, 0.04],
  index: [0.08, 0.03],
  middle: [0.085, 0.01],
  ring: [0.08, -0.01],
  pinky: [0.075, -0.03],
};

/** The demo's figure with open hands, in line with its forearms. */
function withFingers(take) {
  const skeleton = [...take.skeleton];
  for (const [side, sign] of [
    ['l', 1],
    ['r', -1],
  ] as const) {
    const along = (length, z = 0) => [sign * length * Math.SQRT1_2, -length * Math.SQRT1_2, z];
    for (const [finger, [length, z]] of Object.entries(KNUCKLES)) {
      [1, 2, 3].forEach((at) =>
        skeleton.push({
          name: `${finger}_0${at}_${side}`,
          parent: at === 1 ? boneOf(take, `hand_${side}`) : skeleton.length - 1,
          rest: {
            ...IDENTITY,
            translation: at === 1 ? along(length, z) : along(0.03, finger === 'thumb' ? 0.015 : 0),
          },
        }),
      );
    }
  }
  return { ...take, skeleton };
}

const rotating = (axis, degreesAt) => (time) => ({ rotation: about(axis, degreesAt(time)).toArray() });

/** Standing on flat feet, with bent knees and elbows, turning the trunk and the head. */
export const idle = () =>
  withFingers(
    standing(0.5, {
      spine_02: rotating(Y, (time) => 40 * time),
      head: rotating(X, (time) => 30 * time),
      ...Object.fromEntries(
        [
          ['l', 1],
          ['r', -1],
        ].flatMap(([side, sign]: any) => [
          [`upperarm_${side}`, rotating(Z, (time) => -sign * (30 - 20 * time))],
          [`lowerarm_${side}`, rotating(new Vector3(-1, -sign, 0).normalize(), (time) => 40 + 60 * time)],
        ]),
      ),
    }),
  );

export const run = (options = {}) => withFingers(runner({ rootMotion: true, ...options }));

/** A retarget's transfer alone, with none of the steps that follow it. */
export const onto = (source, target, options = {}) => retargeted(source, target, { then: [], ...options });

/** For two takes that have these bones: the most centimetres and degrees that any is apart, on any key of the first. */
export function compare(a, b, names = a.skeleton.map(({ name }) => name)) {
  const times = keyTimes(a.clip.tracks);
  const gap = { cm: 0, degrees: 0 };
  const [first, second] = [a, b].map((take) =>
    play(take, times).flatMap((pose) => names.map((name) => toTransform(pose[boneOf(take, name)]))),
  );
  first.forEach(({ translation, rotation }, at) => {
    const other = second[at];
    gap.cm = Math.max(
      gap.cm,
      new Vector3(...translation).distanceTo(new Vector3(...other.translation)) * a.space.cmPerUnit,
    );
    gap.degrees = Math.max(
      gap.degrees,
      (new Quaternion(...rotation).angleTo(new Quaternion(...other.rotation)) * 180) / Math.PI,
    );
  });
  return gap;
}

/** From one joint to another, on each key. */
export const spans = (take, from, to, times?) =>
  play(take, times).map((pose) => {
    const [a, b] = [from, to].map((name) => new Vector3().setFromMatrixPosition(pose[boneOf(take, name)]));
    return b.sub(a);
  });

export const mostDegrees = (a: Vector3[], b: Vector3[]) =>
  (Math.max(...a.map((own, at) => own.angleTo(b[at]))) * 180) / Math.PI;

/** On each key, which way a bone has what is up at rest. */
export function ups(take, name, times?) {
  const bone = boneOf(take, name);
  const own = Y.clone().transformDirection(restOf(take)[bone].invert());
  return play(take, times).map((pose) => own.clone().transformDirection(pose[bone]));
}

export const bothSides = (...names) => names.flatMap((name) => [`${name}_l`, `${name}_r`]);
