import fc from 'fast-check';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { solveTwoBone } from '../../../core/solvers/two-bone.js';
import { between, vectors } from '../../support/arbitraries.js';

const vector = (size) => vectors(-size, size);
const direction = vector(1).map((v) => vec3.normalize(v, vec3.X));
const limb = fc
  .tuple(vector(100), direction, direction, between(10, 60), between(10, 60), direction)
  .map(([root, upper, lower, a, b, facing]) => {
    const middle = vec3.addScaled(root, upper, a);
    return { root, middle, end: vec3.addScaled(middle, lower, b), facing, a, b };
  });
const check = (arbitraries, property) =>
  fc.assert((fc.property as any)(...arbitraries, property), { seed: 4, numRuns: 500 });

/** The joints that the solution's rotations give, by forward kinematics. */
function played({ root, middle, end }, { upperRotation, lowerRotation, lengthFactor }) {
  const knee = vec3.addScaled(root, quat.rotate(upperRotation, vec3.subtract(middle, root)), lengthFactor);
  return [knee, vec3.addScaled(knee, quat.rotate(lowerRotation, vec3.subtract(end, middle)), lengthFactor)];
}

const STRAIGHT: any = { root: [0, 90, 0], middle: [0, 45, 0], end: [0, 0, 0], facing: [0, 0, 1] };

test('hits a reachable target, with the middle joint in the plane of the pole and on its side', () => {
  check([limb, direction, between(0.001, 1), vector(200)], (limb, axis, share, pole) => {
    const least = Math.abs(limb.a - limb.b);
    const target = vec3.addScaled(limb.root, axis, least + share * (limb.a + limb.b - least));
    const aim = vec3.reject(vec3.subtract(pole, limb.root), axis);
    fc.pre(vec3.length(aim) > 0.01);
    const [knee, ankle] = played(limb, solveTwoBone(limb, { target, pole }));
    expect(vec3.distance(ankle, target)).toBeLessThan(1e-5);
    const offLine = vec3.reject(vec3.subtract(knee, limb.root), axis);
    expect(vec3.distance(offLine, vec3.scale(vec3.normalize(aim), vec3.length(offLine)))).toBeLessThan(1e-5);
  });
});

test('keeps both lengths without stretch, and its rotations put the end where it says', () => {
  check([limb, vector(300), between(0, 8)], (limb, target, softBand) => {
    const solution = solveTwoBone(limb, { target, softBand });
    expect(vec3.distance(solution.middle, limb.root)).toBeCloseTo(limb.a, 5);
    expect(vec3.distance(solution.end, solution.middle)).toBeCloseTo(limb.b, 5);
    expect(vec3.distance(played(limb, solution)[1], solution.end)).toBeCloseTo(0, 5);
  });
});

test('changes nothing when the target is where the end is', () => {
  check([limb], (limb) => {
    fc.pre(vec3.distance(limb.root, limb.end) > 0.1);
    const { upperRotation, lowerRotation } = solveTwoBone(limb, { target: limb.end });
    expect(quat.angle(upperRotation, quat.IDENTITY) + quat.angle(lowerRotation, quat.IDENTITY)).toBeLessThan(
      1e-5,
    );
  });
});

test('stretch makes up its share of the shortfall', () => {
  expect(solveTwoBone(STRAIGHT, { target: [0, -10, 0], stretch: 1 }).end[1]).toBeCloseTo(-10);
  expect(solveTwoBone(STRAIGHT, { target: [0, -10, 0], stretch: 0.5 }).end[1]).toBeCloseTo(-5);
});

test('soft IK falls short by 1/e of its band at full reach, and arrives with a bent knee when stretched', () => {
  expect(solveTwoBone(STRAIGHT, { target: [0, 0, 0], softBand: 4 }).end[1]).toBeCloseTo(4 / Math.E);
  const stretched = solveTwoBone(STRAIGHT, { target: [0, 0, 0], softBand: 4, stretch: 1 });
  expect(stretched.end[1]).toBeCloseTo(0);
  expect(stretched.middle[2]).toBeGreaterThan(5);
});

test('twist turns the plane by its angle', () => {
  const { middle } = solveTwoBone(STRAIGHT, { target: [0, 20, 0], twist: 0.5 });
  expect(Math.atan2(-middle[0], middle[2])).toBeCloseTo(0.5);
});

test.each([
  ['no pole', undefined],
  ['a pole on its line', [0, -50, 0]],
  ['a pole at its root', [0, 90, 0]],
])('a straight limb with %s bends the way that it faces, all the way to its root', (_, pole: any) => {
  for (let height = 1; height <= 90; height++) {
    const solution = solveTwoBone(STRAIGHT, { target: [0, height, 0], pole });
    expect(solution.middle[2]).toBeGreaterThan(0);
    expect(quat.rotate(solution.upperRotation, vec3.X)[0]).toBeCloseTo(1);
    expect(played(STRAIGHT, solution)[1][1]).toBeCloseTo(height);
  }
});

test('a knee that is locked slightly back or sideways still bends forward', () => {
  for (const middle of [
    [0, 45, -1],
    [1, 45, 0],
  ]) {
    const solved = solveTwoBone({ ...STRAIGHT, middle }, { target: [0, 20, 0] }).middle;
    expect(solved[2]).toBeGreaterThan(25);
  }
});

test('bones of no length give no NaN', () => {
  for (const limb of [
    { middle: STRAIGHT.root },
    { middle: STRAIGHT.end },
    { middle: STRAIGHT.root, end: STRAIGHT.root },
  ]) {
    for (const target of [STRAIGHT.root, [5, 5, 5]]) {
      const solution = solveTwoBone({ ...STRAIGHT, ...limb }, { target, stretch: 1 });
      expect(Object.values(solution).flat().every(Number.isFinite)).toBe(true);
    }
  }
});
