// The FBX writer by itself: an odd scene is written, then edited, and must play as it was given or be refused.
import assert from 'node:assert';
import { readFbx } from '../../bridge/formats/fbx/read.js';
import { createFbx } from '../../bridge/formats/fbx/write/create.js';
import { patchFbx } from '../../bridge/formats/fbx/write/patch.js';
import { withTracks } from '../../core/animation/clip.js';
import { transformAt } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import { sampleKeys } from '../../core/animation/sampling.js';
import { TakeForgeError } from '../../core/errors.js';
import * as quat from '../../core/math/quat.js';
import { toDegrees, toRadians } from '../../core/math/scalar.js';
import * as vec3 from '../../core/math/vec3.js';
import { checkScene } from './expectations.js';
import { randomFor } from './random.js';

const NAMES = [
  'foot',
  'rig:foot',
  'a b',
  'ü😀',
  'a"b',
  'a::b',
  'a|b',
  '__proto__',
  'x'.repeat(300),
  'a\0\x01b',
];
const RATES = [30, 24, 120, 30000 / 1001, 17, 12.5];
/** Most are where Euler angles lock or wrap. */
const DEGREES = [0, 90, -90, 180, 89.99, 179.99, -179.99, 35, 0.001];
const LENGTHS = [0, 1, -1, 0.37, 1e-6, 250];
const SCALES = [1, 1, 1, 2, 0.01];
const TOLERANCE = { cm: 0.01, degrees: 0.02, share: 1e-5 };

export function fbxWriterTarget() {
  return async (_folder, random = undefined) => {
    const parts = sceneParts(random ?? { ...randomFor(0, 0), pick: ([first]) => first });
    const { scene } = parts;
    try {
      const created = readFbx(Buffer.concat(createFbx(scene).parts));
      expectSameMotion(created, scene, parts.frames);
      const tracks = parts.tracks();
      const edited = { ...created, clips: [withTracks(created.clips[0], tracks)] };
      const patched = patchFbx(created, [{ kind: 'replace-tracks', clip: 0, tracks }], {});
      expectSameMotion(readFbx(Buffer.concat(patched.parts)), edited, parts.frames);
      return 'done';
    } catch (error) {
      if (error instanceof TakeForgeError) return 'refused';
      throw error;
    }
  };
}

/** A chain of bones with one clip, the times of its frames, and a way to make other tracks for it. */
function sceneParts({ pick, below }) {
  const three = (values): any => [pick(values), pick(values), pick(values)];
  const boneCount = 2 + below(3);
  const draw = {
    translation: () => three(LENGTHS),
    rotation: () =>
      (
        [
          [0, 0, 1],
          [0, 1, 0],
          [1, 0, 0],
        ] as const
      )
        .map((axis) => quat.fromAxisAngle(axis, toRadians(pick(DEGREES))))
        .reduce((a, b) => quat.multiply(a, b)),
    // Under an uneven or a mirroring scale, FBX's rules of inheritance give a child other local values for the same pose.
    scale: (bone) => (bone === boneCount - 1 ? three([...SCALES, -1]) : Array(3).fill(pick(SCALES))),
  };
  const skeleton: any = Array.from({ length: boneCount }, (_, bone) => ({
    name: bone === 0 ? 'root' : pick(NAMES) + bone,
    parent: bone - 1,
    kind: 'joint',
    rest: { translation: draw.translation(), rotation: draw.rotation(), scale: draw.scale(bone) },
  }));
  const frameRate = pick(RATES);
  const frames = Float32Array.from({ length: 2 + below(6) }, (_, frame) => frame / frameRate);
  const keys = (value) => {
    const times = pick([frames, frames, Float32Array.of(0, frames.at(-1))]);
    return {
      interpolation: pick(['linear', 'step']),
      times,
      values: Float32Array.from([...times].flatMap(value)),
    };
  };
  const tracks = () =>
    skeleton.flatMap((_, bone) =>
      Object.entries(draw).flatMap(([channel, value]) =>
        (bone === 0 && channel === 'translation') || below(2)
          ? { bone, channel, ...keys(() => value(bone)) }
          : [],
      ),
    );
  const curves = [{ name: pick(NAMES), ...keys(() => pick(LENGTHS)) }];
  const space: any = {
    up: pick(['y', 'z']),
    handedness: 'right',
    cmPerUnit: pick([1, 100, 2.54]),
    scaling: pick(['matrix', 'per-axis']),
  };
  const clips = [{ name: pick(NAMES), frameRate, tracks: tracks(), curves }];
  return { scene: { space, skeleton, clips }, frames, tracks };
}

/** On every frame: each bone's local transform, and each curve. */
function expectSameMotion(actual, expected, frames) {
  checkScene(actual);
  assert.equal(actual.skeleton.length, expected.skeleton.length, 'a bone was lost or gained');
  // Just past each frame, where a stepped key has surely been taken.
  const times = Float64Array.from(frames, (time: number) => time + 1e-7);
  const playbacks = [actual, expected].map((scene) => Playback.of({ ...scene, clip: scene.clips[0] }, times));
  expected.skeleton.forEach((_, bone) =>
    times.forEach((_, frame) => {
      const [got, wanted] = playbacks.map((playback) => transformAt(playback.local(bone), frame));
      const [gotCm, wantedCm] = [
        vec3.scale(got.translation, actual.space.cmPerUnit),
        vec3.scale(wanted.translation, expected.space.cmPerUnit),
      ];
      const where = `of bone ${bone} on frame ${frame}`;
      const largestCm = Math.max(...LENGTHS) * expected.space.cmPerUnit;
      assert(
        vec3.distance(gotCm, wantedCm) < TOLERANCE.cm + 5 * TOLERANCE.share * largestCm,
        `the translation ${where} is ${gotCm}, not ${wantedCm}`,
      );
      const degrees = toDegrees(quat.angle(got.rotation, wanted.rotation));
      assert(degrees < TOLERANCE.degrees, `the rotation ${where} is ${degrees}° off`);
      assert(
        vec3.distance(got.scale, wanted.scale) < 1e-3,
        `the scale ${where} is ${got.scale}, not ${wanted.scale}`,
      );
    }),
  );
  const [got, wanted] = [actual, expected].map(
    ({ clips }) => clips[0].curves?.map((curve) => [...sampleKeys(curve, 1, times)]).flat() ?? [],
  );
  assert(
    got.length === wanted.length && got.every((value, at) => Math.abs(value - wanted[at]) < 0.01),
    `the curve is ${got}, not ${wanted}`,
  );
}
