// What shipped clips do on purpose, beside the nearest thing that is a fault.
import { boneNamed } from '../../../bridge/demo/figure.js';
import { check } from '../../../core/checks/check.js';
import { faults, fixture, found, SPACES } from '../../support/checks.js';
import { withBone, withClip } from '../../support/clips.js';
import { rise, rotationAbout } from '../../support/geometry.js';
import { runner, standing, synced } from '../../support/takes.js';

const X = [1, 0, 0] as any;
const spike = (take, bone, degrees, at = 10) =>
  fixture(take).rotated(bone, X, (frame) => (frame === at ? degrees : 0));

describe.each(SPACES)('in %s', (_, hosted) => {
  test.each([-15, 2])('the floor goes with a root that ends %s m higher', (metres) => {
    const take = standing(4, { root: (time) => ({ translation: [0, metres * rise(time, 1, 2.5), 0] }) });
    expect(faults(hosted(take))).toEqual([]);
    expect(found(hosted(take), 'foot-sink')).toEqual([]);
  });

  test('feet that hang in a fall are not planted', () => {
    const hanging = () => ({ rotation: rotationAbout(X, 50) });
    const take = standing(2, {
      pelvis: () => ({ translation: [0, 1.5, 0] }),
      foot_l: hanging,
      foot_r: hanging,
    });
    expect(check(hosted(take), { ignore: ['ik-parked'] }).findings).toEqual([]);
  });

  test.each([
    ['hand_l', 1, -150],
    ['hand_r', -1, 150],
  ])('%s may turn its palm up, and not as far down', (bone, out, palmUp) => {
    const along = [out * Math.SQRT1_2, -Math.SQRT1_2, 0] as any;
    const held = (degrees) =>
      hosted(standing(1, { [bone]: () => ({ rotation: rotationAbout(along, degrees) }) }));
    expect(found(held(palmUp), 'joint-range')).toEqual([]);
    expect(faults(held(-palmUp * 0.85))).toEqual([`joint-range ${bone}`]);
  });

  test('a small slide, gap or seam is a note, and a large one a warning', () => {
    const slid = (metres) =>
      standing(3, { root: (time) => ({ translation: [metres * rise(time, 1, 1.5), 0, 0] }) });
    const raised = (metres) => fixture(standing(1)).shifted(boneNamed('pelvis'), () => [0, metres, 0]);
    const opened = (degrees) =>
      fixture(runner()).rotated(boneNamed('spine_01'), X, (frame) => (degrees * frame) / 24);
    const severities = (take, code) => [
      ...new Set(found(hosted(take), code).map(({ severity }) => severity)),
    ];
    expect([0.045, 0.1].map((size) => severities(slid(size), 'foot-slide'))).toEqual([['note'], ['warning']]);
    expect([0.04, 0.08].map((size) => severities(raised(size), 'foot-float'))).toEqual([
      ['note'],
      ['warning'],
    ]);
    expect([4, 12].map((size) => severities(opened(size), 'loop-seam'))).toEqual([['note'], ['warning']]);
  });
});

test('gear that swings on a forearm, a stance on tiptoe and a walk uphill are notes', () => {
  const swung = (holder) => {
    const take = withBone(standing(1), 'shield', holder, [0, 0, 0.05]);
    return faults(fixture(take).shifted(take.skeleton.length - 1, (frame) => [0, 0, frame / 100]));
  };
  expect([swung('lowerarm_l'), swung('hand_l')]).toEqual([[], ['attachment-drift shield']]);
  const raised = (bone, metres) => fixture(standing(1)).shifted(boneNamed(bone), () => [0, metres, 0]);
  expect(faults(raised('thigh_l', 0.06))).toEqual([]);
  expect(faults(raised('pelvis', 0.06))).toHaveLength(2);
  expect(faults(withClip(raised('pelvis', -0.1), { name: 'Idle_Uphill' }))).toEqual([]);
});

describe('no loop', () => {
  const cut = (name, options) => withClip(runner({ rootMotion: true, ...options }), { name });

  test('is made of a pivot, or of a cut capture that is named as a walk', () => {
    expect(found(cut('Run_Fwd_Pivot', { seconds: 0.9 }), 'loop-seam')).toEqual([]);
    expect(found(cut('02_01_walk', { seconds: 1.7, frameRate: 120 }), 'loop-seam')).toEqual([]);
    expect(faults(cut('Run_Loop', { seconds: 0.9 })).join()).toContain('loop-seam');
  });

  test('is made of a minute that starts and ends standing', () => {
    const sway = (time) => ({ rotation: rotationAbout(X, 30 * Math.sin((Math.PI * time) / 60) + time / 10) });
    expect(found(standing(60, { spine_01: sway, head: sway, upperarm_l: sway }), 'loop-seam')).toEqual([]);
  });
});

describe('one cause is one finding', () => {
  test("for a finger's joints, and it is a note", () => {
    let take = withBone(standing(1), 'pinky_01_l', 'hand_l', [0.05, -0.05, 0]);
    const first = take.skeleton.length - 1;
    for (const joint of [2, 3])
      take = withBone(take, `pinky_0${joint}_l`, 'hand_l', [0.02, -0.02, 0], { parent: first + joint - 2 });
    for (const joint of [0, 1, 2]) take = spike(take, first + joint, 40);
    expect(found(take, 'pop')).toMatchObject([{ bone: 'pinky_01_l', severity: 'note' }]);
  });

  test('for a limb and its twist bone, though a twist bone that flips alone is seen', () => {
    const take = withBone(standing(1), 'lowerarm_twist_01_l', 'lowerarm_l', [0.1, -0.1, 0]);
    const twist = take.skeleton.length - 1;
    expect(found(spike(spike(take, boneNamed('hand_l'), 50), twist, 30), 'pop')).toMatchObject([
      { bone: 'hand_l' },
    ]);
    expect(faults(spike(take, twist, 175))).toEqual(['pop lowerarm_twist_01_l']);
  });
});

describe('a clip that is not played as it stands', () => {
  test.each([{ additive: true }, { poseSource: true }])('%j has no parked bones', (settings) => {
    expect(check(runner()).findings.map(({ code }) => code)).toContain('ik-parked');
    expect(check(withClip(runner(), { settings }))).toMatchObject({
      findings: [],
      skipped: [{ isUnplayed: true }],
    });
  });

  test('nor has a T pose', () => {
    const arm = (degrees) => () => ({ rotation: rotationAbout([0, 0, 1], degrees) });
    expect(check(standing(1, { upperarm_l: arm(45), upperarm_r: arm(-45) })).findings).toEqual([]);
  });

  test("but an additive clip's pop is played", () => {
    const take = withClip(spike(runner(), boneNamed('head'), 40), { settings: { additive: true } });
    expect(faults(take)).toEqual(['pop head']);
  });
});

test("the user's severities and thresholds hold", () => {
  const take = spike(synced(runner()), boneNamed('head'), 40);
  const severity = (options) => found(take, 'pop', options)[0].severity;
  expect(
    [{}, { asError: ['pop'] }, { asNote: ['pop'] }, { thresholds: { popDegrees: 90 } }].map(severity),
  ).toEqual(['warning', 'error', 'note', 'note']);
});
