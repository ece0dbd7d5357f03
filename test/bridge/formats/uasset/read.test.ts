import { Package } from '../../../../bridge/formats/uasset/package.js';
import { readSequence } from '../../../../bridge/formats/uasset/sequence.js';
import { readSkeleton } from '../../../../bridge/formats/uasset/skeleton.js';
import { sampleTrack } from '../../../../core/animation/sampling.js';
import { emptyMotion, positionAt } from '../../../../core/animation/motion.js';
import * as quat from '../../../../core/math/quat.js';
import { refusal } from '../../../support/matchers.js';
import { rotatorToQuat, sequencePackage, skeletonPackage } from '../../../support/uasset-file.js';

const REST = { rotation: [0, 0.6, 0, 0.8], translation: [1, 2, 96], scale: [2, 2, 2] };
const BONES = [
  { name: 'root', parent: -1 },
  { name: 'Pelvis', parent: 0, rest: REST, retargeting: 'AnimationScaled' },
  { name: 'spine_1', parent: 1, retargeting: 'Skeleton' },
  { name: '左足', parent: 1, retargeting: 'OrientAndScale' },
  { name: 'rig:tail 01', parent: 1 },
];
const SKELETON = readSkeleton(new Package(skeletonPackage(BONES)));
const POSITIONS = [
  [0, 0, 90],
  [1, 0, 91],
  [2, 0, 93],
];
const ANGLES = [
  [10, 20, 170],
  [-35, 89, -175],
  [360, -120, 720],
];
const MOVING = { name: 'pelvis', positions: POSITIONS, angles: ANGLES };

const read = (options) =>
  readSequence(new Package(sequencePackage({ keyCount: 3, tracks: [MOVING], ...options })), () => SKELETON);
const trackOf = (clip, bone, channel) =>
  clip.tracks.find((each) => each.bone === bone && each.channel === channel);
const valuesOf = (clip, bone, channel) => [...trackOf(clip, bone, channel).values];

test.each(['4.18', '4.27', '5.0', '5.1', '5.4', '5.7'])('a skeleton saved by %s', (engine) => {
  const skeleton = readSkeleton(new Package(skeletonPackage(BONES, { engine })));
  expect(skeleton.map(({ name, parent }) => [name, parent])).toEqual(
    BONES.map(({ name, parent }) => [name, parent]),
  );
  expect(skeleton[1].rest).toMatchObject({ translation: REST.translation, scale: REST.scale });
  expect(quat.angle(skeleton[1].rest.rotation, [0, 0.6, 0, 0.8])).toBeLessThan(1e-6);
  expect(skeleton.map((bone) => bone.translationRetargeting)).toEqual([
    'animation',
    'animation-scaled',
    'skeleton',
    'orient-and-scale',
    'animation',
  ]);
});

