// Faults in what a clip holds besides its poses, and in how it fits its project.
import { boneNamed } from '../../../bridge/demo/figure.js';
import { faults, fixture, found, SPACES } from '../../support/checks.js';
import { withBone, withClip } from '../../support/clips.js';
import { rotationAbout } from '../../support/geometry.js';
import { runner, standing, synced } from '../../support/takes.js';

describe.each(SPACES)('in %s', (_, hosted) => {
  test('a toe that is folded through the floor is found, and one that bends up is not', () => {
    const bent = (degrees) =>
      hosted(standing(1, { ball_l: () => ({ rotation: rotationAbout([1, 0, 0], degrees) }) }));
    expect(faults(bent(100))).toEqual(['toe-sink ball_l']);
    expect(faults(bent(-50))).toEqual([]);
  });

  test('uneven or changing scale on a limb is a warning, and a large head is a note', () => {
    const scaled = (bone, scaleAt) =>
      found(hosted(standing(1, { [bone]: (time) => ({ scale: scaleAt(time) }) })), 'bone-scale');
    expect(scaled('upperarm_l', () => [1, 1.2, 1])).toMatchObject([
      { severity: 'warning', measured: { value: 0.2 } },
    ]);
    expect(scaled('head', (time) => Array(3).fill(1 + time / 5))).toMatchObject([{ severity: 'warning' }]);
    expect(scaled('head', () => [1.2, 1.2, 1.2])).toMatchObject([{ severity: 'note' }]);
    expect(scaled('head', () => [1, 1, 1])).toEqual([]);
  });

  test('a loop that closes in pose and not in speed is found', () => {
    const nod = (degreesAt) => hosted(fixture(runner()).rotated(boneNamed('head'), [1, 0, 0], degreesAt));
    expect(faults(nod((frame) => 40 * Math.sin((Math.PI * frame) / 24)))).toEqual(['loop-velocity head']);
    expect(faults(nod((frame) => 40 * Math.sin((2 * Math.PI * frame) / 24)))).toEqual([]);
  });
});

test('a length that is not whole frames is found', () => {
  const lasting = (statedSeconds) =>
    found(withClip(runner(), { settings: { statedSeconds } }), 'partial-frame');
  expect(lasting(0.81)).toMatchObject([
    { measured: { value: 24.3 }, repair: 'resample', repairOptions: { fps: 30 } },
  ]);
  expect(lasting(0.8)).toEqual([]);
});

describe("the project's skeleton", () => {
  const against = (take, projectSkeleton) =>
    found(take, 'skeleton-mismatch', { projectSkeleton }).map(
      ({ severity, message }) => `${severity}: ${message}`,
    );

  test('may lack a bone: that matters if the bone moves', () => {
    const tailed = withBone(runner(), 'tail', 'pelvis');
    const wagging = fixture(tailed).rotated(tailed.skeleton.length - 1, [0, 1, 0], (frame) => frame);
    expect(against(tailed, runner())).toEqual([expect.stringMatching(/^note: .* lacks tail/)]);
    expect(against(wagging, runner())).toEqual([expect.stringMatching(/^warning: .* lacks tail/)]);
    expect(against(runner(), { ...runner(), skeleton: [...runner().skeleton] })).toEqual([]);
  });

  test('may have one more: that matters if the game needs it', () => {
    expect(against(runner(), withBone(runner(), 'socket', 'head'))).toEqual([
      expect.stringMatching(/^note: .* has socket/),
    ]);
    expect(against(runner(), withBone(runner(), 'ik_prop', 'ik_hand_root'))).toEqual([
      expect.stringMatching(/^warning: .* has ik_prop/),
    ]);
  });

  test("may hide an IK bone's bake", () => {
    const set = (bone) =>
      fixture(synced(runner())).withBone(boneNamed(bone), { translationRetargeting: 'skeleton' });
    expect(faults(set('ik_foot_l'))).toEqual(['ik-retargeting ik_foot_l']);
    expect(faults(set('calf_l'))).toEqual([]);
  });
});

describe('sync markers', () => {
  // The runner's left foot lands as its cycle begins.
  const marked = (names) =>
    withClip(runner({ seconds: 1.6 }), {
      markers: [...names].map((name, at) => ({ name, seconds: 0.05 + 0.4 * at })),
    });
  const set = (count) => ({
    neighbours: () =>
      ['Walk', 'Jog', 'Sprint'].map((name, at) => ({
        name,
        markers: at < count ? marked('LR').clip.markers : [],
      })),
  });

  test('are missed only where most of the set has them', () => {
    expect(found(marked(''), 'markers-missing', set(3))).toMatchObject([
      { repair: 'curves', measured: { value: 2 } },
    ]);
    expect(found(marked(''), 'markers-missing', set(1))).toEqual([]);
    expect(found(marked('LRLR'), 'markers-missing', set(3))).toEqual([]);
  });

  test.each([
    ['LFoot', 'RFoot', 1],
    ['foot_l_01', 'foot_r_01', 1],
    ['Weapon:Left', 'Weapon:Right', 0],
  ])('%s and %s give %d finding when they are swapped', (left, right, count) => {
    expect(found(marked([right, left, right, left]), 'marker-order')).toHaveLength(count);
  });

  test('must alternate, each on its own foot', () => {
    const says = (names) => found(marked(names), 'marker-order').map(({ message }) => message);
    expect(says('LRLR')).toEqual([]);
    expect(says('LRRL')).toEqual([expect.stringContaining('twice in a row')]);
    expect(says('RLRL')).toEqual([expect.stringContaining("each other's feet")]);
  });
});
