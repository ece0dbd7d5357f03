import type { TranslationRetargeting } from '../../../core/animation/settings.js';
import type { Bone, Skeleton } from '../../../core/animation/skeleton.js';
import type { Space } from '../../../core/animation/take.js';
import { checkLimit } from '../../../core/limits.js';
import * as quat from '../../../core/math/quat.js';
import type { Transform } from '../../../core/math/transform.js';
import { damaged, type Cursor } from './cursor.js';
import type { Package } from './package.js';
import { openExport, required } from './properties.js';
import { UE5 } from './summary.js';

export const UNREAL_SPACE: Space = { up: 'z', handedness: 'left', cmPerUnit: 1, scaling: 'per-axis' };

/** By the engine's enumerator, in the engine's order. */
const RETARGETING_MODES = new Map<string, TranslationRetargeting>([
  ['animation', 'animation'],
  ['skeleton', 'skeleton'],
  ['animationscaled', 'animation-scaled'],
  ['animationrelative', 'animation-relative'],
  ['orientandscale', 'orient-and-scale'],
]);

/** The bones of a Skeleton package. Virtual bones are not among them. */
export function readSkeleton(pack: Package): Skeleton {
  const { properties, native } = openExport(pack, required(pack.findAsset('Skeleton'), 'skeleton'));
  const count = native.count(16);
  checkLimit('bones', count, 'the skeleton');
  const depths: number[] = [];
  const links = Array.from({ length: count }, (_, bone) => {
    const [name, parent] = [pack.name(native), native.i32()];
    if (parent < -1 || parent >= bone) throw damaged(`bone ${JSON.stringify(name)} comes before its parent`);
    depths.push(parent < 0 ? 1 : depths[parent] + 1);
    checkLimit('depth', depths[bone], 'the skeleton');
    native.skipString();
    return { name, parent };
  });
  if (native.i32() !== count) throw damaged('its reference pose does not match its bones');
  const enumerators = [...RETARGETING_MODES.keys()];
  const modes = properties
    .structs('bonetree')
    .map((node) => RETARGETING_MODES.get(node.enumerator('translationretargetingmode', enumerators)));
  return links.map((link, bone): Bone => ({
    ...link,
    rest: readTransform(native, pack.summary.ue5 >= UE5.doubles),
    kind: 'joint',
    translationRetargeting: modes[bone] ?? 'animation',
  }));
}

function readTransform(cursor: Cursor, isDouble: boolean): Transform {
  const next = (): number => (isDouble ? cursor.f64() : cursor.f32());
  return {
    rotation: quat.normalize([next(), next(), next(), next()]),
    translation: [next(), next(), next()],
    scale: [next(), next(), next()],
  };
}
