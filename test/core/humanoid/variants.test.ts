// Generated rigs with the traits that real ones have. Each must give the motion that the plain figure gives.
import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import { Analysis } from '../../../core/analysis/analysis.js';
import { summariseAnalysis } from '../../../core/analysis/summary.js';
import { describeBody } from '../../../core/humanoid/describe.js';
import { between, rotations } from '../../support/arbitraries.js';
import { boneOf, mapKeys, mapRest } from '../../support/clips.js';
import { retargeted } from '../../support/takes.js';
import { FAMILIES } from './families.js';
import {
  about,
  asZeroPose,
  bend,
  bothSides,
  compare,
  idle,
  mostDegrees,
  onBothSides,
  onto,
  play,
  remake,
  restOf,
  run,
  spans,
  spreadLegs,
  ups,
  X,
  Y,
  Z,
} from './variants.js';

const TARGET = FAMILIES.UE5;
const JOINTS = [
  'pelvis',
  'spine_05',
  'head',
  ...bothSides('calf', 'foot', 'ball', 'upperarm', 'lowerarm', 'hand', 'index_03'),
];
const [IDLE, RUN] = [idle(), run()];
const [ON_IDLE, ON_RUN] = [IDLE, RUN].map((take) => onto(take, TARGET));

const swapSides = (name) => name.replace(/_([lr])$/, (_, side) => (side === 'l' ? '_r' : '_l'));
const NO_TOES = { ball_l: null, ball_r: null };
const legMap = (take, names) => ({
  version: 1,
  source: Object.fromEntries(
    ['left', 'right'].flatMap((side) =>
      Object.entries({ UpperLeg: 'thigh', LowerLeg: 'calf', Foot: 'foot' }).map(([role, bone]) => {
        const name = `${bone}_${side[0]}`;
        return [`${side}${role}`, names(name, boneOf(take, name))];
      }),
    ),
  ),
});

function expectFlatSoles(made) {
  for (const up of bothSides('foot', 'ball').flatMap((bone) => ups(made, bone)))
    expect((up.angleTo(Y) * 180) / Math.PI).toBeLessThan(1);
}

/** The take with the whole body rotated about its hips, and those moved to `place`. */
function held(take, rotation, place) {
  const keys = { rotation: rotation.toArray(), translation: place };
  const tracks = take.clip.tracks.filter(({ bone }) => bone !== boneOf(take, 'pelvis'));
  const [{ times }] = tracks;
  for (const [channel, key] of Object.entries<any>(keys)) {
    const values = Float32Array.from(Array.from(times, () => key).flat());
    tracks.push({ bone: boneOf(take, 'pelvis'), channel, interpolation: 'linear', times, values });
  }
  return { ...take, clip: { ...take.clip, tracks } };
}

const savedAsPosed = (take, frame = 0) => remake(take, { rest: play(take)[frame] });

describe('the up axis', () => {
  test.each([
    ['on its back, with its feet at the origin', about(X, -90), [0, 0.12, -0.9]],
    ['on its face', about(X, 90), [0, 0.35, 0]],
    ['on its side', about(Z, 90), [-0.9, 0.25, 0]],
    ['upside down', about(X, 180), [0, 1.1, 0]],
    ['swimming', about(X, 85), [0, 0, 0]],
  ])('is the stated one for a skinless rig that was saved %s', (_, rotation, place) => {
    const posed = held(IDLE, rotation, place);
    const [made, wanted] = [onto(savedAsPosed(posed), TARGET), onto(posed, TARGET)];
    expect(describeBody(savedAsPosed(posed)).up).toEqual([0, 1, 0]);
    expect(mostDegrees(spans(made, 'foot_l', 'head'), spans(wanted, 'foot_l', 'head'))).toBeLessThan(3);
  });

  test('is the one that the motion stands along, with a note that names the override', () => {
    const zUp = savedAsPosed(remake(RUN, { turn: about(X, 90) }), 5);
    const guessed = summariseAnalysis(new Analysis(zUp));
    expect(guessed.axes).toMatchObject({ up: [0, 0, 1], source: 'guess' });
    expect(guessed.notes).toEqual([expect.stringMatching(/stands along Z.*--up y/)]);
    const stated = summariseAnalysis(new Analysis(zUp, { up: 'y' }));
    expect(stated.axes).toMatchObject({ up: [0, 1, 0], source: 'user' });
    expect(stated.notes.join()).not.toMatch(/--up/);
    const [rise] = spans(onto(zUp, TARGET, { up: 'y' }), 'pelvis', 'head');
    expect(Math.abs(rise.normalize().y)).toBeLessThan(0.3);
  });
});

