// The generated figure with something in its hands. Places are in metres, from the middle of its chest.
import { boneNamed } from '../../../bridge/demo/figure.js';
import { restPose } from '../../../core/animation/playback.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { solveTwoBone } from '../../../core/solvers/two-bone.js';
import { mapRest } from '../../support/clips.js';
import { runner, standing } from '../../support/takes.js';

const REST = restPose(runner());
const at = (name) => REST[boneNamed(name)].translation;

/** Local rotations that put a hand at `place`, pointing along `pointing`, with the pair turned by `sway`. */
function reach(s, place, pointing, sway) {
  const [root, middle, end] = ['upperarm', 'lowerarm', 'hand'].map((bone) => at(`${bone}_${s}`));
  const target = vec3.add(at('spine_03'), quat.rotate(sway, place));
  const pole = vec3.add(root, [root[0] * 2, -1, -0.3]);
  const { upperRotation, lowerRotation } = solveTwoBone(
    { root, middle, end, facing: [0, 0, -1] },
    { target, pole },
  );
  const hand = quat.multiply(sway, quat.swing(vec3.subtract(end, middle), pointing));
  return {
    upperarm: upperRotation,
    lowerarm: quat.multiply(quat.invert(upperRotation), lowerRotation),
    hand: quat.multiply(quat.invert(lowerRotation), hand),
  };
}

/** `hands(time)` gives the places of the left and the right wrist. Both sweep from side to side once a second. */
export function holding(
  seconds,
  hands,
  degrees = 15,
  pointing: any = [
    [0, 0, 1],
    [0, 0, 1],
  ],
) {
  const sway = (time) => quat.fromAxisAngle(vec3.Y, (degrees * Math.PI * Math.sin(2 * Math.PI * time)) / 180);
  const motions = ['l', 'r'].flatMap((s, side) =>
    ['upperarm', 'lowerarm', 'hand'].map((bone) => [
      `${bone}_${s}`,
      (time) => ({ rotation: reach(s, hands(time)[side], pointing[side], sway(time))[bone] }),
    ]),
  );
  return standing(seconds, Object.fromEntries(motions));
}

export const RIFLE: any = [
  [0.04, 0, 0.43],
  [-0.08, -0.03, 0.18],
];
export const PISTOL: any = [
  [0.04, 0.08, 0.38],
  [-0.04, 0.08, 0.38],
];

/** The figure with its shoulders moved outward by `wider` metres each, and its arms' lengths multiplied. */
export function built(wider, arms) {
  const { space, skeleton } = runner();
  return mapRest({ space, skeleton }, ({ name, rest: { translation } }) => ({
    translation: /^upperarm/.test(name)
      ? vec3.add(translation, [Math.sign(translation[0]) * wider, 0, 0])
      : vec3.scale(translation, /^(lowerarm|hand)/.test(name) ? arms : 1),
  }));
}
