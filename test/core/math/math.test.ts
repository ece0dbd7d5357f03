import fc from 'fast-check';
import { Matrix4, Quaternion, Vector3 } from 'three';
import * as affine from '../../../core/math/affine.js';
import * as quat from '../../../core/math/quat.js';
import { compose, relative } from '../../../core/math/transform.js';
import { between, rotations, transforms, vectors } from '../../support/arbitraries.js';
import { near } from '../../support/matchers.js';

const SEEDED = { seed: 7, numRuns: 200 };
const matrixOf = ({ translation, rotation, scale }) =>
  new Matrix4().compose(new Vector3(...translation), new Quaternion(...rotation), new Vector3(...scale));
const uneven = transforms(vectors(0.4, 2.5));

test('rotating, multiplying and interpolating agree with three.js', () => {
  fc.assert(
    fc.property(rotations, rotations, vectors(-2, 2), between(0, 1), (a: any, b: any, v: any, weight) => {
      expect(quat.rotate(a, v)).toEqual(near(new Vector3(...v).applyQuaternion(new Quaternion(...a)), 7));
      expect(quat.multiply(a, b)).toEqual(near(new Quaternion(...a).multiply(new Quaternion(...b)), 7));
      expect(
        quat.angle(
          quat.slerp(a, b, weight),
          new Quaternion(...a).slerp(new Quaternion(...b), weight).toArray(),
        ),
      ).toBeLessThan(1e-5);
    }),
    SEEDED,
  );
});

test('a swing reaches its direction, even the opposite one', () => {
  for (const to of [
    [0, 2, 0],
    [-1, 0, 0],
    [1, 1e-9, 0],
  ] as const) {
    expect(quat.rotate(quat.swing([1, 0, 0], to), [Math.hypot(...to), 0, 0])).toEqual(near(to, 7));
  }
});

test('`relative` undoes `compose`', () => {
  fc.assert(
    fc.property(uneven, uneven, (parent: any, child: any) => {
      expect(matrixOf(relative(parent, compose(parent, child))).elements).toEqual(
        near(matrixOf(child).elements, 7),
      );
    }),
    SEEDED,
  );
});

test('a matrix splits into a transform that rebuilds it, mirrored or not', () => {
  fc.assert(
    fc.property(uneven, fc.constantFrom(1, -1), (given: any, mirror) => {
      const { elements } = matrixOf({
        ...given,
        scale: [given.scale[0], given.scale[1] * mirror, given.scale[2]],
      });
      expect(matrixOf(affine.toTransform(affine.fromMatrix(elements))).elements).toEqual(near(elements, 7));
    }),
    SEEDED,
  );
});

test("a child fitted under shear has its target's position and nearest rotation", () => {
  fc.assert(
    fc.property(uneven, uneven, uneven, fc.constantFrom(1, -1), (a: any, b: any, wanted: any, mirror) => {
      const parent = matrixOf(a)
        .multiply(matrixOf(b))
        .scale(new Vector3(mirror, 1, 1));
      const child = affine.fitChild(affine.fromMatrix(parent.elements), affine.fromTransform(wanted));
      const reached = parent.multiply(matrixOf(child));
      expect([...new Vector3().setFromMatrixPosition(reached)]).toEqual(near(wanted.translation, 7));
      // A matrix's nearest rotation is the one that leaves a symmetric stretch.
      const e = new Matrix4()
        .makeRotationFromQuaternion(new Quaternion(...wanted.rotation))
        .invert()
        .multiply(reached).elements;
      for (const [i, j] of [
        [1, 4],
        [2, 8],
        [6, 9],
      ])
        expect(e[i]).toBeCloseTo(e[j], 3);
    }),
    SEEDED,
  );
});
