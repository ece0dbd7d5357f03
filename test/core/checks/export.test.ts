import { boneNamed } from '../../../bridge/demo/figure.js';
import { checkRig } from '../../../core/checks/check.js';
import { fixture, found, findings, SPACES } from '../../support/checks.js';
import { posed, withBone } from '../../support/clips.js';
import { rotationAbout } from '../../support/geometry.js';
import { underArmature } from '../../support/spaces.js';
import { runner, standing, synced } from '../../support/takes.js';

/** From the figure's A pose. */
const armsRaised = (degrees) => ({
  upperarm_l: rotationAbout([0, 0, 1], degrees),
  upperarm_r: rotationAbout([0, 0, 1], -degrees),
});
const LEFT_LEG = ['thigh_l', 'calf_l', 'foot_l'].map(boneNamed);

test('an armature at another scale is named with it, and nothing else is wrong', () => {
  const take = underArmature(runner());
  expect(findings(take)).toEqual(['export-scale Armature']);
  expect(found(take, 'export-scale')[0].measured).toEqual({ value: 0.01, unit: 'ratio' });
});

test("controls are named, and the game's own bones, cameras and the bones that carry the body are not", () => {
  const names = [
    'CTRL_foot_L',
    'hand_ik.R',
    'MCH-spine',
    'KneePole.L',
    'VB foot_l',
    'ik_hand_extra_root',
    'spike',
    'tentpole',
  ];
  const take = withBone(
    names.reduce((each, name) => withBone(each, name, 'root'), runner()),
    'Camera_Ctrl',
    'root',
    [0, 0, 0],
    { kind: 'object' },
  );
  expect(found(take, 'export-bones').map(({ bone }) => bone)).toEqual(names.slice(0, 4));
  expect(found(fixture(runner()).withBone(boneNamed('root'), { name: 'Main_Ctrl' }), 'export-bones')).toEqual(
    [],
  );
});

describe.each(SPACES)('in %s', (_, hosted) => {
  test('a control that moves beside a leg with no keys is an error, and beside a baked leg is not', () => {
    const rigged = fixture(runner()).withFollower('foot_ik.L', boneNamed('root'), boneNamed('foot_l'));
    expect(found(hosted(rigged.take), 'export-unbaked')).toEqual([]);
    expect(found(hosted(rigged.without(LEFT_LEG)), 'export-unbaked')).toMatchObject([
      { severity: 'error', bone: 'foot_ik.L', message: expect.stringContaining('thigh_l') },
    ]);
  });

  test('T and A poses pass, and hanging arms or a raised knee do not', () => {
    const faults = (rotations) => found(hosted(posed(standing(1), rotations)), 'export-rest-pose');
    for (const degrees of [45, 20, 0, -15]) expect(faults(armsRaised(degrees))).toEqual([]);
    expect(faults(armsRaised(-42))).toMatchObject([
      { bone: expect.stringMatching(/^upperarm/), measured: { unit: 'degrees' } },
    ]);
    expect(faults({ calf_r: rotationAbout([1, 0, 0], 60) })).toMatchObject([
      { bone: 'calf_r', measured: { value: 60 } },
    ]);
  });
});

test('IK bones that follow a limb with no keys, or are parked beside it, are not unbaked controls', () => {
  const limp = fixture(runner()).without([...LEFT_LEG, ...['upperarm_l', 'lowerarm_l'].map(boneNamed)]);
  for (const take of [limp, synced(limp), fixture(synced(limp)).without([boneNamed('ik_hand_l')])])
    expect(found(take, 'export-unbaked')).toEqual([]);
  expect(found(fixture(synced(runner())).without(LEFT_LEG), 'export-unbaked')).toMatchObject([
    { bone: 'ik_foot_l' },
  ]);
});

test('no clips, or only empty ones, is nothing to play', () => {
  const take = runner();
  const codes = (clips) => checkRig(take, clips).findings.map(({ code }) => code);
  expect([[], [{ name: 'Empty', tracks: [] }], [take.clip]].map(codes)).toEqual([
    ['no-clips'],
    ['no-clips'],
    [],
  ]);
});