describe('a zero pose', () => {
  const zero = (rotations, take = IDLE) => asZeroPose(take, bend(take, restOf(take), rotations));

  test.each([
    ['with clavicles and arms straight up', onBothSides({ clavicle: about(Z, 90), upperarm: about(Z, 45) })],
    [
      'with clavicles and arms straight down',
      onBothSides({ clavicle: about(Z, -90), upperarm: about(Z, 45) }),
    ],
    ['with level feet', onBothSides({ foot: about(X, -21) })],
    ['with feet in line with the shins', onBothSides({ foot: about(X, 68) })],
    ['with its legs spread', onBothSides({ thigh: about(Z, 20) })],
    ['that lies down', { pelvis: about(X, -90) }],
    [
      'with every bone along one axis',
      onBothSides({
        clavicle: about(Z, 94),
        upperarm: about(Z, 41),
        foot: about(X, 68.5),
        thigh: about(Z, 180),
      }),
    ],
  ])('%s gives flat soles and square shoulders', (_, rotations) => {
    const made = onto(zero(rotations), TARGET);
    expectFlatSoles(made);
    expect(compare(made, ON_IDLE, bothSides('upperarm', 'hand', 'foot')).cm).toBeLessThan(2);
  });

  const withBallAt = (translation) =>
    mapRest(IDLE, ({ name }) => (/^ball/.test(name) ? { translation } : {}));

  test.each([
    ['under the ankle', [0, -0.08, 0]],
    ['level with the ankle', [0, 0, 0.17]],
    ['steeply below the ankle', [0, -0.08, 0.04]],
  ])('with the toe joint %s gives flat soles, from it and onto it, saved in any pose', (_, place) => {
    const take = withBallAt(place);
    for (const source of [take, zero({}, take), zero({ pelvis: about(X, 90) }, take), savedAsPosed(take, 15)])
      expectFlatSoles(onto(source, TARGET));
    expectFlatSoles(onto(IDLE, take));
  });

  test('does not flatten a clip on tiptoe', () => {
    const tiptoe = bothSides('foot').reduce(
      (take, foot) => mapKeys(take, foot, 'rotation', () => about(X, 12).toArray()),
      IDLE,
    );
    const [up] = ups(onto(zero({}, tiptoe), TARGET), 'foot_l');
    expect((up.angleTo(Y) * 180) / Math.PI).toBeCloseTo(29, 0);
  });
});

test('a target that stands wide on flat feet keeps them flat', () => {
  const rest = spreadLegs(IDLE, 20);
  expectFlatSoles(onto(IDLE, remake({ ...IDLE, clip: undefined }, { rest })));
});

test('a rig that was saved with no sole on the floor says that its feet were assumed', () => {
  const { notes } = onto(savedAsPosed(held(IDLE, about(X, 90), [0, 0.35, 0])), TARGET).report;
  expect(notes).toContainEqual(
    expect.stringMatching(/source is never seen with a sole flat.*export it with its skin/),
  );
});

test("Blender's leaf bones, which point along Y on bones that lie along X, do not fold the toes", () => {
  const alongX = remake(RUN, { axes: () => about(Z, -90), rest: play(RUN)[4] });
  const leaves = bothSides('ball').map((name) => ({
    name: `${name}_end`,
    parent: boneOf(alongX, name),
    rest: { translation: [0, 0.1, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] },
  }));
  const made = onto({ ...alongX, skeleton: [...alongX.skeleton, ...leaves] }, TARGET);
  expect(mostDegrees(ups(made, 'ball_l'), ups(ON_RUN, 'ball_l'))).toBeLessThan(5);
});

