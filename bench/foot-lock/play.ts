import * as three from 'three';
import type { Numbers } from '../../core/animation/clip.js';
import type { Take } from '../../core/animation/take.js';

/** three.js's name for each channel. */
export const PROPERTIES = { translation: 'position', rotation: 'quaternion', scale: 'scale' } as const;

/** For each of `bones`, its position in centimetres at each time. three.js plays the take, so that ours is not trusted. */
export function playWithThree(take: Take, bones: readonly number[], times: Numbers): three.Vector3[][] {
  const scene = new three.Object3D();
  scene.scale.setScalar(take.space.cmPerUnit);
  const nodes: three.Object3D[] = [];
  for (const { rest } of take.skeleton) {
    const node = new three.Object3D();
    node.position.fromArray(rest.translation);
    node.quaternion.fromArray(rest.rotation);
    node.scale.fromArray(rest.scale);
    nodes.push(node);
  }
  // Only the bones asked for, and their ancestors, join the scene.
  const attach = (bone: number): three.Object3D => {
    if (bone < 0) return scene;
    if (!nodes[bone].parent) attach(take.skeleton[bone].parent).add(nodes[bone]);
    return nodes[bone];
  };
  bones.forEach(attach);
  const channels = take.clip.tracks
    .filter(({ bone }) => nodes[bone].parent)
    .map(({ bone, channel, interpolation, times, values }) => {
      if (interpolation === 'cubic') throw new Error('Cubic keys are not played here.');
      const linear = channel === 'rotation' ? three.QuaternionLinearInterpolant : three.LinearInterpolant;
      const Interpolant = interpolation === 'step' ? three.DiscreteInterpolant : linear;
      const curve = new Interpolant(times, Float64Array.from(values), channel === 'rotation' ? 4 : 3);
      return { property: nodes[bone][PROPERTIES[channel]], curve };
    });

  const positions = bones.map((): three.Vector3[] => []);
  for (const time of times) {
    for (const { property, curve } of channels) property.fromArray(curve.evaluate(time));
    scene.updateMatrixWorld();
    bones.forEach((bone, i) =>
      positions[i].push(new three.Vector3().setFromMatrixPosition(nodes[bone].matrixWorld)),
    );
  }
  return positions;
}
