import { boneNamed } from '../../../bridge/demo/figure.js';
import { check } from '../../../core/checks/check.js';
import { fixture, found, findings, SPACES } from '../../support/checks.js';
import { mapTracks, withBone, withClip } from '../../support/clips.js';
import { evenTimes, rise, rotationAbout } from '../../support/geometry.js';
import { aboutZ, keys, takeOf } from '../../support/rigs.js';
import { runner, standing } from '../../support/takes.js';

const [X, Y]: any[] = [
  [1, 0, 0],
  [0, 1, 0],
];
/** The figure's arms hang 45° below level. These lie along its left forearm, and across it. */
const [ALONG, ACROSS] = [
  [Math.SQRT1_2, -Math.SQRT1_2, 0],
  [Math.SQRT1_2, Math.SQRT1_2, 0],
];
const named = (take, name) => withClip(take, { name });
const cut = (take, frames) =>
  mapTracks(take, ({ times, values }) => ({
    times: times.slice(0, -frames),
    values: values.slice(0, (-frames * values.length) / times.length),
  }));

describe.each(SPACES)('in %s', (_, hosted) => {
  test.each([
    ['calf_l', X, -40, 140, 'bends backwards by 40°'],
    ['calf_r', X, -40, 140, 'bends backwards by 40°'],
    ['lowerarm_l', ACROSS, 45, -140, 'bends backwards by 45°'],
    ['foot_r', X, -85, -40, 'bends up by 85°'],
    ['foot_r', X, 100, 60, 'bends down by 100°'],
    ['foot_l', [0, 0, 1], 70, 30, 'bends sideways by 70°'],
    ['foot_l', Y, 90, 40, 'twists by 90°'],
    ['hand_l', ACROSS, 120, 80, 'bends by 120°'],
    ['hand_l', ALONG, 125, 90, 'twists from neutral by 170°'],
    ['hand_l', ALONG, -215, -170, 'twists from neutral by 170°'],
  ])('%s about %j: %s° is past its range, and %s° is not', (bone, axis: any, wrong, natural, sentence) => {
    const bent = (degrees) =>
      hosted(
        standing(1, {
          [bone]: (time) => ({ rotation: rotationAbout(axis, degrees * Math.sin(Math.PI * time)) }),
        }),
      );
    expect(found(bent(wrong), 'joint-range')).toMatchObject([
      { bone, frames: { worst: 15 }, message: expect.stringContaining(sentence) },
    ]);
    expect(found(bent(natural), 'joint-range')).toEqual([]);
  });

  test('a pop is found on its frame, whether or not the bone comes back', () => {
    const popped = (weight) =>
      found(
        hosted(fixture(runner()).rotated(boneNamed('upperarm_r'), Y, (frame) => 30 * weight(frame))),
        'pop',
      );
    const [spike, step] = [popped((frame) => frame === 11), popped((frame) => frame >= 11)];
    expect(spike).toMatchObject([{ bone: 'upperarm_r', frames: { first: 11, last: 11, worst: 11 } }]);
    expect(step).toMatchObject([{ bone: 'upperarm_r', frames: { first: 10, last: 11, worst: 11 } }]);
    for (const [{ measured }] of [spike, step]) expect(Math.abs(measured.value - 30)).toBeLessThan(3);
  });

  test('a root that teleports pops, in centimetres', () => {
    const take = fixture(runner({ rootMotion: true })).shifted(boneNamed('root'), (frame) => [
      frame >= 8 ? 0.2 : 0,
      0,
      0,
    ]);
    expect(found(hosted(take), 'pop')).toMatchObject([
      { bone: 'root', frames: { worst: 8 }, measured: { value: 20, unit: 'cm' } },
    ]);
  });

  test('a loop that ends 6° off has a seam, with or without travel', () => {
    for (const rootMotion of [false, true]) {
      const take = fixture(runner({ rootMotion })).rotated(boneNamed('spine_02'), Y, (frame) => frame / 4);
      expect(found(hosted(take), 'loop-seam')).toMatchObject([
        { bone: 'spine_02', frames: { worst: 24 }, measured: { value: 6, unit: 'degrees' } },
      ]);
    }
  });

  test.each(['hand_r', 'root'])(
    'a sword under %s that leaves the hand is found, and one that stays is not',
    (parent) => {
      const armed = fixture(runner()).withFollower('Sword', boneNamed(parent), boneNamed('hand_r'));
      const dropped = armed.shifted(armed.take.skeleton.length - 1, (frame) => [
        0,
        -0.3 * rise(frame, 12, 22),
        0,
      ]);
      expect(found(hosted(armed.take), 'attachment-drift')).toEqual([]);
      expect(found(hosted(dropped), 'attachment-drift')).toMatchObject([
        {
          bone: 'Sword',
          frames: { first: 14, last: 24 },
          measured: { value: 30, unit: 'cm' },
          message: expect.stringContaining('hand_r'),
        },
      ]);
    },
  );
});

