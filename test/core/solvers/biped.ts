import { seeded } from '../../../bench/random.js';
import { restPose } from '../../../core/animation/playback.js';
import * as quat from '../../../core/math/quat.js';
import * as transform from '../../../core/math/transform.js';
import * as vec3 from '../../../core/math/vec3.js';
import { GLTF } from '../../support/spaces.js';

/**
 * A pelvis, a spine bone and two legs, with the body that describes them. Each bone has random local axes.
 * `kneeCm` is how far the knee stands outward and forward of the leg's line.
 */
export function biped({
  seed = 1,
  space = GLTF as any,
  armatureScale = [1, 1, 1] as any,
  twistBones = false,
  kneeCm = [0, 2],
  toes = true,
} = {}) {
  const random = seeded(seed);
  const axes = space.up === 'y' ? [vec3.X, vec3.Y, vec3.Z] : [vec3.X, vec3.Z, vec3.Y];
  const direction = ([x, y, z]) =>
    vec3.addScaled(vec3.addScaled(vec3.scale(axes[0], x), axes[1], y), axes[2], z);
  const point = (cm) => vec3.scale(direction(cm), 1 / space.cmPerUnit);
  const skeleton: any[] = [
    { name: 'root', parent: -1, rest: { ...transform.IDENTITY, scale: armatureScale } },
  ];
  const add = (name, parent, cm) => {
    const above = restPose({ space, skeleton })[parent];
    const rotation = quat.normalize([random() - 0.5, random() - 0.5, random() - 0.5, random() - 0.5]);
    const translation = transform.relativePoint(above, point(cm));
    return skeleton.push({ name, parent, rest: { translation, rotation, scale: vec3.ONE } }) - 1;
  };
  const hips = add('pelvis', 0, [0, 95, 0]);
  const spine = add('spine_01', hips, [0, 110, 0]);
  const leg = (s, out) => {
    const hip = add(`thigh_${s}`, hips, [10 * out, 92, 0]);
    const thigh = twistBones
      ? add(`thigh_twist_${s}`, hip, [(10 + kneeCm[0] / 2) * out, 70, kneeCm[1] / 2])
      : hip;
    const knee = add(`calf_${s}`, thigh, [(10 + kneeCm[0]) * out, 48, kneeCm[1]]);
    const shin = twistBones
      ? add(`calf_twist_${s}`, knee, [(10 + kneeCm[0] / 2) * out, 28, kneeCm[1] / 2])
      : knee;
    const ankle = add(`foot_${s}`, shin, [10 * out, 8, 0]);
    add(`helper_${s}`, hip, [10 * out, 80, 0]);
    return { hip, knee, ankle, ...(toes && { ball: add(`ball_${s}`, ankle, [12 * out, 2, 14]) }) };
  };
  const legs = { left: leg('l', 1), right: leg('r', -1) };
  const referencePose = restPose({ space, skeleton });
  const [hip, knee, ankle] = [legs.left.hip, legs.left.knee, legs.left.ankle].map(
    (bone) => referencePose[bone].translation,
  );
  const legLength = vec3.distance(hip, knee) + vec3.distance(knee, ankle);
  const [left, up, forward] = axes;
  const body: any = {
    root: 0,
    hips,
    spine: [spine],
    neck: [],
    legs,
    arms: {},
    referencePose,
    up,
    forward,
    left,
    ground: 0,
    legLength,
    roles: {},
    isGrounded: true,
  };
  const take: any = { space, skeleton, clip: { name: 'Clip', tracks: [] }, fingerprint: 'print' };
  return { take, body, direction, point };
}
