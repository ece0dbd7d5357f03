// What the tests of Root Motion and Close Loop share.
import { Analysis } from '../../../core/analysis/analysis.js';
import { withTracks } from '../../../core/animation/clip.js';
import { bakeTracks, buildMotion, transformAt } from '../../../core/animation/motion.js';
import { check } from '../../../core/checks/check.js';
import { boneOf } from '../../support/clips.js';
import { rotationAbout } from '../../support/geometry.js';
import { loadOracle } from '../../support/oracle.js';
import { writeTake } from '../../support/rigs.js';

export const yaw = (degrees) => rotationAbout([0, 1, 0], degrees);

/** The take with one bone keyed anew on every frame. `change` gets its local transform, and the share of the clip. */
export function keyed(take, name, change) {
  const bone = boneOf(take, name);
  const { playback } = new Analysis(take);
  const times = Float32Array.from(playback.times);
  const motion = buildMotion(times.length, (frame) => {
    const local = transformAt(playback.local(bone), frame);
    return { ...local, ...change(local, frame / (times.length - 1)) };
  });
  return {
    ...take,
    clip: withTracks(take.clip, bakeTracks(bone, times, motion, ['translation', 'rotation'])),
  };
}

/** By three.js: on each frame, a function from a bone's name to its transform in the world. */
export async function play(take): Promise<any[]> {
  const [clip] = (await loadOracle(await writeTake(take))).clips;
  return clip.times().map((time) => clip.pose(time));
}

export const listFaults = (take) => [
  ...new Set(check(take).findings.flatMap(({ code, severity }) => (severity === 'note' ? [] : code))),
];