test('a weapon bone that was left without keys is found, and scenery is not', () => {
  const inHand = [-0.57, 1.06, 0];
  expect(findings(withBone(runner(), 'weapon_r', 'root', inHand))).toEqual(['attachment-drift weapon_r']);
  expect(findings(withBone(runner(), 'Table', 'root', inHand, { kind: 'mesh' }))).toEqual([]);
});

test('a prop may have a grip of its own for a whole clip, but not an arm away', () => {
  const armed = fixture(standing(1)).withFollower('Sword', boneNamed('hand_r'), boneNamed('hand_r'));
  const heldAt = (metres) => findings(armed.shifted(armed.take.skeleton.length - 1, () => [0, 0, metres]));
  expect([heldAt(0.08), heldAt(0.3)]).toEqual([[], ['attachment-drift Sword']]);
});

test('a cycle may leave out its last frame, but not three', () => {
  expect(found(cut(runner(), 1), 'loop-seam')).toEqual([]);
  expect(found(named(cut(runner(), 3), 'Run'), 'loop-seam')).not.toEqual([]);
});

test('a clip that ends somewhere else is no loop, unless it is named as one', () => {
  const half = cut(runner(), 12);
  for (const name of ['Leap', 'Run', 'Loop_Start']) expect(found(named(half, name), 'loop-seam')).toEqual([]);
  expect(found(named(half, 'Leap_Loop'), 'loop-seam')).toHaveLength(3);
});

const ARM = [
  ['base', null, {}],
  ['boom', 'base', { translation: [0, 1, 0] }],
];

test('a flipped quaternion, animation on twos and held poses do not pop', () => {
  const times = evenTimes(30);
  const tracks = [
    keys(
      'boom',
      'rotation',
      times,
      times.map((time, frame) => aboutZ(60 * time).map((part) => (frame % 7 ? part : -part))),
    ),
    keys(
      'boom',
      'rotation',
      times,
      times.map((_, frame) => aboutZ(30 * Math.floor(frame / 2))),
    ),
    keys('boom', 'rotation', [0, 0.5, 1], [aboutZ(0), aboutZ(90), aboutZ(0)], 'step'),
  ];
  for (const track of tracks) expect(found(takeOf(ARM, [track]), 'pop')).toEqual([]);
});

test('a loop whose length is no whole number of frames still closes', () => {
  const take = takeOf(ARM, [keys('boom', 'rotation', [0, 0.2, 0.413], [aboutZ(0), aboutZ(90), aboutZ(0)])]);
  expect(found(named(take, 'Wave_Loop'), 'loop-seam')).toEqual([]);
});

test('a marker beside a skeleton may jump, and the node that carries the skeleton may not', () => {
  const times = evenTimes(20);
  const jumps = (bone) =>
    keys(
      bone,
      'rotation',
      times,
      times.map((_, frame) => aboutZ(frame < 9 ? 0 : 90)),
    );
  const take = takeOf([...ARM, ['Camera02', null, {}]], [jumps('Camera02'), jumps('base')]);
  take.skeleton[1].kind = 'joint';
  expect(found(take, 'pop').map(({ bone }) => bone)).toEqual(['base']);
});

test('a rig that is no humanoid gets the checks that need no body, and is told of the rest', () => {
  const times = evenTimes(20).map((time) => time + 2);
  const { findings, skipped } = check(
    takeOf(ARM, [
      keys(
        'boom',
        'rotation',
        times,
        times.map((_, frame) => aboutZ(frame === 5 ? 40 : 0)),
      ),
    ]),
  );
  expect(findings).toMatchObject([
    { code: 'pop', bone: 'boom', frames: { worst: 5 }, seconds: { worst: 2.1667 } },
  ]);
  expect(skipped).toEqual([
    {
      codes: expect.arrayContaining(['foot-slide', 'joint-range']),
      reason: expect.stringContaining('not a humanoid'),
    },
  ]);
  expect(skipped[0].codes).not.toContain('pop');
});

test('a jump of the whole pose is one finding', () => {
  const take = ['upperarm_l', 'upperarm_r', 'lowerarm_l', 'spine_02', 'head'].reduce(
    (each, name, i) => fixture(each).rotated(boneNamed(name), X, (frame) => (frame === 9 ? 30 + 10 * i : 0)),
    standing(1),
  );
  expect(found(take, 'pop')).toMatchObject([
    { bone: 'head', message: expect.stringContaining('4 other bones') },
  ]);
});

test('a take longer than one window of playback is judged on its own frames', () => {
  const long = fixture(runner({ seconds: 280 })).rotated(boneNamed('hand_l'), ACROSS as any, (frame) =>
    frame === 8300 ? 150 : 0,
  );
  expect(
    check(long, { ignore: ['ik-parked'] }).findings.map(({ code, frames }) => [code, frames!.worst]),
  ).toEqual([
    ['joint-range', 8300],
    ['pop', 8300],
  ]);
});

test.each([1, 2, 3, 4, 5])('a clip of %s frames is checked', (count) => {
  const report = check(cut(runner(), 25 - count));
  expect(report.frames).toBe(count);
  expect(report.findings.filter(({ code }) => code === 'ik-parked')).toHaveLength(5);
});
