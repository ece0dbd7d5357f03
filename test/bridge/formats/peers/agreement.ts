import { Quaternion, Vector3 } from 'three';
import { positionAt, rotationAt } from '../../../../core/animation/motion.js';
import { Playback } from '../../../../core/animation/playback.js';
import type { Clip } from '../../../../core/animation/clip.js';
import type { Scene } from '../../../../core/animation/take.js';
import { timeRange } from '../../../../core/animation/timeline.js';
import { listPoses, measureGap, type Gap, type SdkClip, type SdkJoint } from './sdk.js';

/** The SDK's converter turns every scene to Y up. */
const TO_Y_UP = {
  x: new Quaternion(0.5, 0.5, 0.5, 0.5),
  y: new Quaternion(),
  z: new Quaternion(-1, 0, 0, 1).normalize(),
};

/** Each joint of a clip on each frame, as the SDK's converter would state it. A left-handed Z-up scene has Y reversed. */
export function playInTakeForge(
  { space, skeleton }: Scene,
  clip: Clip,
  frameRate = 30,
): Map<string, SdkJoint>[] {
  const { start, end } = timeRange(clip);
  const times = Float32Array.from(
    { length: Math.floor((end - start) * frameRate + 1.01) },
    (_, frame) => start + frame / frameRate,
  );
  const playback = Playback.of({ space, skeleton, clip }, times);
  const sign = space.handedness === 'left' ? -1 : 1;
  const joints = [...skeleton.keys()].filter((bone) => skeleton[bone].kind === 'joint');
  if (joints.length === 0) throw new Error('The scene has no joints to compare.');
  return Array.from(times, (_, frame) => {
    const place = (bone: number): [string, SdkJoint] => {
      const [x, y, z] = positionAt(playback.component(bone), frame);
      const [i, j, k, w] = rotationAt(playback.component(bone), frame);
      const position = new Vector3(x, sign * y, z)
        .multiplyScalar(space.cmPerUnit)
        .applyQuaternion(TO_Y_UP[space.up]);
      return [
        skeleton[bone].name,
        { position, rotation: new Quaternion(sign * i, j, sign * k, w).premultiply(TO_Y_UP[space.up]) },
      ];
    };
    return new Map(joints.map(place));
  });
}

/** Over every joint and frame of the clip: how far the SDK's poses are from ours. A missing frame is infinitely far. */
export function measureSdkGap(scene: Scene, clip: Clip, played: SdkClip | undefined, frameRate = 30): Gap {
  const theirs = played ? listPoses(played) : [];
  return measureGap(
    playInTakeForge(scene, clip, frameRate).flatMap((pose, frame) =>
      [...pose].map(([name, joint]) => [joint, theirs[frame]?.get(name)] as const),
    ),
  );
}
