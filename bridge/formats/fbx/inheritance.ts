import * as affine from '../../../core/math/affine.js';
import type { Affine } from '../../../core/math/affine.js';
import { divide, type Transform } from '../../../core/math/transform.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import type { Inheritance } from './models.js';

/**
 * What it takes to give a bone plain matrix inheritance. Under an even scale only its own scale changes. Under
 * an uneven one it must be refitted, because it would shear, and so must all that hangs from it.
 */
export type Remedy = 'none' | 'rescale' | 'refit';

/** A node in component space, as the file's inherit types place it. */
export interface Placement {
  readonly matrix: Affine;
  /** The same without `scale`. */
  readonly unscaled: Affine;
  /** The node's own scale times `inheritedScale`. */
  readonly scale: Vec3;
  /** The scale that reaches it along its own axes, and not through a matrix. */
  readonly inheritedScale: Vec3;
}

export const SCENE_PLACEMENT: Placement = {
  matrix: affine.IDENTITY,
  unscaled: affine.IDENTITY,
  scale: vec3.ONE,
  inheritedScale: vec3.ONE,
};

/** A bone's parent on one frame. */
export interface Parent {
  readonly placement: Placement;
  /** Where the plain hierarchy has it. */
  readonly folded: Affine;
}

export function place(parent: Placement, inheritance: Inheritance, own: Transform): Placement {
  const inheritedScale = inheritScale(parent, inheritance);
  const scale = vec3.multiply(own.scale, inheritedScale);
  const isPlain = inheritance === 'matrix';
  const translation = isPlain ? own.translation : vec3.multiply(own.translation, parent.scale);
  const unscaled = affine.multiply(
    isPlain ? parent.matrix : parent.unscaled,
    affine.fromTransform({ translation, rotation: own.rotation, scale: vec3.ONE }),
  );
  const [x, y, z, origin] = unscaled;
  const matrix: Affine = [vec3.scale(x, scale[0]), vec3.scale(y, scale[1]), vec3.scale(z, scale[2]), origin];
  return { matrix, unscaled, scale, inheritedScale };
}

/** From the file's local transform to the one that means the same under plain matrix inheritance. */
export function fold(parent: Parent, inheritance: Inheritance, remedy: Remedy, own: Transform): Transform {
  const { matrix, scale } = place(parent.placement, inheritance, own);
  if (remedy === 'refit') return affine.fitChild(parent.folded, matrix);
  const [above] = parent.placement.scale;
  return { ...own, scale: divide(scale, [above, above, above], vec3.ONE) };
}

/** The inverse of `fold`. */
export function unfold(
  parent: Parent,
  inheritance: Inheritance,
  remedy: Remedy,
  plain: Transform,
): Transform {
  const { placement } = parent;
  const inherited = inheritScale(placement, inheritance);
  if (remedy !== 'refit')
    return { ...plain, scale: divide(vec3.scale(plain.scale, placement.scale[0]), inherited, plain.scale) };

  const isPlain = inheritance === 'matrix';
  const wanted = affine.multiply(parent.folded, affine.fromTransform(plain));
  const fitted = affine.fitChild(isPlain ? placement.matrix : placement.unscaled, wanted);
  let own: Transform = {
    translation: isPlain ? fitted.translation : divide(fitted.translation, placement.scale, vec3.ZERO),
    rotation: fitted.rotation,
    scale: divide(fitted.scale, inherited, vec3.ONE),
  };
  // Folding drops shear, which changes the scale a little. Each round removes most of what is left of that.
  for (let round = 0; round < 4; round++) {
    const error = divide(plain.scale, fold(parent, inheritance, remedy, own).scale, vec3.ONE);
    if (vec3.distance(error, vec3.ONE) < 1e-6 || error.some((factor) => factor <= 0)) break;
    own = { ...own, scale: vec3.multiply(own.scale, error) };
  }
  return own;
}

function inheritScale(parent: Placement, inheritance: Inheritance): Vec3 {
  if (inheritance === 'matrix') return vec3.ONE;
  return inheritance === 'per-axis' ? parent.scale : parent.inheritedScale;
}
