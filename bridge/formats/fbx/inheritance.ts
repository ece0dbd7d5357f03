import {
  CHANNELS,
  emptyTrack,
  withTracks,
  type Channel,
  type Clip,
  type Track,
} from '../../../core/animation/clip.js';
import { buildMotion, storeKeys, transformAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import type { Rig } from '../../../core/animation/take.js';
import { bakeTimes } from '../../../core/animation/timeline.js';
import * as affine from '../../../core/math/affine.js';
import type { Affine } from '../../../core/math/affine.js';
import { COLLAPSED, type Transform } from '../../../core/math/transform.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import type { Scene } from '../../../core/animation/take.js';
import type { Allowance } from './allowance.js';
import type { Model } from './models.js';

/** Exporters leave noise of this size on scales that are meant to be 1, or even. */
const NOISE = 2e-5;
/** Fitting a bone under shear takes about as long as baking this many keys. */
const REFIT_COST = 20;

/**
 * What it takes to give a bone plain matrix inheritance. Under an even scale only its own scale changes. Under
 * an uneven one it must be refitted, because it would shear, and so must all that hangs from it.
 */
type Remedy = 'none' | 'rescale' | 'refit';

/** Rewrites rests and tracks so that multiplying matrices down the hierarchy gives what the file's inherit types mean. */
export function foldInheritance(scene: Scene, models: readonly Model[], allowance: Allowance): Scene {
  const rests = scene.skeleton.map(({ rest }) => rest);
  const folded = foldPose(models, remediesFor(models, rests, []), rests);
  return {
    space: scene.space,
    skeleton: scene.skeleton.map((bone, index) => ({ ...bone, rest: folded[index] })),
    clips: scene.clips.map((clip) => {
      allowance.spend(models.length);
      return foldClip(scene, clip, models, remediesFor(models, rests, clip.tracks), allowance);
    }),
  };
}

function remediesFor(
  models: readonly Model[],
  rests: readonly Transform[],
  tracks: readonly Track[],
): Remedy[] {
  const keyedScales = new Map(
    tracks.flatMap(({ bone, channel, values }) => (channel === 'scale' ? [[bone, values]] : [])),
  );
  const handsOn: { isScaled: boolean; isUneven: boolean }[] = [];
  const remedies: Remedy[] = [];
  models.forEach(({ parent, inheritance }, bone) => {
    const above = inheritance === 'matrix' ? undefined : handsOn[parent];
    const scales = [rests[bone].scale, keyedScales.get(bone) ?? []];
    const some = (test: (scale: ArrayLike<number>, at: number) => boolean): boolean =>
      scales.some((list) => list.some((_, at) => test(list, at)));
    handsOn.push({
      isScaled: above?.isScaled || some((list, at) => Math.abs(list[at] - 1) > NOISE),
      isUneven:
        above?.isUneven ||
        some((list, at) => Math.abs(list[at] - list[at - (at % 3)]) > NOISE * Math.abs(list[at])),
    });
    if (above?.isUneven || remedies[parent] === 'refit') remedies.push('refit');
    else remedies.push(inheritance === 'compensated' && above?.isScaled ? 'rescale' : 'none');
  });
  return remedies;
}

/** One pose of local transforms, from the file's meaning to the plain one. */
function foldPose(
  models: readonly Model[],
  remedies: readonly Remedy[],
  pose: readonly Transform[],
): Transform[] {
  // A bone's scale with what it took from above without a matrix, and that part by itself.
  const whole: Vec3[] = [];
  const taken: Vec3[] = [];
  // In component space: as the file means it, the same without the bone's `whole` scale, and as folded.
  const meant: Affine[] = [];
  const unscaled: Affine[] = [];
  const reached: Affine[] = [];
  const needsMatrices = remedies.includes('refit');
  return models.map(({ parent, inheritance }, bone) => {
    const own = pose[bone];
    const isPlain = parent < 0 || inheritance === 'matrix';
    taken[bone] = isPlain ? vec3.ONE : inheritance === 'per-axis' ? whole[parent] : taken[parent];
    whole[bone] = vec3.multiply(own.scale, taken[bone]);
    let local = remedies[bone] === 'rescale' ? { ...own, scale: divide(whole[bone], whole[parent][0]) } : own;
    if (!needsMatrices) return local;

    const translation = isPlain ? own.translation : vec3.multiply(own.translation, whole[parent]);
    const frame = (isPlain ? meant : unscaled)[parent] ?? affine.IDENTITY;
    unscaled[bone] = affine.multiply(frame, affine.fromTransform({ ...own, translation, scale: vec3.ONE }));
    const [x, y, z, origin] = unscaled[bone];
    meant[bone] = [
      vec3.scale(x, whole[bone][0]),
      vec3.scale(y, whole[bone][1]),
      vec3.scale(z, whole[bone][2]),
      origin,
    ];
    if (remedies[bone] === 'refit') local = affine.fitChild(reached[parent], meant[bone]);
    reached[bone] = affine.multiply(reached[parent] ?? affine.IDENTITY, affine.fromTransform(local));
    return local;
  });
}

function divide(scale: Vec3, by: number): Vec3 {
  return Math.abs(by) > COLLAPSED ? vec3.scale(scale, 1 / by) : vec3.ONE;
}

/** @param rig With the file's own rests. */
function foldClip(
  rig: Rig,
  clip: Clip,
  models: readonly Model[],
  remedies: readonly Remedy[],
  allowance: Allowance,
): Clip {
  const channelsOf: Record<Remedy, readonly Channel[]> = { none: [], rescale: ['scale'], refit: CHANNELS };
  if (remedies.every((remedy) => remedy === 'none')) return clip;
  const times = bakeTimes(clip);
  allowance.spend(
    times.length * (models.length + REFIT_COST * remedies.filter((remedy) => remedy === 'refit').length),
  );
  const tracks = remedies.flatMap((remedy, bone) =>
    channelsOf[remedy].map((channel) => emptyTrack(bone, channel, times)),
  );
  for (const [window, firstFrame] of Playback.of({ ...rig, clip }, times).windows()) {
    const poses = Array.from(window.times, (_, frame) =>
      foldPose(
        models,
        remedies,
        models.map((_model, bone) => transformAt(window.local(bone), frame)),
      ),
    );
    for (const { bone, channel, values } of tracks) {
      storeKeys(
        values,
        firstFrame,
        buildMotion(poses.length, (frame) => poses[frame][bone]),
        channel,
      );
    }
  }
  return withTracks(clip, tracks);
}
