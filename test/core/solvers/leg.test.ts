import fc from 'fast-check';
import { seeded } from '../../../bench/random.js';
import { Playback } from '../../../core/animation/playback.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { NEUTRAL } from '../../../core/solvers/leg/controls.js';
import { Legs } from '../../../core/solvers/leg/legs.js';
import { switchLeg } from '../../../core/solvers/leg/match.js';
import { blendedChain, poseLeg } from '../../../core/solvers/leg/pose.js';
import { GLTF, UNREAL } from '../../support/spaces.js';
import { biped } from './biped.js';

const JOINTS = ['hip', 'knee', 'ankle', 'ball'];
const ROTATIONS = [
  'targetRotation',
  'offsetRotation',
  'ankleLocal',
  'toeRotation',
  'fkHip',
  'fkKnee',
  'fkAnkle',
  'fkFoot',
];
const ANGLES = [
  'heelRoll',
  'ballRoll',
  'tipCounterRoll',
  'heelTwist',
  'ballTwist',
  'tipTwist',
  'toeBend',
  'thighTwist',
  'shinTwist',
];
const KNEES = [
  [0, 2],
  [0, 0],
  [-1.5, 0],
  [0.5, -1],
];

/** One leg of a random rig, in its rest pose, with helpers that work in centimetres. */
function randomLeg(seed) {
  const random = seeded(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const made = biped({
    seed,
    space: pick([GLTF, UNREAL]),
    twistBones: pick([true, false]),
    kneeCm: pick(KNEES),
    armatureScale: pick([
      [1, 1, 1],
      [0.01, 0.01, 0.01],
    ]),
  });
  const side = pick(['left', 'right']);
  const legs = new Legs(made.take, made.body);
  const rest = legs.match(Playback.atRest(made.take), 0);
  const [rig, pelvis] = [legs[side], legs.pelvis(rest.pelvis)];
  const within = (low, high) => low + (high - low) * random();
  const spread = (size): any => [within(-size, size), within(-size, size), within(-size, size)];
  const cm = (v) => vec3.scale(v, rig.cmPerUnit);
  const base = { ...NEUTRAL, target: rest[side].target };
  const pose = (controls): any => poseLeg(rig, pelvis, { ...base, ...controls });
  const raised = () =>
    vec3.add(base.target, made.direction([within(-20, 20), within(25, 50), within(-25, 25)]));
  const ahead = () => made.direction([within(-40, 40), within(50, 90), within(80, 120)]);
  const anyControls = () => ({
    ...base,
    target: vec3.add(base.target, made.direction([within(-20, 20), within(-15, 35), within(-25, 25)])),
    pole: pick([ahead(), undefined]),
    ...Object.fromEntries(['blend', 'stretch', 'softIk', 'rollSoftness'].map((name) => [name, random()])),
    ...Object.fromEntries(['twist', 'roll', 'bank', ...ANGLES].map((name) => [name, within(-15, 15)])),
    ...Object.fromEntries(ROTATIONS.map((name) => [name, spread(20)])),
    offset: spread(4),
    hipOffset: spread(3),
  });
  /** The largest distance in centimetres, or angle in radians, between two poses. */
  const apart = (a, b) =>
    Math.max(
      ...JOINTS.flatMap((j) => [
        vec3.length(cm(vec3.subtract(a[j].position, b[j].position))),
        quat.angle(a[j].rotation, b[j].rotation),
      ]),
    );
  return { ...made, side, rig, pelvis, base, pose, within, raised, ahead, anyControls, cm, apart };
}

const forLegs = (property, numRuns = 150) =>
  fc.assert(
    fc.property(fc.nat(), (seed) => void property(randomLeg(seed))),
    { seed: 4, numRuns, endOnFailure: true },
  );

test('default controls give the rest pose, in both branches', () => {
  forLegs(({ pose, body, side, apart }) => {
    const rest = Object.fromEntries(
      JOINTS.map((j) => [
        j,
        { position: body.referencePose[body.legs[side][j]].translation, rotation: quat.IDENTITY },
      ]),
    );
    for (const blend of [0, 0.4, 1]) expect(apart(pose({ blend }), rest)).toBeLessThan(1e-4);
  });
});

test('a reachable target is hit, with the knee in the plane of the pole', () => {
  forLegs(({ pose, raised, ahead, cm }) => {
    const [target, pole] = [raised(), ahead()];
    const leg = pose({ target, pole, stretch: 0 });
    const [hip, knee, ankle] = [leg.hip, leg.knee, leg.ankle].map(({ position }) => cm(position));
    expect(vec3.distance(ankle, target)).toBeLessThan(1e-4);
    const normal = vec3.normalize(vec3.cross(vec3.subtract(target, hip), vec3.subtract(pole, hip)));
    expect(Math.abs(vec3.dot(vec3.subtract(knee, hip), normal))).toBeLessThan(1e-4);
  });
});

test('bone lengths hold at stretch 0, and stretch 1 reaches any target', () => {
  forLegs(({ pose, anyControls, rig, base, direction, cm }) => {
    const leg = pose({ ...anyControls(), stretch: 0 });
    expect(vec3.distance(leg.hip.position, leg.knee.position) / vec3.length(rig.thigh)).toBeCloseTo(1, 7);
    expect(vec3.distance(leg.knee.position, leg.ankle.position) / vec3.length(rig.shin)).toBeCloseTo(1, 7);
    const target = vec3.add(base.target, direction([0, -30, 40]));
    expect(vec3.distance(cm(pose({ target, softIk: 1 }).ankle.position), target)).toBeLessThan(1e-4);
  });
});

test.each([
  ['heel', 'ankle', { roll: [-60, 0], heelRoll: [0, 30], heelTwist: [-60, 60] }],
  ['ball', 'ankle', { roll: [0, 40], ballRoll: [0, 30], ballTwist: [-60, 60], toeBend: [-40, 40] }],
  ['tip', 'ball', { roll: [0, 90], rollSoftness: [0, 1], tipCounterRoll: [-20, 20], tipTwist: [-60, 60] }],
  ['outer', 'ankle', { bank: [0, 90] }],
  ['inner', 'ankle', { bank: [-90, 0] }],
])('the %s stays put while the foot turns about it', (pivot, joint, ranges) => {
  forLegs(({ pose, rig, within, raised, cm }) => {
    const placed = { target: raised(), targetRotation: [within(-20, 20), within(-40, 40), within(-20, 20)] };
    const fromJoint = joint === 'ball' ? vec3.subtract(rig.sole[pivot], rig.foot) : rig.sole[pivot];
    const pivotIn = (leg) => cm(vec3.add(leg[joint].position, quat.rotate(leg[joint].rotation, fromJoint)));
    const turned = Object.fromEntries(
      Object.entries(ranges).map(([name, [low, high]]: any) => [name, within(low, high)]),
    );
    const [flat, rolled] = [pose(placed), pose({ ...placed, ...turned })];
    expect(vec3.distance(pivotIn(flat), pivotIn(rolled))).toBeLessThan(1e-4);
    expect(quat.angle(flat.ankle.rotation, rolled.ankle.rotation)).toBeGreaterThan(0);
  }, 60);
});

test('each sign means the same on either side and in either handedness', () => {
  forLegs(({ pose, rig, base, direction, cm, apart }) => {
    const { outward, up, forward } = rig.axes;
    const target = vec3.add(base.target, direction([0, 20, 0]));
    const moved = (controls, joint, axis) =>
      vec3.dot(
        cm(
          vec3.subtract(
            pose({ target, ...controls })[joint].position,
            pose({ target, blend: controls.blend ?? 1 })[joint].position,
          ),
        ),
        axis,
      );
    expect(moved({ roll: 30 }, 'ankle', up)).toBeGreaterThan(3);
    expect(moved({ roll: -30 }, 'ball', up)).toBeGreaterThan(3);
    expect(moved({ bank: 30 }, 'ankle', outward)).toBeGreaterThan(3);
    expect(moved({ heelTwist: 30 }, 'ball', outward)).toBeGreaterThan(3);
    expect(moved({ twist: 30 }, 'knee', outward)).toBeGreaterThan(3);
    expect(moved({ blend: 0, fkKnee: [30, 0, 0] }, 'ankle', forward)).toBeLessThan(-3);
    const pole = direction([0, 50, 100]);
    expect(apart(pose({ target, pole }), pose({ target, pole, kneeOutward: 2 }))).toBeGreaterThan(1);
    expect(vec3.dot(quat.rotate(pose({ toeBend: 30 }).ball.rotation, forward), up)).toBeGreaterThan(0.4);
    expect(quat.angle(pose({ target, roll: 55 }).ball.rotation, quat.IDENTITY)).toBeCloseTo(
      (15 * Math.PI) / 180,
    );
  }, 40);
});

const RANGES = {
  ...Object.fromEntries(['blend', 'stretch', 'rollSoftness'].map((name) => [name, [0, 1]])),
  softIk: [0, 2],
  toesBrake: [0, 80],
  roll: [-60, 100],
  bank: [-90, 90],
  twist: [-90, 90],
  ...Object.fromEntries(ANGLES.map((name) => [name, [-45, 45]])),
  ...Object.fromEntries(ROTATIONS.map((name) => [name, [-25, 25]])),
  ...Object.fromEntries(['target', 'offset', 'pole', 'hipOffset'].map((name) => [name, [-15, 15]])),
};

/** The most by which FK and IK differ at one joint, in degrees. At 180 the shorter arc between them changes sides. */
function branchGapDegrees({ rig, pelvis }, controls) {
  const [fk, ik] = [0, 1].map((blend) => blendedChain(rig, pelvis, { ...controls, blend }));
  return Math.max(...JOINTS.map((j) => (quat.angle(fk[j], ik[j]) * 180) / Math.PI));
}

test.each(Object.keys(RANGES))(
  'the pose is continuous in %s, but for a mix of branches 180° apart',
  (name) => {
    forLegs(
      (leg) => {
        const { pose, anyControls, ahead, apart } = leg;
        const controls: any = {
          ...anyControls(),
          ...(['pole', 'fkKnee'].includes(name) && { pole: ahead() }),
        };
        const moved = (x) => ({
          ...controls,
          [name]: Array.isArray(controls[name]) ? controls[name].map((v) => v + x) : x,
        });
        const at = (x, changes = {}) => pose({ ...moved(x), ...changes });
        // An FK knee that folds far backwards takes an IK knee with no pole along, so that control is given a pole.
        // A jump survives bisection toward the larger change, and a steep slope does not.
        let [low, high] = RANGES[name];
        const coarse = Array.from({ length: 17 }, (_, i) => low + ((high - low) * i) / 16);
        const steps = coarse.slice(1).map((x, i) => apart(at(coarse[i]), at(x)));
        const worst = steps.indexOf(Math.max(...steps));
        [low, high] = [coarse[worst], coarse[worst + 1]];
        for (let round = 0; round < 24; round++) {
          const middle = (low + high) / 2;
          if (apart(at(low), at(middle)) > apart(at(middle), at(high))) high = middle;
          else low = middle;
        }
        const isOpposed = name !== 'blend' && branchGapDegrees(leg, moved(low)) > 179.999;
        for (const changes of isOpposed ? [{ blend: 0 }, { blend: 1 }] : [{}])
          expect(apart(at(low, changes), at(high, changes))).toBeLessThan(0.01);
      },
      name === 'twist' ? 60 : 5,
    );
  },
);

test('a mix takes the shorter arc, which changes sides where the branches pass 180° apart', () => {
  forLegs(({ pose, apart }) => {
    const fk = (pitch) => pose({ blend: 0, fkAnkle: [pitch, 0, 0] });
    const mixed = (pitch) => pose({ blend: 0.5, fkAnkle: [pitch, 0, 0] });
    expect(apart(mixed(179), fk(89.5))).toBeLessThan(0.01);
    expect(apart(mixed(181), fk(-89.5))).toBeLessThan(0.01);
  }, 5);
});

test('a switch moves no joint, either way, from any blend and on a straight leg', () => {
  forLegs(({ pose, anyControls, rig, pelvis, apart }) => {
    for (const changes of [{}, { blend: 0 }, { blend: 1 }, { blend: 0, fkKnee: [0, 0, 0] }]) {
      const controls: any = { ...anyControls(), ...changes };
      for (const [to, back] of [
        ['fk', 'ik'],
        ['ik', 'fk'],
      ] as const) {
        const switched = switchLeg(rig, pelvis, controls, to);
        expect(switched.blend).toBe(to === 'ik' ? 1 : 0);
        expect(apart(pose(controls), pose(switched))).toBeLessThan(1e-3);
        expect(apart(pose(controls), pose(switchLeg(rig, pelvis, switched, back)))).toBeLessThan(1e-3);
      }
    }
  }, 80);
});

test('a foot drawn from a straight leg up to the hip gives no NaN and no flip', () => {
  forLegs(({ pose, base, cm, rig }) => {
    const hip = cm(pose({}).hip.position);
    for (let step = 2; step <= 20; step++) {
      const leg = pose({ target: vec3.lerp(base.target, hip, step / 20) });
      expect(JOINTS.flatMap((j) => [...leg[j].position, ...leg[j].rotation]).every(Number.isFinite)).toBe(
        true,
      );
      expect(vec3.dot(quat.rotate(leg.hip.rotation, rig.axes.outward), rig.axes.outward)).toBeGreaterThan(
        0.95,
      );
    }
  }, 40);
});

test('the unroll outputs drop the twist and keep the swing', () => {
  forLegs(({ pose, rig }) => {
    const twisted = pose({ thighTwist: 40, shinTwist: 25 });
    expect(quat.angle(twisted.hip.rotation, quat.IDENTITY)).toBeCloseTo((40 * Math.PI) / 180, 4);
    expect(quat.angle(twisted.hipUnroll.rotation, quat.IDENTITY)).toBeLessThan(1e-4);
    expect(quat.angle(twisted.ankleUnroll.rotation, twisted.knee.rotation)).toBeLessThan(1e-4);
    const { hip, hipUnroll } = pose({ blend: 0, fkHip: [-50, 30, 10] });
    expect(
      vec3.angle(quat.rotate(hip.rotation, rig.thigh), quat.rotate(hipUnroll.rotation, rig.thigh)),
    ).toBeLessThan(1e-6);
  }, 30);
});

test('a pivot set on one foot mirrors to the other', () => {
  const { take, body } = biped({ space: UNREAL });
  const { left, right } = new Legs(take, body, { left: { pivots: { heel: [1, -8, -7] } } });
  expect(vec3.length(left.sole.heel)).toBeCloseTo(Math.hypot(1, 8, 7));
  expect(vec3.distance(right.sole.heel, vec3.multiply(left.sole.heel, [-1, 1, 1]))).toBeLessThan(1e-9);
});