describe.each([
  ['4.18', 'sequence'],
  ['4.24', 'sequence'],
  ['4.27', 'sequence'],
  ['5.0', 'model'],
  ['5.1', 'model'],
  ['5.4', 'model'],
  ['5.7', 'model'],
  ['5.3', 'channels'],
  ['5.4', 'channels'],
  ['5.6', 'channels'],
  ['5.7', 'channels'],
])('a sequence saved by %s in the %s layout', (engine, layout) => {
  const readOwn = (options = {}) => read({ engine, layout, ...options });

  test('gives its keys, on bones matched in any letter case', () => {
    const { clip, notes } = readOwn({ rate: [24] });
    expect(clip).toMatchObject({
      name: 'Walk',
      frameRate: 24,
      range: { start: 0, end: Math.fround(2 / 24) },
    });
    expect(notes).toEqual([]);
    expect(clip.tracks.map(({ bone }) => bone)).toEqual([1, 1, 1]);
    expect(valuesOf(clip, 1, 'translation')).toEqual(POSITIONS.flat());
    expect([...trackOf(clip, 1, 'rotation').times]).toEqual([0, 1 / 24, 2 / 24].map(Math.fround));
    const rotations = valuesOf(clip, 1, 'rotation');
    ANGLES.forEach((angles, key) => {
      const dot = quat.dot(rotations.slice(4 * key, 4 * key + 4) as any, rotatorToQuat(angles) as any);
      expect(Math.abs(dot)).toBeCloseTo(1, 6);
    });
    // Not the bone's scale at rest, which is 2.
    expect(valuesOf(clip, 1, 'scale')).toEqual([1, 1, 1]);
  });

  test('keeps one key of a constant track, and a rate that is not whole', () => {
    const still = { name: 'spine_1', positions: Array(3).fill([4, 5, 6]), scales: [[1, 2, 3]] };
    const { clip } = readOwn({ tracks: [still], rate: [30000, 1001] });
    expect(valuesOf(clip, 2, 'translation')).toEqual([4, 5, 6]);
    expect(valuesOf(clip, 2, 'scale')).toEqual([1, 2, 3]);
    expect(clip.frameRate).toBeCloseTo(29.97, 3);
    expect(clip.range.end).toBeCloseTo(2 / 29.97, 6);
  });

  test('gives its curves, markers and settings, and says that layer tracks were not applied', () => {
    const { clip, notes } = readOwn({
      curves: [
        {
          name: 'FootLock_L',
          keys: [
            [0, 1],
            [0.0625, 0.5],
          ],
        },
      ],
      markers: [
        ['R', 0.03125],
        ['L', 0],
      ],
      layers: ['spine_1'],
      tags: {
        bLoop: true,
        bEnableRootMotion: true,
        bForceRootLock: true,
        AdditiveAnimType: 'AAT_LocalSpaceBase',
        RateScale: 1.5,
      },
    });
    expect(clip.curves).toEqual([
      {
        name: 'FootLock_L',
        interpolation: 'linear',
        times: Float32Array.of(0, 0.0625),
        values: Float32Array.of(1, 0.5),
      },
    ]);
    expect(clip.markers).toEqual([
      { name: 'L', seconds: 0 },
      { name: 'R', seconds: 0.03125 },
    ]);
    expect(clip.settings).toMatchObject({
      loops: true,
      rootMotion: true,
      rootLocked: true,
      additive: true,
      rateScale: 1.5,
    });
    expect(notes).toEqual([expect.stringMatching(/layer tracks on spine_1 were not applied/)]);
  });

  test('refuses a key that is no number', () => {
    const tracks = [
      {
        name: 'root',
        positions: [
          [0, 0, 0],
          [NaN, 0, 0],
          [1, 0, 0],
        ],
      },
    ];
    expect(() => readOwn({ tracks })).toThrow(refusal('uasset', 'out of range'));
  });
});

test("a rotator turns as Unreal's does: yaw to the right, pitch up, and roll with the right side down", () => {
  const tracks = [
    {
      name: 'root',
      angles: [
        [0, 0, 90],
        [0, 90, 0],
        [90, 0, 0],
      ],
    },
  ];
  const values = valuesOf(read({ tracks }).clip, 0, 'rotation');
  const turned = (key, axis) =>
    quat.rotate(values.slice(4 * key, 4 * key + 4) as any, axis).map((x) => Math.round(x) + 0);
  expect([turned(0, [1, 0, 0]), turned(1, [1, 0, 0]), turned(2, [0, 1, 0])]).toEqual([
    [0, 1, 0],
    [0, 0, 1],
    [0, 0, -1],
  ]);
});

test('a yaw that jumps at 180° keeps its quaternions on one side', () => {
  const values = valuesOf(read({}).clip, 1, 'rotation');
  expect(quat.dot(values.slice(0, 4) as any, values.slice(4, 8) as any)).toBeGreaterThan(0);
});

test('settings that are absent have their defaults, and an unticked Loop states nothing', () => {
  expect(read({ seconds: 0.075 }).clip.settings).toEqual({
    rootMotion: false,
    rootLocked: false,
    additive: false,
    rateScale: 1,
    statedSeconds: Math.fround(0.075),
  });
});

test('step interpolation holds the keys', () => {
  const { clip } = read({ tags: { Interpolation: 'EAnimInterpolationType::Step' } });
  expect(trackOf(clip, 1, 'rotation').interpolation).toBe('step');
});

test('a single pose has no length', () => {
  const tracks = [{ name: 'root', positions: [[1, 2, 3]] }];
  const { clip } = read({ engine: '4.27', keyCount: 1, seconds: 1 / 30, tracks });
  expect(clip).toMatchObject({ frameRate: 30, range: { start: 0, end: 0 } });
  expect(valuesOf(clip, 0, 'translation')).toEqual([1, 2, 3]);
});