test.each([
  ['standing', restOf(IDLE)],
  ['in a guard', bend(IDLE, play(IDLE)[15], { thigh_l: about(X, -25) })],
])('a target with closed fists, %s, opens them', (_, pose) => {
  const curls = ['index', 'middle', 'ring', 'pinky'].flatMap((finger) =>
    [1, 2, 3].map((at) => `${finger}_0${at}`),
  );
  const closed = remake({ ...IDLE, clip: undefined }, { rest: pose });
  for (const bone of closed.skeleton.filter(({ name }) => curls.includes(name.slice(0, -2))))
    bone.rest.rotation = about(Z, bone.name.endsWith('l') ? -75 : 75).toArray();
  // Last bones without end bones show their curl only in their rotation.
  expect(compare(onto(IDLE, closed), IDLE, bothSides(...curls)).degrees).toBeLessThan(5);
});

describe('sides that are named backwards', () => {
  test.each([
    ['with toes', {}, swapSides, /sides named backwards/],
    ['without toes', NO_TOES, swapSides, /sides named backwards/],
    [
      'on the legs alone',
      {},
      (name) => (/thigh|calf|foot|ball/.test(name) ? swapSides(name) : name),
      /legs named backwards/,
    ],
  ])('%s are swapped, with a note', (_, parents, names, note) => {
    const made = onto(remake(RUN, { parents, names }), TARGET);
    expect(compare(made, onto(remake(RUN, { parents }), TARGET), JOINTS).cm).toBeLessThan(0.01);
    expect(made.report.notes).toContainEqual(expect.stringMatching(note));
  });

  test('stay as a map gives them', () => {
    const source = remake(RUN, { parents: NO_TOES, names: swapSides });
    const { map, notes } = onto(source, TARGET, { map: legMap(RUN, (name) => name) }).report;
    expect(map.source).toMatchObject({ leftUpperLeg: 'thigh_l', leftUpperArm: 'upperarm_l' });
    expect(notes.join()).not.toMatch(/backwards/);
  });
});

describe('a body with parts missing', () => {
  const arms = { clavicle_l: 'pelvis', clavicle_r: 'pelvis' };

  test.each([
    ['nothing but legs', { spine_01: null }],
    ['no spine', { ...arms, neck_01: 'pelvis', spine_01: null }],
    ['no spine, neck or head', { ...arms, spine_01: null }],
    ['no neck or head', { neck_01: null }],
  ])('with %s is a source and a target, in any pose', (_, parents) => {
    for (const rest of [restOf(RUN), play(RUN)[4]]) {
      const partial = remake(RUN, { parents, rest });
      for (const made of [retargeted(partial, TARGET), retargeted(RUN, partial)]) {
        expect(mostDegrees(spans(made, 'calf_l', 'foot_l'), spans(RUN, 'calf_l', 'foot_l'))).toBeLessThan(12);
        expect(made.clip.tracks.every(({ values }) => values.every(Number.isFinite))).toBe(true);
      }
    }
  });
});

const renamer = (words, spell) => (name) => {
  const [, base, side] = /^(.*?)(?:_([lr]))?$/.exec(name);
  const [, word, digit = ''] = /^(.*?)(?:_0(\d))?$/.exec(base);
  return words[word] ? spell(`${words[word]}${digit}`, side) : name;
};
const inOrder = (names) =>
  Object.fromEntries(
    'pelvis spine neck head clavicle upperarm lowerarm hand thigh calf foot ball thumb index middle ring pinky'
      .split(' ')
      .map((word, at) => [word, names.split(' ')[at]]),
  );
