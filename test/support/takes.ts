// Takes of the generated figure and of real files, and what the commonest tools make of them.
import { withTravelScaled } from '../../bench/foot-lock/faults.js';
import { boneNamed } from '../../bridge/demo/figure.js';
import { runnerTake } from '../../bridge/demo/run-cycle.js';
import { applyEdits } from '../../core/animation/transaction.js';
import { describeBody } from '../../core/humanoid/describe.js';
import { selectTakes } from '../../core/pipeline/scene.js';
import { readAsset } from '../../bridge/workspace/read.js';
import { syncIk } from '../../core/solvers/follow/sync-ik.js';
import { footLock } from '../../core/solvers/foot-lock/foot-lock.js';
import { retarget } from '../../core/tools/retarget/retarget.js';
import { sharedData } from './shared.js';

/** The generated figure. It runs at 260 cm/s, and its planted feet do not slide. */
export const runner = (options = {}): any => runnerTake(options);

/** The runner with its travel scaled, so that its planted feet slide. */
export function sliding(scale, options = {}) {
  const take = runner({ rootMotion: true, ...options });
  return withTravelScaled(take, describeBody(take), scale);
}

export const synced = (take, options?) => applyEdits(take, syncIk(take, options).edits);
export const locked = (take, options?) => applyEdits(take, footLock(take, options).edits);

/** The new clip on the target, with the report. */
export function retargeted(source, target, options = {}): any {
  const { report, edits } = retarget(source, target, options);
  return { space: target.space, skeleton: target.skeleton, fingerprint: '', clip: edits[0].clip, report };
}

export const realTakes = async (file, clip?): Promise<any[]> =>
  selectTakes(await readAsset(sharedData(file)), clip);

/** The figure standing for some seconds with each thigh `bend` radians forward. Each function of time moves one bone from there. */
export function standing(seconds, motions: Record<string, (time) => any> = {}, bend = 0.3): any {
  const times = Float32Array.from({ length: seconds * 30 + 1 }, (_, frame) => frame / 30);
  const pitch = (radians) => ({ rotation: [Math.sin(radians / 2), 0, 0, Math.cos(radians / 2)] });
  const pose = {
    pelvis: { translation: [0, 0.97 - 0.85 * (1 - Math.cos(bend)), 0] },
    ...Object.fromEntries(
      ['l', 'r'].flatMap((s) => [
        [`thigh_${s}`, pitch(-bend)],
        [`calf_${s}`, pitch(2 * bend)],
        [`foot_${s}`, pitch(-bend)],
      ]),
    ),
  };
  const tracks = [...new Set([...Object.keys(pose), ...Object.keys(motions)])].flatMap((name) => {
    const keys = Array.from(times, (time) => ({ ...pose[name], ...motions[name]?.(time) }));
    const bone = boneNamed(name);
    return Object.keys(keys[0]).map((channel) => ({
      bone,
      channel,
      interpolation: 'linear',
      times,
      values: Float32Array.from(keys.flatMap((key) => key[channel])),
    }));
  });
  return { ...runner(), clip: { name: 'Stand', tracks } };
}
