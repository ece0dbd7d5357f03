import * as three from 'three';
import { retargetClip } from 'three/examples/jsm/utils/SkeletonUtils.js';
import type { Track } from '../../core/animation/clip.js';
import type { Rig, Take } from '../../core/animation/take.js';
import type { Body } from '../../core/humanoid/body.js';
import { PROPERTIES } from '../foot-lock/play.js';
import { listJoints, type Character } from './judge.js';

/**
 * Sets three.js's `retargetClip` up as a careful user would: with a bone map, a scale, the source turned to face as
 * the target does, and `localOffsets` that make up for the two rest poses. Roles and poses are TakeForge's.
 * Returns the call itself, which is the only part to time.
 */
export function prepareThree(source: Character, rig: Rig, body: Body): () => Take {
  const { clip } = source.take;
  const facing = computeBasis(body).multiply(computeBasis(source.body).invert());
  const pairs = pairBones(source.body, body);
  const scale = body.legLength / source.body.legLength;
  const lift = body.ground / scale - source.body.ground;
  const options = {
    names: Object.fromEntries([...pairs].map(([bone, partner]) => [`b${bone}`, `b${partner}`])),
    localOffsets: computeOffsets(source.body, body, pairs, facing),
    hip: `b${source.body.hips}`,
    hipPosition: new three.Vector3(...body.up).multiplyScalar(lift),
    scale,
  };
  const [from, onto] = [source.take, rig].map(buildMesh);
  from.quaternion.copy(facing);
  const tracks = clip.tracks.map(({ bone, channel, interpolation, times, values }) => {
    const Kind = channel === 'rotation' ? three.QuaternionKeyframeTrack : three.VectorKeyframeTrack;
    const easing = interpolation === 'step' ? three.InterpolateDiscrete : three.InterpolateLinear;
    return new Kind(`b${bone}.${PROPERTIES[channel]}`, times, values, easing);
  });
  const played = new three.AnimationClip(clip.name, -1, tracks);
  return () => {
    const made = retargetClip(onto, from, played, { ...options });
    return { ...rig, fingerprint: '', clip: { name: clip.name, tracks: made.tracks.map(toTrack) } };
  };
}

/** Each target bone's partner in the source. Chains of different lengths pair up evenly, end with end. */
function pairBones(source: Body, target: Body): Map<number, number> {
  const roles = (Object.keys(target.roles) as (keyof Body['roles'])[]).filter((role) => role !== 'root');
  return new Map(
    roles.flatMap((role) => {
      const [bones, partners] = [target.roles[role] ?? [], source.roles[role] ?? []];
      if (partners.length === 0) return [];
      return bones.map(
        (bone, i) => [bone, partners[Math.ceil(((i + 1) * partners.length) / bones.length) - 1]] as const,
      );
    }),
  );
}

/** The rotation from each source bone's axes to its partner's, once the target's limbs point as the source's do. */
function computeOffsets(
  source: Body,
  target: Body,
  pairs: Map<number, number>,
  facing: three.Quaternion,
): Record<string, three.Matrix4> {
  const direction = ({ referencePose }: Body, from: number, to: number): three.Vector3 =>
    new three.Vector3(...referencePose[to].translation)
      .sub(new three.Vector3(...referencePose[from].translation))
      .normalize();
  const swings = new Map<number, three.Quaternion>();
  for (const limb of ['arms', 'legs'] as const) {
    const sourceJoints = listJoints(source, limb);
    listJoints(target, limb).forEach((joints, side) => {
      const partners = sourceJoints[side];
      if (!joints || !partners) return;
      for (const i of [0, 1]) {
        const wanted = direction(source, partners[i], partners[i + 1]).applyQuaternion(facing);
        swings.set(
          joints[i],
          new three.Quaternion().setFromUnitVectors(direction(target, joints[i], joints[i + 1]), wanted),
        );
      }
      // A hand swings with its forearm. A foot stays flat.
      if (limb === 'arms') swings.set(joints[2], swings.get(joints[1])!);
    });
  }
  return Object.fromEntries(
    [...pairs].map(([bone, partner]) => {
      const from = new three.Quaternion(...source.referencePose[partner].rotation).premultiply(facing);
      const to = new three.Quaternion(...target.referencePose[bone].rotation).premultiply(
        swings.get(bone) ?? new three.Quaternion(),
      );
      return [`b${bone}`, new three.Matrix4().makeRotationFromQuaternion(from.invert().multiply(to))];
    }),
  );
}

function computeBasis(body: Body): three.Quaternion {
  const [up, forward] = [body.up, body.forward].map((axis) => new three.Vector3(...axis));
  return new three.Quaternion().setFromRotationMatrix(
    new three.Matrix4().makeBasis(up.clone().cross(forward), up, forward),
  );
}

function toTrack({ name, times, values }: three.KeyframeTrack): Track {
  const channel = name.endsWith('position') ? 'translation' : 'rotation';
  return { bone: Number(/\d+/.exec(name)![0]), channel, interpolation: 'linear', times, values };
}

function buildMesh({ skeleton }: Rig): three.SkinnedMesh {
  const mesh = new three.SkinnedMesh();
  const bones = skeleton.map(() => new three.Bone());
  skeleton.forEach(({ parent, rest }, at) => {
    const bone = bones[at];
    bone.name = `b${at}`;
    bone.position.fromArray(rest.translation);
    bone.quaternion.fromArray([...rest.rotation]);
    bone.scale.fromArray(rest.scale);
    (bones[parent] ?? mesh).add(bone);
  });
  mesh.bind(new three.Skeleton(bones));
  return mesh;
}
