import { runOnFile, runOnTake } from '../../../bench/run-tool.js';
import { curve, withClip } from '../../support/clips.js';
import { evenTimes } from '../../support/geometry.js';
import { degreesBetween, loadOracle, validatorErrors } from '../../support/oracle.js';
import {
  aboutZ,
  expectOnDrivers,
  keys,
  SMALL_RIG,
  takeOf,
  writeRunner,
  writeTake,
} from '../../support/rigs.js';

const swing = (times, degreesAt, interpolation?) =>
  keys(
    'pelvis',
    'rotation',
    times,
    times.map((time) => aboutZ(degreesAt(time))),
    interpolation,
  );
const wave = (hertz, time) => Math.sin(2 * Math.PI * hertz * time);

/** The clip before and after a tool, as three.js plays them. */
async function through(id, tracks, options) {
  const path = await writeTake(takeOf(SMALL_RIG, tracks));
  const { output } = await runOnFile<any>(id, path, options);
  expect(await validatorErrors(output)).toEqual([]);
  return Promise.all([path, output].map(async (each) => (await loadOracle(each)).clip(0)));
}

const pelvis = (clip, time) => clip.pose(time)('pelvis');
const degreesAt = (clip, time) => (360 / Math.PI) * Math.asin(pelvis(clip, time).rotation.z);

async function inMemory(id, clip, options) {
  const take = takeOf(SMALL_RIG, [swing(evenTimes(31, 30), (time) => 40 * time)]);
  const { report, take: after } = await runOnTake(id, withClip(take, clip), options);
  return { report, clip: after.clip };
}

describe('trim', () => {
  const cubic = [
    [9, 9, 9],
    [0, 1, 0],
    [1, 0, 2],
    [0, -3, 0],
    [1, 2, 0],
    [0, -3, 0],
    [2, 0, 0],
    [0, 1, 1],
    [9, 9, 9],
  ];
  test.each([
    [
      'dense linear',
      keys(
        'pelvis',
        'translation',
        evenTimes(31, 30, 2),
        evenTimes(31, 30).map((time) => [wave(1, time), 1, 0]),
      ),
    ],
    [
      'sparse linear',
      keys(
        'pelvis',
        'translation',
        [2, 2.5, 3],
        [
          [0, 1, 0],
          [1, 2, 0],
          [0, 1, 1],
        ],
      ),
    ],
    [
      'stepped',
      keys(
        'pelvis',
        'translation',
        [2, 2.1, 2.5, 3],
        [
          [5, 5, 5],
          [0, 1, 0],
          [1, 2, 0],
          [0, 1, 1],
        ],
        'step',
      ),
    ],
    ['cubic', keys('pelvis', 'translation', [2, 2.5, 3], cubic, 'cubic')],
    ['cubic, short', keys('pelvis', 'translation', [2.2, 2.4, 2.6], cubic, 'cubic')],
  ])('keeps %s motion, between the frames too, and starts it at 0', async (_, track) => {
    const [before, after] = await through(
      'trim',
      [track, keys('root', 'scale', evenTimes(31, 30, 2), Array(31).fill([1, 1, 1]))],
      { frames: '3-24' },
    );
    expect([after.times()[0], after.times().at(-1)]).toEqual([0, Math.fround(0.7)]);
    for (const time of evenTimes(63, 90, 0.001))
      expect(pelvis(after, time).position.distanceTo(pelvis(before, time + 2.1).position)).toBeLessThan(1e-4);
  });

  test('carries curves and markers along, and says which it dropped', async () => {
    const curves = [curve('Speed', [0, 1], [0, 300])];
    const markers = [0.1, 0.2, 0.5, 0.9].map((seconds) => ({ name: 'L', seconds }));
    const { clip, report } = await inMemory('trim', { curves, markers }, { frames: '6-15' });
    expect([...clip.curves[0].values].map(Math.round)).toEqual([60, 150]);
    expect(clip.markers.map(({ seconds }) => seconds)).toEqual([0, expect.closeTo(0.3, 6)]);
    expect(report).toMatchObject({ frames: 10, droppedMarkers: 2 });
  });

  test.each(['20-40', '9-3', '30-'])('refuses %s, with the frames that there are', async (frames) => {
    await expect(inMemory('trim', {}, { frames })).rejects.toThrow(/has the frames 0-30/);
  });
});

describe('resample', () => {
  test.each([
    [24, 24],
    [29.97, 30000 / 1001],
    [50, 50],
  ])('at %d gives an exact grid, and a loop still closes', async (fps, rate) => {
    const [before, after] = await through(
      'resample',
      [swing(evenTimes(68, 60), (time) => 30 * wave(60 / 67, time + 0.1))],
      { fps },
    );
    const times = after.times('pelvis');
    expect(times).toEqual(evenTimes(Math.round((67 / 60) * rate) + 1, rate).map(Math.fround));
    for (const time of [0, times.at(-1)])
      expect(degreesBetween(pelvis(after, time).rotation, pelvis(before, 0).rotation)).toBeLessThan(0.001);
  });

  test.each([
    [120, 28],
    [120, 47],
    [100, 22],
  ])('from %d fps keeps the motion, and does not alias jitter at %d Hz', async (rate, hertz) => {
    const motion = (time) => 30 * wave(2, time) + 3 * wave(6, time);
    const tracks = [swing(evenTimes(2 * rate + 1, rate), (time) => motion(time) + 2 * wave(hertz, time))];
    const error = async (filter) => {
      const [, after] = await through('resample', tracks, { fps: 30, filter });
      return Math.max(
        ...after.times('pelvis').map((time) => Math.abs(degreesAt(after, time) - motion(time))),
      );
    };
    expect(await error(true)).toBeLessThan(0.15);
    expect(await error(false)).toBeGreaterThan(1.2);
  });

  test('keeps stepped motion stepped', async () => {
    const [, after] = await through(
      'resample',
      [swing(evenTimes(61, 60), (time) => 10 * Math.floor(time * 5 + 1e-6), 'step')],
      { fps: 30 },
    );
    expect([0.19, 0.2001, 0.39].map((time) => degreesAt(after, time))).toEqual(
      [0, 10, 10].map((degrees) => expect.closeTo(degrees, 3)),
    );
  });

  test.each([17, 60])('at %d keeps IK bones in sync, and parked ones parked', async (fps) => {
    const path = await writeRunner();
    await runOnFile('sync-ik', path, { includeHands: false });
    const { output } = await runOnFile<any>('resample', path, { fps });
    await expectOnDrivers(output, [
      ['ik_foot_l', 'foot_l'],
      ['ik_foot_r', 'foot_r'],
    ]);
    const { clips } = await runOnFile<any>('sync-ik', output, { dryRun: true });
    expect(clips[0].bones.find(({ bone }) => bone === 'ik_hand_gun').state).toBe('parked');
  });
});

test('inspect lists curves, markers and timing', async () => {
  const curves = [curve('Lean', [0, 1], [0, 2, 9, 9, 5, 0], 'cubic')];
  const markers = [{ name: 'R', seconds: 0.25 }];
  expect((await inMemory('inspect', { curves, markers }, {})).report).toMatchObject({
    frameRate: 30,
    frames: 31,
    seconds: 1,
    curves: [{ name: 'Lean', times: [0, 1], values: [2, 5] }],
    markers,
  });
});
