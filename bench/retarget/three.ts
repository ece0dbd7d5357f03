import * as three from 'three';
import { retargetClip } from 'three/examples/jsm/utils/SkeletonUtils.js';
import type { Clip, Track } from '../../core/animation/clip.js';
import type { Rig } from '../../core/animation/take.js';
import type { RetargetPlan } from '../../core/tools/retarget/plan.js';

const PROPERTIES = { translation: 'position', rotation: 'quaternion', scale: 'scale' } as const;

/** three.js's `retargetClip`, set up with our bone map and scale. Only `run` is its work. */
export function threeRetarget(
  plan: RetargetPlan,
  clip: Clip,
): { run(): three.AnimationClip; frames: number } {
  const [source, target] = [plan.source, plan.target].map(meshOf);
  const mapped = [...plan.drives].filter(
    ([, { role, like }]) => role && role !== 'root' && like === undefined,
  );
  const names = Object.fromEntries(mapped.map(([bone, drive]) => [`b${bone}`, `b${drive.source}`]));
  const tracks = clip.tracks.map(({ bone, channel, interpolation, times, values }) => {
    const Kind = channel === 'rotation' ? three.QuaternionKeyframeTrack : three.VectorKeyframeTrack;
    const easing = interpolation === 'step' ? three.InterpolateDiscrete : three.InterpolateLinear;
    return new Kind(`b${bone}.${PROPERTIES[channel]}`, times, values, easing);
  });
  const played = new three.AnimationClip(clip.name, -1, tracks);
  const options = { names, hip: `b${plan.source.body.hips}`, scale: plan.basis.size };
  return {
    run: () => retargetClip(target, source, played, { ...options }),
    frames: Math.max(...tracks.map(({ times }) => times.length)),
  };
}

export function clipFromThree({ name, tracks }: three.AnimationClip): Clip {
  return {
    name,
    tracks: tracks.map(({ name: path, times, values }): Track => ({
      bone: Number(/\d+/.exec(path)![0]),
      channel: path.endsWith('position') ? 'translation' : 'rotation',
      interpolation: 'linear',
      times,
      values,
    })),
  };
}

function meshOf({ skeleton }: Rig): three.SkinnedMesh {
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
