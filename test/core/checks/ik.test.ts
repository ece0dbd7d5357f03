import { boneNamed } from '../../../bridge/demo/figure.js';
import { check, checkClip } from '../../../core/checks/check.js';
import { fixture, found, fromEditor, SPACES } from '../../support/checks.js';
import { mapTracks } from '../../support/clips.js';
import { keys, SMALL_RIG, SWAY, takeOf } from '../../support/rigs.js';
import { describeWithData } from '../../support/shared.js';
import { realTakes, runner, synced } from '../../support/takes.js';

const ikFindings = (take, options = {}) =>
  check(take, options)
    .findings.filter(({ code }) => code.startsWith('ik-'))
    .map(({ code, bone }) => `${code} ${bone}`);

describe.each(SPACES)('in %s', (_, hosted) => {
  test('five parked bones are five errors, and none is left after a sync', () => {
    const take = hosted(runner({ rootMotion: true }));
    const parked = found(take, 'ik-parked');
    expect(parked.map(({ bone }) => bone).sort()).toEqual([
      'ik_foot_l',
      'ik_foot_r',
      'ik_hand_gun',
      'ik_hand_l',
      'ik_hand_r',
    ]);
    expect(parked[0]).toMatchObject({
      severity: 'error',
      clip: take.clip.name,
      repair: 'sync-ik',
      measured: { unit: 'cm' },
    });
    expect(check(synced(take)).findings).toEqual([]);
  });

  test('a drift is a warning with its frames, its times and its gap', () => {
    const take = fixture(synced(runner())).shifted(boneNamed('ik_foot_r'), (frame) => [
      0,
      frame === 9 ? 0.05 : frame === 10 ? 0.07 : 0,
      0,
    ]);
    expect(check(hosted(take)).findings).toEqual([
      {
        code: 'ik-drift',
        severity: 'warning',
        clip: take.clip.name,
        bone: 'ik_foot_r',
        frames: { first: 9, last: 10, worst: 10 },
        seconds: { first: 0.3, last: 0.3333, worst: 0.3333 },
        measured: { value: 7, unit: 'cm' },
        message: 'ik_foot_r drifts up to 7.0 cm from foot_r.',
        repair: 'sync-ik',
      },
    ]);
  });
});

test('a bone that is in place but turned is measured in degrees', () => {
  const take = fixture(synced(runner())).rotated(boneNamed('ik_foot_l'), [0, 1, 0], () => 20);
  expect(found(take, 'ik-drift').map(({ measured }) => measured)).toEqual([{ value: 20, unit: 'degrees' }]);
});

test('an offset gun is no fault while both hands are in sync, and its riders are not parked when they are not', () => {
  const offset = fixture(synced(runner())).shifted(boneNamed('ik_hand_gun'), () => [0.086, 0, 0]);
  expect(ikFindings(offset).sort()).toEqual([
    'ik-drift ik_hand_gun',
    'ik-drift ik_hand_l',
    'ik-drift ik_hand_r',
  ]);
  const handsBack = ['ik_hand_l', 'ik_hand_r'].reduce(
    (take, name) => fixture(take).shifted(boneNamed(name), () => [-0.086, 0, 0]),
    offset,
  );
  expect(ikFindings(handsBack)).toEqual([]);
});

test("keys rounded to the editor's precision are in sync", () => {
  const take = fromEditor(synced(runner({ rootMotion: true })));
  const rounded = (track) => {
    const step = track.channel === 'rotation' ? 0.002 : 0.02;
    return { values: track.values.map((value) => Math.round(value / step) * step) };
  };
  expect(ikFindings(mapTracks(take, rounded))).toEqual([]);
});

test('a bone with no driver is an error of the rig, the others are still checked, and rules can name the driver', () => {
  const take = takeOf(
    SMALL_RIG.map(([name, ...rest]) => [name === 'foot_l' ? 'LeftFoot' : name, ...rest]),
    SWAY,
  );
  expect(found(take, 'ik-naming')).toEqual([
    expect.objectContaining({ severity: 'error', bone: 'ik_foot_l' }),
  ]);
  expect(found(take, 'ik-naming')[0].clip).toBeUndefined();
  expect(checkClip(take).findings.map(({ bone }) => bone)).toContain('ik_foot_r');
  expect(ikFindings(take, { rules: [{ bone: 'ik_foot_l', driver: 'LeftFoot' }] })).toEqual([
    'ik-parked ik_foot_l',
  ]);
});

test('a character that the clip does not animate is not blamed', () => {
  const second = SMALL_RIG.map(([name, parent, rest]) => [
    `b:${name}`,
    parent && `b:${parent}`,
    name === 'ik_foot_l' ? {} : rest,
  ]);
  expect(ikFindings(synced(takeOf([...SMALL_RIG, ...second], SWAY)))).toEqual([]);
});

test('fast keys off the frame grid are in sync after a sync', () => {
  const swing = keys(
    'pelvis',
    'rotation',
    [0.01, 0.027, 0.11, 0.3],
    [
      [0, 0, 0, 1],
      [0, 0.6, 0, 0.8],
      [0.8, 0, 0, 0.6],
      [0, 0, 0, 1],
    ],
  );
  const take = takeOf(SMALL_RIG, [swing]);
  expect(ikFindings(take)).toHaveLength(5);
  expect(ikFindings(synced(take))).toEqual([]);
});

describeWithData('real parked clips', () => {
  test.each(['gestures', 'jog', 'mocap-run'])(
    '%s has an error in every clip but a rest pose, and no IK fault after a sync',
    async (name) => {
      for (const take of await realTakes(`parked/${name}.glb`)) {
        expect(found(take, 'ik-parked')).toHaveLength(take.clip.name === 'Rest Pose' ? 0 : 5);
        expect(ikFindings(synced(take))).toEqual([]);
      }
    },
  );
});
