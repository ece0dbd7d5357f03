import { readFbx } from '../../../../bridge/formats/fbx/read.js';
import * as quat from '../../../../core/math/quat.js';
import { near } from '../../../support/matchers.js';
import { jointsAt } from '../scenes.js';
import { FbxBuilder, list } from './builder.js';

const [CONSTANT, CUBIC, NEXT, TCB, USER, SPLINE, NO_OVERSHOOT, BOTH_WEIGHTED] = [
  2, 8, 0x100, 0x200, 0x400, 0x2100, 0x4000, 0x3000000,
];
const TEN_A_SECOND = { TimeMode: 14, CustomFrameRate: 10 };

describe.each(['ascii', 'binary'])('the takes of an FBX in %s', (encoding) => {
  /** A node with a tip 1 along its X, and whatever `add` gives it. */
  function sceneWith(add, settings = TEN_A_SECOND, header = []) {
    const fbx = new FbxBuilder(settings, 7700, header);
    const node = fbx.model('node', 0n, { 'Lcl Translation': [0, 5, 0] });
    fbx.model('tip', node, { 'Lcl Translation': [1, 0, 0] });
    add(fbx, node);
    return readFbx(fbx[encoding]());
  }
  const sliding = (X, span?) =>
    sceneWith((fbx, node) => fbx.animate(fbx.take('slide', span), node, 'Lcl Translation', { X }));
  const xAt = (scene, ...times) => times.map((time) => jointsAt(scene, scene.clips[0], time).node[0]);
  const timesOf = (scene) => [...scene.clips[0].tracks[0].times];

  test("leave out Mixamo's empty Take 001", () => {
    const { clips } = sceneWith(
      (fbx, node) => {
        fbx.animate(fbx.take('Take 001', [0, 3]), node, 'Lcl Translation', {});
        fbx.animate(fbx.take('mixamo.com', [0, 1]), node, 'Lcl Rotation', {
          X: { times: [0, 1], values: [0, 9] },
        });
      },
      { TimeMode: 6 },
    );
    expect(clips.map(({ name, frameRate }) => [name, frameRate])).toEqual([['mixamo.com', 30]]);
  });

  test.each([0.25, 0.05, 0.9])('gain the frame that lies %d of a frame before a cubic key', (share) => {
    const end = (1 + share) / 10;
    const scene = sliding({ times: [0, end], values: [0, 0], flags: CUBIC | USER, data: [100, 0, 0, 0] });
    const along = 0.1 / end;
    expect(xAt(scene, 0.1)).toEqual(near([100 * end * along * (1 - along) ** 2], 4));
  });

  test('keep their key times, share them, and hold the axes without a curve', () => {
    const X = { times: [0.5, 0.73, 2], values: [1, 2, 0] };
    const scene = sceneWith((fbx, node) => {
      const layer = fbx.take('move');
      for (const property of ['Lcl Translation', 'Lcl Rotation']) fbx.animate(layer, node, property, { X });
    });
    const [translation, rotation] = scene.clips[0].tracks;
    expect(translation.times).toEqual(Float32Array.from(X.times));
    expect(rotation.times).toBe(translation.times);
    expect(translation.values).toEqual(Float32Array.of(1, 5, 0, 2, 5, 0, 0, 5, 0));
  });

  test.each([
    ['is cut to its span', [1, 3], [1.5, 2], [1.5, 2], [5, 10]],
    ['holds still to the ends of its span', [1, 3], [0, 4], [0, 1, 3, 4], [0, 0, 20, 20]],
    ['goes by its keys if its span misses them', [1, 3], [5, 6], [1, 3], [0, 20]],
    ['goes by its keys if its span is endless', [1, 3], [0, 1e8], [1, 3], [0, 20]],
    ['starts at zero rather than before it', [-1, 1], [-1, 1], [0, 2], [0, 20]],
    ['starts at zero rather than at a time of day', [50_000, 50_002], undefined, [0, 2], [0, 20]],
  ])('a take %s', (_, keyTimes, span, times, values) => {
    const scene = sliding({ times: keyTimes, values: [0, 20] }, span);
    expect(timesOf(scene)).toEqual(near(times));
    expect(xAt(scene, ...times)).toEqual(near(values));
  });

  test('count the shorter ticks of newer files', () => {
    const X = [
      ['KeyTime', [list('l', [0n, 141120000n])]],
      ['KeyValueFloat', [list('f', [0, 1])]],
    ];
    const header = [
      ['FBXHeaderVersion', [1004]],
      ['OtherFlags', [], [['TCDefinition', [0]]]],
    ];
    expect(
      timesOf(
        sceneWith((fbx, node) => fbx.animate(fbx.take('new'), node, 'Lcl Translation', { X }), {}, header),
      ),
    ).toEqual([0, 1]);
  });

  test('make two whole turns between two keys, with unit rotations that never change sign', () => {
    const scene = sceneWith((fbx, node) =>
      fbx.animate(fbx.take('spin'), node, 'Lcl Rotation', { Z: { times: [0, 0.8], values: [0, 720] } }),
    );
    expect(jointsAt(scene, scene.clips[0], 0.3).tip).toEqual(near([0, 4, 0]));
    const { times, values } = scene.clips[0].tracks[0];
    const keys = Array.from(times, (_, key) => values.subarray(key * 4, key * 4 + 4));
    expect(keys.slice(1).map((key, before) => quat.dot(key, keys[before]))).toEqual(
      near(Array(8).fill(Math.SQRT1_2)),
    );
  });

  const packedWeights = new Float32Array(Uint32Array.of(((5000 << 16) | 5000) >>> 0).buffer)[0];
  // The keys are 0, 10 and 12, a second apart. Each expected value is the Hermite or Bézier curve's at 0.5 and 1.5.
  test.each([
    ['steps', CONSTANT, undefined, [0, 10]],
    ['steps to the next value', CONSTANT | NEXT, undefined, [10, 12]],
    ["a user's slopes", CUBIC | USER, [8, 0, 0, 0], [6, 12]],
    ['weighted slopes', CUBIC | USER | BOTH_WEIGHTED, [8, 0, packedWeights, 0], [6.5, 12.5]],
    ['spline tangents', CUBIC | SPLINE, undefined, [5.5, 11.5]],
    ['tangents that never overshoot', CUBIC | SPLINE | NO_OVERSHOOT, undefined, [4.25, 11.75]],
    ['a tension of a half', CUBIC | TCB, [0.5, 0, 0, 0], [5.25, 11.25]],
  ])('follow %s', (_, flags, data, expected) => {
    expect(xAt(sliding({ times: [0, 1, 2], values: [0, 10, 12], flags, data }), 0.5, 1.5)).toEqual(
      near(expected),
    );
  });

  test.each([
    ['K', -1, [-2, 12, 22]],
    ['R', -1, [8, 2, 2]],
    ['R', 1, [8, 2, 10]],
    ['M', -1, [2, 8, 2]],
    ['A', -1, [-2, 12, 22]],
  ])('go on past their keys in the manner %s, %d times', (type, repeats, expected) => {
    const fields = ['Pre', 'Post'].map((side) => [
      `${side}-Extrapolation`,
      [],
      [
        ['Type', [type]],
        ['Repetition', [repeats]],
      ],
    ]);
    expect(xAt(sliding({ times: [1, 2], values: [0, 10], fields }, [0, 4]), 0.8, 2.2, 3.2)).toEqual(
      near(expected),
    );
  });

  test.each([
    ['adds half', { Weight: 50 }, 20, 75],
    ['blends halfway', { Weight: 50, BlendMode: 2 }, 15, 60],
    ['adds by channel', { RotationAccumulationMode: 1 }, 30, 120],
    ['replaces', { BlendMode: 1 }, 20, 90],
    ['replaces at half weight', { BlendMode: 1, Weight: 50 }, 10, 90],
    ['is muted', { Mute: 1 }, 10, 30],
  ])('mix in a layer that %s', (_, settings, x, degrees) => {
    const scene = sceneWith((fbx, node) => {
      const base = fbx.take('layered');
      for (const [layer, offset, angle] of [
        [base, 10, 30],
        [fbx.layer(base.stack, settings), 20, 90],
      ]) {
        fbx.animate(layer, node, 'Lcl Translation', { X: { times: [0], values: [offset] } });
        fbx.animate(layer, node, 'Lcl Rotation', { Z: { times: [0], values: [angle] } });
      }
    });
    expect(xAt(scene, 0)).toEqual(near([x]));
    expect(jointsAt(scene, scene.clips[0]).tip[0]).toBeCloseTo(x + Math.cos((degrees * Math.PI) / 180));
  });
});