const unknown = (_, bone) => `os${(bone * 37) % 101}`;
const NAMINGS = {
  own: (name) => name,
  backwards: swapSides,
  unknown,
  Mixamo: renamer(
    inOrder(
      'Hips Spine Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase HandThumb HandIndex HandMiddle HandRing HandPinky',
    ),
    (word, side) => `mixamorig:${{ l: 'Left', r: 'Right' }[side] ?? ''}${word}`,
  ),
  MMD: renamer(
    inOrder('下半身 上半身 首 頭 肩 腕 ひじ 手首 足 ひざ 足首 つま先 親指 人指 中指 薬指 小指'),
    (word, side) => `${{ l: '左', r: '右' }[side] ?? ''}${word}`,
  ),
  CAT: renamer(
    inOrder(
      'Hub001 Spine Spine Hub003 ArmCollarbone Arm1 Arm2 ArmPalm Leg1 Leg2 LegAnkle LegDigit11 ArmDigit3 ArmDigit1 ArmDigit5 ArmDigit2 ArmDigit4',
    ),
    (word, side) => `CATRig${side?.toUpperCase() ?? ''}${word}`,
  ),
};
const UP_TURNS = [about(X, 0), about(X, 90), about(X, -90), about(Z, 90), about(X, 180)];

test('a rig that is turned, scaled, renamed, re-posed and re-parented at random gives the same motion', () => {
  const variants = fc.record({
    // A rig within 5° of an axis is taken to face along it.
    yaw: fc
      .tuple(fc.integer({ min: 0, max: 3 }), fc.oneof(fc.constant(0), between(6, 84)))
      .map(([quarter, more]) => 90 * quarter + more),
    up: fc.constantFrom(...UP_TURNS.keys()),
    size: between(-2, 2).map((power) => 10 ** power),
    naming: fc.constantFrom(...Object.keys(NAMINGS)),
    pose: fc.tuple(between(0, 70), between(0, 45), between(-30, 30), between(0, 25)),
    axes: fc.array(rotations, { minLength: 7, maxLength: 7 }),
    loose: fc.subarray(['foot', 'hand', 'thigh', 'clavicle']),
  });
  fc.assert(
    fc.property(variants, ({ yaw, up, size, naming, pose: [arm, elbow, wrist, leg], axes, loose }) => {
      const rest = bend(
        RUN,
        spreadLegs(RUN, leg),
        onBothSides({
          hand: about(Z, wrist),
          lowerarm: about(new Vector3(-1, -1, 0).normalize(), elbow),
          upperarm: about(Z, arm),
        }),
      );
      // Without names, only the parts that the map gives can be found away from their place.
      const moved =
        naming === 'unknown' || naming === 'CAT' ? loose.filter((part) => part === 'foot') : loose;
      const source = remake(RUN, {
        rest,
        size,
        turn: UP_TURNS[up].clone().multiply(about(Y, yaw)),
        axes: (bone) => new Quaternion(...(axes[bone % axes.length] as number[])),
        names: NAMINGS[naming],
        parents: Object.fromEntries(bothSides(...moved).map((name) => [name, 'root'])),
      });
      const made = onto(source, TARGET, { map: naming === 'unknown' ? legMap(RUN, unknown) : undefined });
      const { cm, degrees } = compare(ON_RUN, made, JOINTS);
      expect(cm).toBeLessThan(0.5);
      expect(degrees).toBeLessThan(4);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a rig that was saved on any frame of its clip, on any up axis, gives the same motion', () => {
  const poses = play(RUN);
  fc.assert(
    fc.property(fc.nat(poses.length - 1), fc.constantFrom(0, 1, 2, 4), (frame, up) => {
      const made = onto(remake(RUN, { rest: poses[frame], turn: UP_TURNS[up] }), TARGET);
      expect(compare(ON_RUN, made, JOINTS).cm).toBeLessThan(2);
      for (const foot of bothSides('foot'))
        expect(mostDegrees(ups(made, foot), ups(ON_RUN, foot))).toBeLessThan(5);
    }),
    { seed: 1, numRuns: 5 },
  );
});
