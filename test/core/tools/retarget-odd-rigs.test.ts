// Each row of the table in ../shared/data/odd-rigs/README.md.
import { readFileSync } from 'node:fs';
import { Vector3 } from 'three';
import { readAsset } from '../../../bridge/workspace/read.js';
import { keyTimes } from '../../../core/animation/timeline.js';
import { boneOf } from '../../support/clips.js';
import { describeWithData, sharedData } from '../../support/shared.js';
import { realTakes, retargeted } from '../../support/takes.js';
import { bothSides, compare, mostDegrees, onto, play, spans, ups, Y } from '../humanoid/variants.js';

describeWithData('the odd rigs', () => {
  let [mannequin, library]: any[] = [];
  beforeAll(async () => {
    mannequin = await readAsset(sharedData('parked/mannequin.glb'));
    library = await realTakes('parked/library.glb');
  });
  const clipNamed = (name) => library.find(({ clip }) => clip.name === name);
  const usual = (name) => onto(clipNamed(name), mannequin);
  const odd = async (file) => (await realTakes(`odd-rigs/${file}`))[0];
  const oddRig = (file) => readAsset(sharedData(`odd-rigs/${file}`));
  const BODY = [
    'pelvis',
    'spine_03',
    'head',
    ...bothSides('calf', 'foot', 'lowerarm', 'hand', 'index_03', 'thumb_03', 'pinky_03'),
  ];

  function expectSame(made, wanted, bones = BODY) {
    const { cm, degrees } = compare(made, wanted, bones);
    expect(cm).toBeLessThan(0.5);
    expect(degrees).toBeLessThan(2);
  }

  function expectSolesAsIn(made, wanted) {
    const times = keyTimes(made.clip.tracks);
    for (const bone of bothSides('foot', 'ball'))
      expect(mostDegrees(ups(made, bone), ups(wanted, bone, times))).toBeLessThan(5);
  }

  test('unknown names, with a map of the legs alone', async () => {
    const map = JSON.parse(readFileSync(sharedData('odd-rigs/unknown-names.map.json'), 'utf8'));
    const made = onto(await odd('unknown-names.glb'), mannequin, { map });
    expectSame(made, usual('Walk_Loop'), [...BODY, 'ball_l']);
    expect(made.report.notes).toContainEqual(
      expect.stringMatching(/source .* guessed from its shape.*--map/),
    );
  });

  test('saved lying down', async () => {
    const source = await odd('saved-lying-down.glb');
    const made = onto(source, mannequin);
    for (const [from, to] of [
      ['foot_l', 'neck_01'],
      ['upperarm_r', 'hand_r'],
    ])
      expect(mostDegrees(spans(made, from, to), spans(source, from, to))).toBeLessThan(5);
    const heights = play(made).flatMap((pose) =>
      ['hand_l', 'ball_r'].map((name) => pose[boneOf(made, name)].elements[13]),
    );
    expect(Math.max(...heights.map(Math.abs))).toBeLessThan(0.1);
  });

  test('sides named backwards', async () => {
    const made = onto(await odd('sides-swapped.glb'), mannequin);
    const wanted = usual('Walk_Loop');
    for (const [from, to] of [
      ['thigh_l', 'calf_l'],
      ['calf_r', 'foot_r'],
      ['lowerarm_l', 'hand_l'],
    ])
      expect(mostDegrees(spans(made, from, to), spans(wanted, from, to))).toBeLessThan(1);
    expect(made.report.notes).toContainEqual(expect.stringMatching(/named backwards.*--map/));
  });

  test('arms up at zero', async () => {
    const made = onto(await odd('arms-up-at-zero.bvh'), mannequin);
    for (const across of spans(made, 'upperarm_l', 'upperarm_r'))
      expect(Math.abs(across.length() - 0.35)).toBeLessThan(0.015);
    expectSolesAsIn(made, usual('Idle_Loop'));
  });

  test('the toe under the ankle', async () => {
    expectSolesAsIn(onto(await odd('toe-under-ankle.bvh'), mannequin), usual('Idle_Loop'));
  });

  test('a target with its fists closed', async () => {
    const [made, wanted] = [onto(clipNamed('A_TPose'), await oddRig('fists-at-rest.glb')), usual('A_TPose')];
    for (const finger of ['thumb', 'index', 'middle', 'ring', 'pinky']) {
      for (const side of 'lr') {
        const joints = ['01', '02', '03', '04_leaf'].map((joint) => `${finger}_${joint}_${side}`);
        for (const at of [0, 1, 2]) {
          const [a, b] = [made, wanted].map((take) => spans(take, joints[at], joints[at + 1]));
          expect([joints[at], mostDegrees(a, b) < 15]).toEqual([joints[at], true]);
        }
      }
    }
  });

  test('a pelvis under the hip', async () => {
    const made = onto(await odd('pelvis-under-hip.glb'), mannequin);
    expect(compare(made, usual('Dance_Loop'), ['pelvis']).degrees).toBeLessThan(3);
  });

  test('a root on its side', async () => {
    const made = onto(await odd('root-on-its-side.glb'), mannequin);
    for (const up of ['root', 'ik_foot_root'].flatMap((bone) => ups(made, bone)))
      expect(up.angleTo(Y)).toBeLessThan(0.01);
  });

  test('a weapon under the root', async () => {
    const source = await odd('weapon-under-root.glb');
    const made = onto(source, await oddRig('weapon-under-root-target.glb'));
    const [held, wanted] = [made, source].map((take) =>
      Math.max(...spans(take, 'hand_r', 'weapon_r').map((v) => v.length())),
    );
    expect(Math.abs(held - wanted)).toBeLessThan(0.01);
  });

  test('narrow shoulders', async () => {
    const made = retargeted(clipNamed('Pistol_Idle_Loop'), await oddRig('narrow-shoulders.glb'));
    for (const across of spans(made, 'hand_r', 'hand_l'))
      expect(Math.abs(across.dot(new Vector3(1, 0, 0)) - 0.08)).toBeLessThan(0.01);
  });

  test('feet under the root', async () => {
    expectSame(onto(await odd('feet-under-root.glb'), mannequin), usual('Walk_Loop'));
  });

  test('offsets of six numbers', async () => {
    const [plain] = await realTakes('mocap/cmu/09_01_run.bvh');
    const six = await odd('six-number-offsets.bvh');
    expect(onto(six, mannequin).clip.tracks).toEqual(onto(plain, mannequin).clip.tracks);
  });
});
