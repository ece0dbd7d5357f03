import type { FloatCurve } from '../../../../core/animation/clip.js';
import { canBeBone } from '../../../../core/animation/skeleton.js';
import { MARK_ATTRIBUTE } from '../driver-mark.js';
import { setCurves, type Animatable } from './curve-nodes.js';
import { encodeCurve } from './curves.js';
import { numberProperty } from './properties.js';
import type { TakeDraft } from './tracks.js';
import { unwritable, type Writing } from './writing.js';

/** Properties that the FBX SDK gives every node, whether or not the file lists them. A bar makes a name a path. */
const RESERVED_NAME = new RegExp(
  '^$|[|\0]|^(Lcl (Translation|Rotation|Scaling)|Visibility( Inheritance)?|Show|Freeze|LODBox|InheritType|' +
    '(Pre|Post)Rotation|Geometric(Translation|Rotation|Scaling)|(Look|Up)(At|Vector)Property|DefaultAttributeIndex|' +
    'QuaternionInterpolate|AxisLen|NegativePercentShapeSupport|(M(in|ax)Damp(Range|Strength)|PreferedAngle)[XYZ]|' +
    '(Translation|Rotation|Scaling)(Active|Offset|Pivot|Order|SpaceForLimitOnly|M(in|ax)[XYZ]?|Stiffness[XYZ])|' +
    `${MARK_ATTRIBUTE})$`,
);

/** Keys a custom attribute for each curve: on the bone that has it already, or else on the root, as Unreal does. */
export function writeFloatCurves(
  writing: Writing,
  take: TakeDraft,
  curves: readonly FloatCurve[],
  removed: readonly string[],
): void {
  const { draft, models, omitted, plain } = writing;
  const bones = [...models.keys()].filter((bone) => !omitted.has(bone) && canBeBone(models[bone]));
  const findOwners = (name: string): number[] =>
    bones.filter((bone) => models[bone].properties.isCustomFloat(name));
  const attribute = (bone: number, name: string): Animatable => ({
    object: models[bone].object,
    property: name,
    nodeName: name,
  });
  for (const name of removed)
    for (const bone of findOwners(name)) setCurves(writing, take.layers, attribute(bone, name), []);

  const isJoint = (bone: number): boolean => plain.skeleton[bone]?.kind === 'joint';
  const root = bones.find((bone) => isJoint(bone) && !isJoint(models[bone].parent)) ?? bones.at(0);
  for (const curve of curves) {
    const { name } = curve;
    const owners = findOwners(name);
    const keyed = owners.find((bone) =>
      draft.sources(models[bone].object).some(({ property }) => property === name),
    );
    const bone = take.unchanged?.attributes.get(name)?.bone ?? keyed ?? owners.at(0) ?? root;
    if (bone === undefined)
      throw unwritable(`there is no bone to hold curve ${JSON.stringify(name)}. Write the result as glTF.`);
    if (!owners.includes(bone)) {
      if (RESERVED_NAME.test(name) || models[bone].properties.has(name)) {
        throw unwritable(
          `FBX cannot have a float attribute called ${JSON.stringify(name)} on ${JSON.stringify(models[bone].object.name)}. ` +
            'Rename the curve, or write the result as glTF.',
        );
      }
      draft.setProperties(models[bone].object, numberProperty(name, 0, 'A+U'));
    }
    setCurves(writing, take.layers, attribute(bone, name), [encodeCurve(name, curve, take.clock)]);
  }
}