test('names the bones that the skeleton lacks, but not virtual bones, nor those that Control Rig respelt', () => {
  const tracks = ['cape_01', 'VB foot_l', 'rig_tail_01', '左足'].map((name) => ({
    name,
    positions: POSITIONS,
  }));
  const { clip } = read({ tracks });
  expect(clip.settings.unknownBones).toEqual(['cape_01']);
  expect(clip.tracks.map(({ bone }) => bone)).toEqual([4, 3]);
});

test.each([
  ['linear', 0, [0, 2, 4, 6, 8]],
  ['constant', 1, [0, 0, 0, 0, 8]],
  ['cubic', 2, [0, 1.25, 4, 6.75, 8]],
])('a channel with sparse %s keys is filled in, with a note', (_, mode, expected) => {
  const tracks = [
    {
      name: 'root',
      positions: [
        [0, 0, 0],
        [8, 0, 0],
      ],
      frames: [0, 4],
      mode,
    },
  ];
  const { clip, notes } = read({ keyCount: 5, tracks });
  expect(valuesOf(clip, 0, 'translation').filter((_, at) => at % 3 === 0)).toEqual(expected);
  expect(notes).toEqual([expect.stringContaining('interpolated')]);
});

describe('a curve', () => {
  const readCurve = (keys) => read({ curves: [{ name: 'Weight', keys }] });
  const sample = ({ values, ...keys }, times) => {
    const out = emptyMotion(times.length);
    const wide = Float32Array.from([...values].flatMap((value) => [value, 0, 0]));
    sampleTrack(
      out,
      { ...keys, bone: 0, channel: 'translation', values: wide } as any,
      Float64Array.from(times),
    );
    return times.map((_, at) => Number(positionAt(out, at)[0].toFixed(4)));
  };

  test('of held keys is stepped', () => {
    expect(
      readCurve([
        [0, 1, 1],
        [1, 2, 1],
        [2, 3, 0],
      ]).clip.curves[0].interpolation,
    ).toBe('step');
  });

  test('that mixes linear, held and cubic keys keeps the shape of each part', () => {
    const [curve] = readCurve([
      [0, 0, 0, 9, 9],
      [1, 4, 1, 9, 9],
      [2, 10, 2, 9, 8],
      [3, 10, 0, 0, 9],
    ]).clip.curves;
    expect(sample(curve, [0.25, 1, 1.5, 1.99, 2, 2.5, 3])).toEqual([1, 4, 4, 4, 10, 11, 10]);
  });

  test('with no keys is 0', () => {
    expect([...readCurve([]).clip.curves[0].values]).toEqual([0]);
  });

  test('with weighted tangents says that they were not applied', () => {
    expect(
      readCurve([
        [0, 0, 2, 0, 1, true],
        [1, 1],
      ]).notes,
    ).toEqual([expect.stringContaining('weights of Weight')]);
  });
});

describe('limits', () => {
  test('a small file cannot claim millions of keys', () => {
    expect(() => read({ engine: '5.1', keyCount: 2 ** 30 })).toThrow(refusal('limit', 'keys'));
    const sparse = {
      name: 'root',
      positions: [
        [0, 0, 0],
        [1, 1, 1],
      ],
      frames: [0, 400_000],
    };
    expect(() => read({ keyCount: 400_001, tracks: Array(3).fill(sparse) })).toThrow(
      refusal('limit', 'keys'),
    );
  });

  test('nor days of time', () => {
    expect(() => read({ engine: '4.27', seconds: 1e6 })).toThrow(refusal('limit', 'seconds'));
  });

  test('a skeleton may not be endlessly deep, nor have a bone before its parent', () => {
    const chain = Array.from({ length: 1001 }, (_, bone) => ({ name: `link_${bone}`, parent: bone - 1 }));
    expect(() => readSkeleton(new Package(skeletonPackage(chain)))).toThrow(refusal('limit', 'levels'));
    const loop = skeletonPackage([
      { name: 'a', parent: 1 },
      { name: 'b', parent: 0 },
    ]);
    expect(() => readSkeleton(new Package(loop))).toThrow(refusal('uasset', 'before its parent'));
  });

  test('a package that is cut anywhere is refused', () => {
    const bytes = sequencePackage({ keyCount: 3, tracks: [MOVING] });
    for (let length = 4; length < bytes.length; length += 37) {
      expect(() => readSequence(new Package(bytes.subarray(0, length)), () => SKELETON)).toThrow(
        refusal('uasset'),
      );
    }
  });
});
