import { applyTool, runOnFile } from '../../../bench/run-tool.js';
import { boneNamed } from '../../../bridge/demo/figure.js';
import { runCycle } from '../../../bridge/demo/run-cycle.js';
import { withTracks } from '../../../core/animation/clip.js';
import { sampleKeys } from '../../../core/animation/sampling.js';
import * as code from '../../../core/tools/curves/run.js';
import { CURVES } from '../../../core/tools/curves/tool.js';
import { curve, track } from '../../support/clips.js';
import { near } from '../../support/matchers.js';
import { loadOracle } from '../../support/oracle.js';
import { writeRunner } from '../../support/rigs.js';
import { runner } from '../../support/takes.js';

function curves(clip, options) {
  const { edits, report, take }: any = applyTool(CURVES, code, { ...runner(), clip }, options);
  const at = (name, ...times) => [
    ...sampleKeys(
      take.clip.curves.find((each) => each.name === name),
      1,
      Float64Array.from(times),
    ),
  ];
  return { edits, report, clip: take.clip, at };
}

/** The runner, with its root at `valueAt` each time. */
function withRoot(channel, valueAt) {
  const clip = runCycle();
  const { times } = clip.tracks[0];
  return withTracks(clip, [track(boneNamed('root'), channel, times, Array.from(times, valueAt))]);
}

test.each([false, true])(
  'markers are where three.js has the foot land, or pass the pelvis (root motion: %s)',
  async (rootMotion) => {
    const path = await writeRunner(undefined, { rootMotion, seconds: 1.6 });
    const played = (await loadOracle(path)).clip(0);
    const place = (bone, time) => played.pose((time + 1.6) % 1.6)(bone).position;
    const markersOf = async (preset) =>
      (await runOnFile<any>('curves', path, { preset, dryRun: true })).clips[0].markers;
    const [landings, passings] = [await markersOf('template'), await markersOf('lyra')];
    for (const markers of [landings, passings])
      expect(markers.map(({ name }) => name).join('')).toMatch(/^(LRLR|RLRL)$/);
    for (const { name, seconds } of landings) {
      const height = (time) => place(`ball_${name.toLowerCase()}`, time).y;
      expect(height(seconds) - height(seconds + 0.1)).toBeLessThan(0.02);
      expect(height(seconds - 0.1) - height(seconds + 0.1)).toBeGreaterThan(0.02);
    }
    for (const { name, seconds } of passings)
      expect(place(`foot_${name.toLowerCase()}`, seconds).z).toBeCloseTo(place('pelvis', seconds).z, 1);
  },
);

test.each([
  ['a start', (time) => time * time, [0, 16, 64]],
  ['a stop', (time) => 0.64 - (0.8 - time) ** 2, [-64, -16, 0]],
  ['a pivot', (time) => 0.16 - (0.4 - time) ** 2, [-16, 0, 16]],
])('the distance of %s is counted from where it stands', (_, forward, expected) => {
  const { at } = curves(
    withRoot('translation', (time) => [0, 0, forward(time)]),
    { preset: 'lyra' },
  );
  expect(at('Distance', 0, 0.4, 0.8)).toEqual(near(expected, 0));
});

test.each([false, true])('speed is that of the root, or of the feet (root motion: %s)', (rootMotion) => {
  const { at } = curves(runCycle({ rootMotion }), { preset: 'gasp' });
  expect(Math.abs(at('MoveData_Speed', 0.3)[0] - 260)).toBeLessThan(3);
  const [left, right] = ['contact_l', 'contact_r'].map((name) => at(name, 0.15, 0.55));
  expect([left[0] + left[1], left[0] + right[0], left[1] + right[1]]).toEqual([1, 1, 1]);
});

test('a turn to the left is negative, as in Unreal', () => {
  // The runner faces +Z with its left at +X, so a positive turn about Y is to its left.
  const turning = withRoot('rotation', (time) => [
    0,
    Math.sin((time / 0.8) * (Math.PI / 4)),
    0,
    Math.cos((time / 0.8) * (Math.PI / 4)),
  ]);
  expect(curves(turning, { preset: 'lyra' }).at('RemainingTurnYaw', 0, 0.8)).toEqual(near([-90, 0], 2));
  expect(curves(turning, { preset: 'als-refactored' }).at('RotationYawSpeed', 0, 0.4)).toEqual(
    near([0, -112.5], 1),
  );
  expect(curves(turning, { preset: 'als' }).at('RotationAmount', 0.4)).toEqual(near([-3.75], 2));
  expect(curves(turning, { preset: 'none', yaw: 'Yaw' }).at('Yaw', 0.8)).toEqual(near([-90], 2));
});

test('other names survive, its own are replaced in any letter case, and a second run changes nothing', () => {
  const constant = (name) => curve(name, [0], [7]);
  const clip = {
    ...runCycle(),
    curves: [constant('Mine'), constant('DOWN_L')],
    markers: [
      { name: 'Hit', seconds: 0.3 },
      { name: 'a', seconds: 0.01 },
    ],
  };
  const options = { markers: 'A,B', contacts: 'Down_L Down_R' };
  const once = curves(clip, options).clip;
  expect([once.curves, once.markers].map((list) => list.map(({ name }) => name).sort())).toEqual([
    ['Down_L', 'Down_R', 'Mine'],
    ['A', 'B', 'Hit'],
  ]);
  expect(curves(once, options)).toMatchObject({ edits: [], report: { status: 'unchanged' } });
});

test('an FBX gets the curves, and is told that it holds no markers', async () => {
  const { output, clips } = await runOnFile<any>('curves', await writeRunner(), {
    preset: 'als',
    format: 'fbx',
  });
  expect(clips[0].notes).toEqual([expect.stringContaining('FBX holds no markers')]);
  expect((await runOnFile<any>('inspect', output)).clips[0].curves.map(({ name }) => name)).toEqual([
    'FootLock_L',
    'FootLock_R',
    'Feet_Position',
  ]);
  expect((await runOnFile<any>('curves', output, { preset: 'als', inPlace: true })).clips[0].status).toBe(
    'unchanged',
  );
});
