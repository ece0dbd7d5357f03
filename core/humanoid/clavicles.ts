import * as quat from '../math/quat.js';
import { toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES } from './body.js';
import type { PoseEditor } from './pose-editor.js';
import type { Sample } from './pose.js';
import { OUTWARD } from './side.js';

/** No shoulder stays further than `travel` from its reference pose for a whole clip. No clavicle rises more than `slope`. */
const CLAVICLE = { travel: toRadians(35), slope: toRadians(65) };

/** Lowers or raises clavicles that the zero pose of a capture points along its spine. */
export function correctClavicles(editor: PoseEditor, samples: readonly Sample[]): void {
  const { up, left, forward } = editor.axes;
  for (const side of SIDES) {
    const { clavicle, shoulder } = editor.bones.arms[side] ?? {};
    if (clavicle === undefined || shoulder === undefined) continue;
    const own = vec3.normalize(editor.between(clavicle, shoulder));
    const outward = vec3.scale(left, OUTWARD[side]);
    const seen = measureUsualDirection(editor, samples, clavicle, shoulder);
    const isNear = (direction: Vec3): boolean => !seen || vec3.angle(direction, seen) < CLAVICLE.travel;
    const isSteep = vec3.angle(vec3.reject(own, forward), outward) > CLAVICLE.slope;
    if (!isSteep || (seen && isNear(own))) continue;
    // Turning it about the body's forward keeps how far it sweeps back, where the zero pose has that.
    const level = quat.fromAxisAngle(forward, vec3.signedAngle(own, outward, forward));
    editor.rotate(clavicle, level);
    if (seen && !isNear(quat.rotate(level, own)))
      editor.swing(clavicle, quat.rotate(level, own), vec3.reject(seen, up));
  }
}

/** Levels the clavicles of an action pose. Rigs sweep theirs back by up to 40°, so both keep the mean of their sweeps. */
export function levelClavicles(editor: PoseEditor, poses: readonly Sample[]): void {
  const { left, forward } = editor.axes;
  const arms = SIDES.flatMap((side) => {
    const { clavicle, shoulder } = editor.bones.arms[side] ?? {};
    return clavicle === undefined || shoulder === undefined ? [] : [{ side, clavicle, shoulder }];
  });
  const sines = arms.map(({ clavicle, shoulder }) =>
    vec3.dot(measureUsualDirection(editor, poses, clavicle, shoulder)!, forward),
  );
  const sweep = Math.asin(
    Math.min(
      0,
      sines.reduce((sum, sine) => sum + sine / sines.length, 0),
    ),
  );
  for (const { side, clavicle, shoulder } of arms) {
    const level = vec3.addScaled(vec3.scale(left, OUTWARD[side] * Math.cos(sweep)), forward, Math.sin(sweep));
    editor.swing(clavicle, editor.between(clavicle, shoulder), level);
  }
}

/** Where a clavicle points on average, if its parent stood as it does in the pose. */
function measureUsualDirection(
  editor: PoseEditor,
  samples: readonly Sample[],
  clavicle: number,
  shoulder: number,
): Vec3 | undefined {
  if (samples.length === 0) return undefined;
  const chest = editor.rig.skeleton[clavicle].parent;
  const directions = samples.map((pose) =>
    quat.rotate(
      quat.invert(pose(chest).rotation),
      vec3.subtract(pose(shoulder).translation, pose(clavicle).translation),
    ),
  );
  return editor.fromLocal(chest, vec3.normalize(directions.reduce(vec3.add)));
}
